"""`python -m benchmarks.published`: ten-fold results beside Kuss and Rasmussen's.

Their table 1 ("Assessing approximations for Gaussian process classification", NIPS 2005) uses EP,
a probit likelihood and one RBF width tuned by the evidence. It does not give the folds or the
scaling. We standardise the inputs on each training fold.
"""

import numpy as np

from gpteach import RBF, OnlineGPClassifier, datasets, metrics
from gpteach.inputs import Array
from gpteach.tuning import column_scales

PUBLISHED = {"ionosphere": (7.99, 0.661), "sonar": (13.85, 0.537), "crabs": (2.0, 0.908)}


def ten_fold(X: Array, y: Array, budget: int | None) -> str:
    """Return the error in per cent and the information in bits, over all ten test folds."""
    fold, scores = np.random.default_rng(0).permutation(len(X)) % 10, []
    for test in (fold == i for i in range(10)):
        Z = (X - X[~test].mean(axis=0)) / column_scales(X[~test])
        model = OnlineGPClassifier(RBF(1 / X.shape[1], 4.0), budget=budget).tune(Z[~test], y[~test])
        error = metrics.error_rate(y[test], model.predict(Z[test]))
        scores.append([error, metrics.information(y[test], model.predict_proba(Z[test]), y[~test])])
    error, bits = np.average(scores, axis=0, weights=np.bincount(fold))
    return f"{100 * error:.2f} / {bits:.3f}"


if __name__ == "__main__":
    print("| Data | Kuss and Rasmussen | No budget | Budget 50 |\n|---|---|---|---|")
    for name, (error, bits) in PUBLISHED.items():
        X, y = getattr(datasets, name)()
        ours = " | ".join(ten_fold(X, y, budget) for budget in (None, 50))
        print(f"| {name} | {error:.2f} / {bits:.3f} | {ours} |", flush=True)
