"""Hyperparameter learning: hold the basis, climb the EP evidence, choose a new basis, repeat."""

from typing import Any

import numpy as np

from gpteach.inputs import Array
from gpteach.kernels import Kernel
from gpteach.likelihoods import Likelihood, Probit
from gpteach.online.basis import Basis, choose_basis
from gpteach.online.ep import EP, Sites
from gpteach.online.stream import Rules
from gpteach.tuning import Candidate, Search, starting_rbf

TUNING_ROWS = 4_000  # enough to settle a few hyperparameters
LOUDEST = 1e3  # about the largest k(x, x)/σ₀² that a classifier is tuned to


class Tuner:
    """A search on the first rows of X and y. `inputs` is a fixed basis, or None."""

    def __init__(
        self, family: type[Likelihood], X: Array, y: Array, rules: Rules, inputs: Array | None
    ) -> None:
        self.family, self.X, self.y, self.rules = family, X[:TUNING_ROWS], y[:TUNING_ROWS], rules
        self.inputs = self.X[: rules.budget or 1_000] if inputs is None else inputs
        self.sites: Sites | None = None
        self.search = Search(self.evidence)

    def evidence(self, kernel: Kernel, noise_var: float) -> tuple[float, Array]:
        """Return the log evidence and its gradient. EP resumes from the sites of the last call."""
        basis, likelihood = Basis.of(kernel, self.inputs), self.family(noise_var)
        ep = EP(basis, likelihood, self.X, self.y, self.rules.projection, self.sites, tol=1e-3)
        self.sites, value, gradient = ep.sites, ep.log_evidence(), ep.gradient()
        prior_var, contract = kernel.forward_diagonal(self.X)
        if self.family is Probit and prior_var.mean() > LOUDEST * noise_var:
            # If the classes can be separated the evidence rises with the amplitude for ever,
            # long after the predictions have stopped changing. A soft wall ends the climb.
            excess = np.log(prior_var.mean() / (LOUDEST * noise_var))
            value -= 5 * excess**2
            gradient[:-1] -= 10 * excess * contract(np.ones(len(self.X))) / prior_var.sum()
        return value, gradient

    def rebase(self, kernel: Kernel) -> bool:
        """Suit the basis to this kernel, and say whether there was any choice."""
        size = len(self.inputs)
        if self.rules.frozen or size == len(self.X):
            return False
        chosen = choose_basis(kernel, self.X, 0.0, size).inputs
        self.inputs = np.vstack([chosen, self.X[::-1]])[:size]  # spares, in case it gets narrower
        return True

    def run(
        self, kernel: Kernel | None, variance: float, noise_var: float, **options: Any
    ) -> Candidate:
        """Climb from `kernel`, or find an RBF for an f of that variance. See `Search.climb`."""
        options["tol"] = max(0.02, 1e-4 * len(self.X))
        if options["tune_noise"]:  # on noise-free data σ² would fall until it is lost in rounding
            floor = {"noise_var": (min(noise_var, 1e-8 * variance), np.inf)}
            options["bounds"] = floor | (options.get("bounds") or {})
        wide = starting_rbf(self.X, variance)
        self.rebase(kernel or wide)
        if kernel:
            best = self.search.climb(kernel, noise_var, **options)
        else:
            shared = {key: options[key] for key in options.keys() - {"tune_kernel", "bounds"}}
            best = self.search.learn_rbf(self.X, variance, noise_var, **shared)
            moved = (best.kernel.theta - wide.theta)[:-1]
            options["tie_lam"] = np.ptp(moved) < 1e-6  # keep its verdict on one λ per input
        if options["tune_kernel"] and self.rebase(best.kernel):
            best = self.search.climb(best.kernel, best.noise_var, **options | {"restarts": 0})
        return best
