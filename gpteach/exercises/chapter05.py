"""Checkers for chapter 5: what a kernel assumes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF, Kernel, Linear, Periodic

Array = NDArray[np.float64]


def _units(rng: np.random.Generator) -> tuple[Array, float, float, Array, float]:
    lam, x_factor = rng.uniform(0.5, 3, 3), rng.uniform(2, 6, 3)
    return lam, rng.uniform(1.5, 3), rng.uniform(0.2, 0.6), x_factor, rng.uniform(2, 6)


def _convert(for_lam: int, for_variance: int, for_noise: int) -> Callable[..., object]:
    """Convert the three settings, each with the given power of its factor."""
    return lambda lam, variance, noise_var, x_factor, y_factor: (
        lam * x_factor**for_lam,
        variance * y_factor**for_variance,
        noise_var * y_factor**for_noise,
    )


def _story(rng: np.random.Generator) -> tuple[Array, float, float, float, float]:
    slope_std, noise_var = rng.uniform(0.2, 0.6, 2)
    return rng.uniform(0, 6, 6), slope_std, rng.uniform(1.2, 2), rng.uniform(2, 4), noise_var


def _readings(
    t: Array,
    slope_std: float,
    period: float,
    memory: float,
    noise_var: float,
    combine: Callable[..., Array] = lambda line, cycle, fade: line + cycle * fade,
) -> Array:
    parts = Linear(slope_std**2), Periodic(period=period), RBF(memory**-2)
    return combine(*(part(t) for part in parts)) + noise_var * np.eye(len(t))


def _lopsided(rng: np.random.Generator) -> tuple[Callable[..., Array], Array]:
    """A kernel that changes when both inputs are mirrored, so that all four terms differ."""
    base: Kernel = RBF(rng.uniform(0.3, 1)) + Linear(0.5)

    def k(a: Array, b: Array | None = None) -> Array:
        return base(np.add(a, 1), None if b is None else np.add(b, 1))

    return k, rng.uniform(-2, 2, 5)


EXERCISES = {
    "5.3": Exercise(
        _units,
        _convert(-2, 2, 2),
        {
            "λ goes the other way. Larger numbers for the same distance need a smaller λ.": (
                _convert(2, 2, 2)
            ),
            "λ multiplies a squared distance, so its factor must be squared.": _convert(-1, 2, 2),
            "You have converted λ as if it were a length scale. It is 1/ℓ².": _convert(1, 2, 2),
            "λ is right, but a variance changes by the square of the factor.": _convert(-2, 1, 1),
            "All three settings involve squares, so all the factors must be squared.": (
                _convert(-1, 1, 1)
            ),
            "The noise is in the units of the readings too, so σ² must change.": _convert(-2, 2, 0),
        },
    ),
    "5.4": Exercise(
        _story,
        _readings,
        {
            "This is the covariance of f. The readings have noise as well.": (
                lambda t, std, period, memory, noise_var: _readings(t, std, period, memory, 0)
            ),
            "You have added the noise to every entry. It belongs on the diagonal only.": (
                lambda t, std, period, memory, noise_var: (
                    _readings(t, std, period, memory, 0) + noise_var
                )
            ),
            "Adding the RBF makes a third part. To make the season fade, multiply by it.": (
                partial(_readings, combine=lambda a, b, c: a + b + c)
            ),
            "The RBF should fade only the season, and yours fades the line too.": (
                partial(_readings, combine=lambda a, b, c: (a + b) * c)
            ),
            "Kernels multiply entry by entry: use *, not @.": (
                partial(_readings, combine=lambda a, b, c: a + b @ c)
            ),
            "The linear kernel takes the slope's variance. Square slope_std.": (
                lambda t, std, *rest: _readings(t, std**0.5, *rest)
            ),
            "You have used λ = 1/memory. It multiplies a squared distance, so it is 1/memory².": (
                lambda t, std, period, memory, noise_var: _readings(
                    t, std, period, memory**0.5, noise_var
                )
            ),
            "memory is a length scale, so the RBF's λ is 1/memory².": (
                lambda t, std, period, memory, noise_var: _readings(
                    t, std, period, memory**-0.5, noise_var
                )
            ),
        },
    ),
    "5.5": Exercise(
        _lopsided,
        lambda k, x: (k(x, x) + k(x, -x) + k(-x, x) + k(-x, -x)) / 4,
        {
            "You have treated g(x) and g(−x) as independent. Keep the two cross terms.": (
                lambda k, x: (k(x, x) + k(-x, -x)) / 4
            ),
            "You have averaged two kernels. Multiply out f(x) f(x′), and four terms appear.": (
                lambda k, x: (k(x, x) + k(-x, -x)) / 2
            ),
            "This is the kernel of g(|x|), which is symmetric too but is not this f.": (
                lambda k, x: k(np.abs(x), np.abs(x))
            ),
            "The ½ enters twice, once for f(x) and once for f(x′).": (
                lambda k, x: (k(x, x) + k(x, -x) + k(-x, x) + k(-x, -x)) / 2
            ),
            "This is the kernel of g(x) + g(−x). The definition of f has a factor ½.": (
                lambda k, x: k(x, x) + k(x, -x) + k(-x, x) + k(-x, -x)
            ),
            "This would do for the RBF, but in general k(−x, −x′) is not k(x, x′).": (
                lambda k, x: (k(x, x) + k(x, -x)) / 2
            ),
            "The two cross terms differ: one matrix is the transpose of the other.": (
                lambda k, x: (k(x, x) + 2 * k(x, -x) + k(-x, -x)) / 4
            ),
        },
    ),
}
