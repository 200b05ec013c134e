"""`python -m benchmarks.eviction`: what one pass loses against `fit`, for each eviction rule.

Each cell is the test log loss of `partial_fit` minus that of `fit` with the same kernel and
budget, averaged over three orders: three shuffles, or sorts by the first input, by the same
backwards, and by the second. The data sets marked "held out" had no part in the design of
the default rule.
"""

from collections.abc import Iterator

import numpy as np

from gpteach import RBF, OnlineGPClassifier, datasets, metrics
from gpteach.inputs import Array

RULES = ("use", "mean", "kl")
ROWS = 8_000  # five eighths to learn from, the rest to test on
Problem = tuple[str, Array, Array, RBF | None, int]


def problems() -> Iterator[Problem]:
    """Yield a name, inputs, labels, the kernel (None to learn it) and the budget."""
    rng = np.random.default_rng(1)

    def noisy(f: Array) -> Array:
        return f + rng.standard_normal(len(f)) > 0

    def from_prior(name: str, X: Array, lam: float, variance: float, budget: int) -> Problem:
        waves = np.cos(X @ rng.normal(0, lam**0.5, (X.shape[1], 500)) + rng.uniform(0, 7, 500))
        f = waves @ rng.normal(0, (variance / 250) ** 0.5, 500)
        return name, X, noisy(f), RBF(lam, variance), budget

    yield from_prior("uniform, 2-D", rng.uniform(-3, 3, (ROWS, 2)), 1.0, 4.0, 25)
    yield from_prior("normal, 2-D", rng.normal(size=(ROWS, 2)), 2.0, 4.0, 25)
    yield from_prior("heavy tails, 3-D", rng.standard_t(3, (ROWS, 3)), 0.5, 4.0, 50)
    yield from_prior("normal, 6-D", rng.normal(size=(ROWS, 6)), 0.15, 9.0, 50)
    X, y = datasets.magic()
    yield "MAGIC", (X - X.mean(axis=0)) / X.std(axis=0), y, RBF(0.1, 4.0), 50

    X, y = (np.concatenate(p) for p in zip(datasets.ripley(), datasets.ripley_test(), strict=True))
    yield "Ripley, pooled", X, y, None, 10
    X, y = datasets.digits()
    X = X[:, np.argsort(-X.std(axis=0))]  # the first pixel is always blank, so it cannot sort
    yield "digits: 4 or not", X, y == 4, RBF(3e-4, 50.0), 50
    yield "digits: odd or even", X, y % 2, RBF(5e-4, 50.0), 100
    X, y = datasets.ionosphere()
    yield "ionosphere", X[:, 2:], y, RBF(0.1, 20.0), 40
    X = rng.uniform(0, 3, (ROWS, 2))
    yield "chequerboard, 2-D", X, noisy(5 * np.sin(np.pi * X).prod(axis=1)), None, 40
    X = rng.uniform(0, 1, (ROWS, 5))
    f = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:] @ [10, 5]
    yield "Friedman's function, 5-D", X, noisy((f - f.mean()) / 2), None, 30
    centres = rng.normal(0, 2, (8, 4))[rng.choice(8, ROWS, p=np.arange(1, 9) / 36)]
    yield from_prior("eight clusters, 4-D", centres + rng.normal(0, 0.6, (ROWS, 4)), 0.4, 4.0, 50)

    X, y = datasets.penguins()
    yield "held out: penguins", X[:, :2], y == "Chinstrap", None, 10
    yield "held out: sonar", *datasets.sonar(), None, 30
    X = rng.normal(size=(ROWS, 2))
    yield "held out: rings, 2-D", X, noisy(3 * np.cos(3 * np.hypot(*X.T))), None, 40
    yield from_prior("held out: skewed, 4-D", rng.gamma(2, 1, (ROWS, 4)), 0.2, 4.0, 50)
    X = np.cumsum(rng.normal(size=(ROWS, 8)), axis=1)
    yield from_prior("held out: correlated, 8-D", X, 0.03, 9.0, 60)


def row(name: str, X: Array, y: Array, kernel: RBF | None, budget: int) -> str:
    """Return one line of the table."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(X))[:ROWS]
    train, test = np.split(rows, [len(rows) * 5 // 8])

    def loss(model: OnlineGPClassifier) -> float:
        return metrics.log_loss(y[test], model.predict_proba(X[test]))

    batch = OnlineGPClassifier(kernel, budget=budget).fit(X[train], y[train])
    shuffled = [rng.permutation(train) for _ in range(3)]
    moving = [train[np.argsort(key[train], kind="stable")] for key in (X[:, 0], -X[:, 0], X[:, 1])]
    cells = [name, str(budget), f"{loss(batch):.3f}"]
    for orders in (shuffled, moving):
        for rule in RULES:
            models = (
                OnlineGPClassifier(batch.kernel_, budget=budget, eviction=rule).partial_fit(
                    X[order], y[order]
                )
                for order in orders
            )
            cells.append(f"{np.mean([loss(model) for model in models]) - loss(batch):+.3f}")
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    columns = [f"{order}: {rule}" for order in ("shuffled", "sorted") for rule in RULES]
    print(f"| Data | Budget | `fit` | {' | '.join(columns)} |\n{'|---' * 9}|")
    for problem in problems():
        print(row(*problem), flush=True)
