"""Hyperparameter learning: hold the basis, climb the EP evidence, choose a new basis, repeat."""

import numpy as np

from gpteach.inputs import Array
from gpteach.kernels import Kernel
from gpteach.likelihoods import Likelihood, Probit
from gpteach.online.basis import Basis, choose_basis
from gpteach.online.ep import EP, Sites
from gpteach.online.stream import Rules

TUNING_ROWS = 4_000  # a few hyperparameters need no more
LOUDEST = 1e3  # of k(x, x)/σ₀² in a classifier


class Evidence:
    """The function of (kernel, noise_var) that `gpteach.tuning.Search` climbs."""

    def __init__(
        self, family: type[Likelihood], X: Array, y: Array, rules: Rules, inputs: Array | None
    ) -> None:
        self.family, self.X, self.y, self.rules = family, X[:TUNING_ROWS], y[:TUNING_ROWS], rules
        size = rules.budget or 1_000
        self.inputs = self.X[:size] if inputs is None else inputs
        self.can_choose = inputs is None and len(self.X) > size
        self.sites: Sites | None = None

    def choose_basis(self, kernel: Kernel) -> None:
        """Suit the basis to this kernel. Spare places are filled, in case it gets narrower."""
        if self.can_choose:
            chosen = choose_basis(kernel, self.X, 0.0, len(self.inputs)).inputs
            self.inputs = np.vstack([chosen, self.X[len(chosen) - len(self.inputs) :]])[
                : len(self.inputs)
            ]

    def __call__(self, kernel: Kernel, noise_var: float) -> tuple[float, Array]:
        basis, likelihood = Basis.of(kernel, self.inputs), self.family(noise_var)
        ep = EP(basis, likelihood, self.X, self.y, self.rules.projection, self.sites, tol=1e-3)
        self.sites = ep.sites
        value, gradient = ep.log_evidence(), ep.gradient()
        if self.family is Probit:
            # If the classes can be separated the evidence rises with the amplitude for ever,
            # long after the predictions have stopped changing. A soft wall ends the climb.
            prior_var, contract = kernel.forward_diagonal(self.X)
            if prior_var.mean() > LOUDEST * noise_var:
                excess = np.log(prior_var.mean() / (LOUDEST * noise_var))
                value -= 5 * excess**2
                gradient[:-1] -= 10 * excess * contract(np.ones(len(self.X))) / prior_var.sum()
        return value, gradient
