"""What all kernels share, and their sums and products.

Tuning needs only Σᵢⱼ Wᵢⱼ ∂Kᵢⱼ/∂θ for one matrix W, never the n×n×p array of derivatives. So a
kernel's `forward` returns K with a function, `contract`, that maps W to that vector.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from gpteach.gaussian import joint, require_small
from gpteach.inputs import Array, Seed, as_inputs, as_numbers, as_positive

Differentiable = tuple[Array, Callable[[Array], Array]]


def total(A: Array, B: Array) -> float:
    """Return Σᵢⱼ Aᵢⱼ Bᵢⱼ without forming the product."""
    return np.einsum("ij,ij", A, B)


@dataclass(frozen=True, eq=False, repr=False)
class Kernel(ABC):
    """An immutable covariance function. Combine kernels with + and *.

    Parameters
    ----------
    fixed : tuple of str
        Hyperparameters that tuning must leave alone, such as ``("period",)``.
    """

    fixed: tuple[str, ...] = field(default=(), kw_only=True)
    tunable: ClassVar[tuple[str, ...]] = ()
    __array_ufunc__ = None  # so that a NumPy number times a kernel comes to __rmul__

    def __post_init__(self) -> None:
        fixed = (self.fixed,) if isinstance(self.fixed, str) else tuple(self.fixed)
        if not set(fixed) <= set(self.tunable):
            raise ValueError(f"fixed={fixed}, but {type(self).__name__} has only {self.tunable}.")
        object.__setattr__(self, "fixed", fixed)
        for name in self.tunable:
            value = getattr(self, name)
            if name == "lam" and np.ndim(value) == 1:  # one λ per input
                value = np.array([as_positive(lam, name) for lam in value])
                value.flags.writeable = False
            else:
                value = as_positive(value, name, or_zero=name == "offset")
            object.__setattr__(self, name, value)

    @abstractmethod
    def forward(self, X: Array, Z: Array) -> Differentiable:
        """Return K and `contract`, from unchecked inputs. `contract` may read K: leave K as is."""

    @abstractmethod
    def forward_diagonal(self, X: Array) -> Differentiable:
        """Return K's diagonal and `contract`, where `contract(w)` is Σᵢ wᵢ ∂Kᵢᵢ/∂θ."""

    def matrix(self, X: Array, Z: Array | None = None) -> Array:
        """Unchecked `k(X, Z)`, for float64 arrays of shape (n, d) and (m, d)."""
        return self.forward(X, X if Z is None else Z)[0]

    def diagonal(self, X: Array) -> Array:
        """Unchecked `diag`."""
        return self.forward_diagonal(X)[0]

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """Return the (n, m) matrix Kᵢⱼ = k(xᵢ, zⱼ). Z is X unless given."""
        return self.matrix(*_pair(X, Z))

    def diag(self, X: ArrayLike) -> Array:
        """Return the prior variances k(xᵢ, xᵢ), shape (n,)."""
        return self.diagonal(as_inputs(X))

    def sample(self, X: ArrayLike, n: int = 1, rng: Seed = None) -> Array:
        """Draw n functions from the prior GP(0, k), one to a row: shape (n, len(X))."""
        X = as_inputs(X)
        require_small(len(X), "points in a sample", "Use a coarser grid.")
        return joint(np.zeros(len(X)), self.matrix(X)).sample(n, rng)

    def with_gradient(self, X: ArrayLike, Z: ArrayLike | None = None) -> Differentiable:
        """Return K and `contract`, where `contract(W)` is the vector Σᵢⱼ Wᵢⱼ ∂Kᵢⱼ/∂θ."""
        K, contract = self.forward(*_pair(X, Z))
        return K.copy(), contract

    @property
    def theta(self) -> Array:
        """θ: the logarithms of the hyperparameters that are not fixed."""
        return np.log(self.pack(**{name: getattr(self, name) for name in self._free}))

    @property
    def theta_names(self) -> tuple[str, ...]:
        """The name of each entry of θ."""
        return tuple(
            name + "".join(f"[{i}]" for i in index)
            for name in self._free
            for index in np.ndindex(np.shape(getattr(self, name)))
        )

    def with_theta(self, theta: ArrayLike) -> Self:
        """Return this kernel with other values of θ."""
        values, changes = iter(np.exp(self._as_theta(theta))), dict[str, Any]()
        for name in self._free:
            old = getattr(self, name)
            changes[name] = [next(values) for _ in old] if np.ndim(old) else next(values)
        return replace(self, **changes)

    def suited(self, X: Array, variance: float) -> "Kernel":
        """Return this kernel in the units of the data: k(x, x) is `variance`, on average over X."""
        now = self.diagonal(X).mean()
        return self._scaled(variance / now) if "variance" in self._free and now > 0 else self

    def pack(self, **by_name: Any) -> Array:
        """Lay out one value for each hyperparameter in the order of θ, without the fixed ones."""
        return np.concatenate([[], *(np.ravel(by_name[name]) for name in self._free)])

    @property
    def _free(self) -> list[str]:
        return [name for name in self.tunable if name not in self.fixed]

    def _as_theta(self, theta: ArrayLike) -> Array:
        values = as_numbers(theta, "theta")
        if values.shape != self.theta.shape:
            raise ValueError(f"theta has shape {values.shape}, not {self.theta.shape}.")
        return values

    def _scaled(self, factor: float) -> "Kernel":
        return replace(self, **{"variance": factor * vars(self)["variance"]})

    def __add__(self, other: "Kernel") -> "Sum":
        return Sum.of(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Real):
            return self._scaled(as_positive(other, "A kernel's multiplier"))
        return Product.of(self, other) if isinstance(other, Kernel) else NotImplemented

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)
        )

    def __hash__(self) -> int:
        return hash((type(self), self.theta.tobytes()))

    def __repr__(self) -> str:
        names = [f.name for f in fields(self) if f.name != "fixed"] + ["fixed"] * bool(self.fixed)
        return f"{type(self).__name__}({', '.join(f'{n}={_brief(vars(self)[n])}' for n in names)})"


@dataclass(frozen=True, eq=False, repr=False)
class Combination(Kernel):
    """A kernel made of others, its `parts`. Its θ is theirs, end to end."""

    parts: tuple[Kernel, ...]

    @classmethod
    def of(cls, *kernels: Kernel) -> Self:
        """Combine kernels, so that (a + b) + c has three parts."""
        return cls(tuple(p for k in kernels for p in (k.parts if isinstance(k, cls) else [k])))

    @abstractmethod
    def combine(self, results: list[Differentiable]) -> Differentiable:
        """Join the parts' values and gradients."""

    def forward(self, X: Array, Z: Array) -> Differentiable:
        return self.combine([part.forward(X, Z) for part in self.parts])

    def forward_diagonal(self, X: Array) -> Differentiable:
        return self.combine([part.forward_diagonal(X) for part in self.parts])

    @property
    def theta(self) -> Array:
        return np.concatenate([part.theta for part in self.parts])

    @property
    def theta_names(self) -> tuple[str, ...]:
        return tuple(f"{i}.{name}" for i, k in enumerate(self.parts) for name in k.theta_names)

    def with_theta(self, theta: ArrayLike) -> Self:
        ends = np.cumsum([len(part.theta) for part in self.parts])
        pieces = np.split(self._as_theta(theta), ends[:-1])
        return type(self)(tuple(k.with_theta(t) for k, t in zip(self.parts, pieces, strict=True)))


class Sum(Combination):
    """k₁ + k₂ + …: the kernel of a sum of independent functions. The terms are in `parts`."""

    def combine(self, results: list[Differentiable]) -> Differentiable:
        K = reduce(np.add, [K for K, _ in results])
        contracts = [contract for _, contract in results]
        return K, lambda W: np.concatenate([contract(W) for contract in contracts])

    def suited(self, X: Array, variance: float) -> Kernel:
        return Sum(tuple(part.suited(X, variance) for part in self.parts))

    def _scaled(self, factor: float) -> Kernel:
        return Sum(tuple(factor * part for part in self.parts))

    def __repr__(self) -> str:
        return " + ".join(map(repr, self.parts))


class Product(Combination):
    """k₁ · k₂ · …: points are alike only if every factor agrees. The factors are in `parts`."""

    def combine(self, results: list[Differentiable]) -> Differentiable:
        Ks = [K for K, _ in results]

        def contract(W: Array) -> Array:  # the product rule: each factor sees W times the others
            weights = (reduce(np.multiply, Ks[:i] + Ks[i + 1 :], W) for i in range(len(Ks)))
            return np.concatenate([c(w) for (_, c), w in zip(results, weights, strict=True)])

        return reduce(np.multiply, Ks), contract

    def suited(self, X: Array, variance: float) -> Kernel:
        share = variance ** (1 / len(self.parts))
        return Product(tuple(part.suited(X, share) for part in self.parts))

    def _scaled(self, factor: float) -> Kernel:
        return Product((factor * self.parts[0], *self.parts[1:]))

    def __repr__(self) -> str:
        return " * ".join(f"({k})" if isinstance(k, Sum) else repr(k) for k in self.parts)


def require_kernel(kernel: object) -> None:
    """Check a model's `kernel` setting, which may be left out."""
    if not isinstance(kernel, Kernel | None):
        raise ValueError(f"kernel must be a gpteach kernel such as RBF(), not {kernel!r}.")


def _pair(X: ArrayLike, Z: ArrayLike | None) -> tuple[Array, Array]:
    X = as_inputs(X)
    return X, X if Z is None else as_inputs(Z, X.shape[1], "Z", "the kernel")


def _brief(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"[{', '.join(map(_brief, value))}]" if value.ndim == 1 else f"<{value.shape} array>"
    return f"{value:.4g}" if isinstance(value, float) else repr(value)
