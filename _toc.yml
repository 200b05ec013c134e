format: jb-book
root: book/00-welcome
parts:
  - caption: Kernelised Bayesian linear regression
    chapters:
      - file: book/01-conditioning
      - file: book/02-bayesian-linear-regression
      - file: book/03-kernel-trick
  - caption: RBF kernels
    chapters:
      - file: book/04-rbf-kernel
      - file: book/05-kernel-assumptions
  - caption: GP regression
    chapters:
      - file: book/06-gp-regression
      - file: book/07-evidence
      - file: book/08-model-criticism
  - caption: Sparse online probit classification
    chapters:
      - file: book/09-online-regression
      - file: book/10-probit
      - file: book/11-online-classification
      - file: book/12-sparsity
      - file: book/13-approximations
      - file: book/14-playground
      - file: book/15-capstone
  - caption: Appendices
    chapters:
      - file: book/a-identities
      - file: book/b-notation
      - file: book/c-troubleshooting
      - file: book/d-next
      - file: book/e-api
