"""Hyperparameter learning: hold the basis, climb the EP evidence, choose a new basis, repeat."""

import numpy as np
from scipy.special import entr

from gpteach.inputs import Array
from gpteach.kernels import Kernel
from gpteach.likelihoods import Likelihood, Probit
from gpteach.online.basis import Basis, choose_basis
from gpteach.online.ep import EP, Sites
from gpteach.online.stream import Rules
from gpteach.tuner import Plan, Tuner, wide_rbf
from gpteach.tuning import Candidate

TUNING_ROWS = 4_000  # enough to settle a few hyperparameters
LOUDEST = 1e3  # about the largest k(x, x)/σ₀² that a classifier is tuned to


class SparseTuner(Tuner):
    """A search on the first rows of X and y."""

    noise_floor = 1e-8

    def __init__(
        self, X: Array, y: Array, plan: Plan, family: type[Likelihood], rules: Rules
    ) -> None:
        X, y = X[:TUNING_ROWS], y[:TUNING_ROWS]
        super().__init__(X, y, plan, tol=max(0.02, 1e-4 * len(X)))
        self.family, self.rules = family, rules
        self.inputs = X[: rules.budget or 1_000] if rules.fixed is None else rules.fixed
        self.sites: Sites | None = None

    def ep(self, kernel: Kernel, noise_var: float) -> EP:
        """Run EP on the basis held, resuming from the sites of the last evidence."""
        basis, likelihood = Basis.of(kernel, self.inputs), self.family(noise_var)
        return EP(basis, likelihood, self.X, self.y, self.rules.projection, self.sites, tol=1e-3)

    def evidence(self, kernel: Kernel, noise_var: float) -> tuple[float, Array]:
        ep = self.ep(kernel, noise_var)
        self.sites, value, gradient = ep.sites, ep.log_evidence(), ep.gradient()
        prior_var, contract = kernel.forward_diagonal(self.X)
        if self.family is Probit and prior_var.mean() > LOUDEST * noise_var:
            # If the classes can be separated the evidence rises with the amplitude for ever,
            # long after the predictions have stopped changing. A soft wall ends the climb.
            excess = np.log(prior_var.mean() / (LOUDEST * noise_var))
            value -= 5 * excess**2
            gradient[:-1] -= 10 * excess * contract(np.ones(len(self.X))) / prior_var.sum()
        return value, gradient

    def misses(self, kernel: Kernel, noise_var: float) -> Array:
        return self.ep(kernel, noise_var).sites.g

    def baseline(self) -> float:
        if self.family is not Probit:
            return super().baseline()
        share = np.mean(self.y > 0)
        return -float(entr(share) + entr(1 - share))

    def rebase(self, kernel: Kernel) -> bool:
        """Suit the basis to this kernel, and say whether there was any choice."""
        size = len(self.inputs)
        if self.rules.fixed is not None or size == len(self.X):
            return False
        chosen = choose_basis(kernel, self.X, 0.0, size).inputs
        self.inputs = np.vstack([chosen, self.X[::-1]])[:size]  # spares, in case it gets narrower
        return True

    def run(self) -> Candidate:
        start = self.plan.kernel or wide_rbf(self.X, self.plan.variance)
        self.rebase(start)
        best = super().run()
        if not (self.plan.tune_kernel and self.rebase(best.kernel)):
            return best
        # If `find_rbf` moved all the λ together, it found no support for one λ per input.
        tie_lam = not self.plan.kernel and np.ptp((best.kernel.theta - start.theta)[:-1]) < 1e-6
        return self.search.climb(best.kernel, best.noise_var, self.bounds(), tie_lam=bool(tie_lam))
