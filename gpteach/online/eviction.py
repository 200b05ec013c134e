"""Which vector goes when the budget is full: the one with the lowest score."""

from dataclasses import dataclass

import numpy as np

from gpteach.inputs import Array
from gpteach.online.belief import Belief

HEAD_START = 2.0  # a newcomer opens with twice the debt, or it would be the next to go


def own_parts(belief: Belief) -> tuple[Array, Array, Array]:
    """Return the direction U[:, j] that only vector j gives, and its weight's mean and variance.

    In Csató's symbols the mean is αⱼ/√Qⱼⱼ and the variance is 1 + Cⱼⱼ/Qⱼⱼ.
    """
    U = belief.basis.W * np.sqrt(belief.basis.novelties)
    return U, belief.mu @ U, np.maximum(np.einsum("ij,ij->j", U, belief.S @ U), 1e-300)


def published_scores(belief: Belief, eviction: str, projection: str) -> Array:
    """Return the "mean" score αⱼ²/(Qⱼⱼ + Cⱼⱼ), or the "kl" score: twice the KL divergence lost."""
    U, mean, var = own_parts(belief)
    if eviction == "mean":
        return mean**2 / var
    precision = np.maximum(np.einsum("ij,ij->j", U, np.linalg.solve(belief.S, U)), 1.0)
    if projection == "moments":
        return mean**2 + var - 1 + np.log(precision)
    return mean**2 / var + precision - 1 + np.log(var)


@dataclass(frozen=True, eq=False)
class Ledger:
    """The accounts of the default rule, "use". Both sides are in units of unexplained variance.

    A member scores use × worth. A newcomer scores the debt: it speaks for every point that has
    been turned away since the basis last changed.

    Attributes
    ----------
    use : (m,)
        Σ êⱼ² over the points seen: how much they have leant on each vector.
    worth : (m,)
        The novelty of each vector given the others, times the root mean square of its own
        weight: (1/Qⱼⱼ) √(1 + (αⱼ² + Cⱼⱼ)/Qⱼⱼ). It is revalued when the basis changes.
    debt : float
        Σ γ over the points seen since then.
    """

    use: Array
    worth: Array
    debt: float = 0.0

    @classmethod
    def opened(cls, belief: Belief, use: Array) -> "Ledger":
        """Start the accounts of a basis that has just changed."""
        _, mean, var = own_parts(belief)
        return cls(use, belief.basis.novelties * np.sqrt(mean**2 + var))

    def scores(self) -> Array:
        """Return the score of each member and, last, of a newcomer."""
        return np.append(self.use * self.worth, self.debt)
