"""Kernels that depend only on x − x′, through r² = Σ_d λ_d (x_d − x′_d)².

A larger λ makes a narrower spotlight. `lam` is one number, or one per input (ARD). Gradients
are with respect to logarithms, so ∂K/∂log s² is K itself.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from gpteach.inputs import Array, as_numbers
from gpteach.kernels.base import Differentiable, Kernel, total
from gpteach.speed import matmul


def squared_distance(X: Array, Z: Array, lam: Any, factor: float = 1.0) -> Array:
    """Return factor · r². Subtracting first keeps Unix times one second apart distinct."""
    r2 = cdist(X, Z, "sqeuclidean", w=lam if np.size(lam) > 1 else None)
    r2 *= factor if np.size(lam) > 1 else factor * lam
    return r2


def scaled_exp(variance: float, E: Array) -> Array:
    """Overwrite E with s² exp(E). Below 10⁻¹⁵⁰ s² that is zero, since underflow is very slow."""
    if E.min(initial=0.0) > -345:
        np.exp(E, out=E)
    else:
        near = E > -345
        np.exp(np.maximum(E, -345, out=E), out=E)
        E *= near
    E *= variance
    return E


def lam_gradient(G: Array, X: Array, Z: Array, lam: Any) -> Array:
    """Return Σᵢⱼ Gᵢⱼ ∂r²ᵢⱼ/∂log λ_d = λ_d Σᵢⱼ Gᵢⱼ (x_id − z_jd)²."""
    x, z, d = X - X[:1], Z - X[:1], X.shape[1]
    sums = matmul(G, np.hstack([z, z * z, np.ones((len(z), 1))]))
    each = lam * (x * x * sums[:, -1:] - 2 * x * sums[:, :d] + sums[:, d:-1]).sum(axis=0)
    # Expanding the square is fast, but cancels in a column that spans many length scales.
    for i in np.flatnonzero(lam * (x * x).max(axis=0, initial=0.0) > 1e6):
        each[i] = np.broadcast_to(lam, d)[i] * total(G, (X[:, [i]] - Z[:, i]) ** 2)
    return each if np.ndim(lam) else each.sum()


@dataclass(frozen=True, eq=False, repr=False)
class Stationary(Kernel):
    """A kernel with a narrowness λ and the same variance s² everywhere."""

    lam: Any = 1.0
    variance: float = 1.0
    tunable: ClassVar[tuple[str, ...]] = ("lam", "variance")

    @classmethod
    def from_lengthscale(cls, lengthscale: ArrayLike, variance: float = 1.0, **rest: Any) -> Self:
        """Build the kernel from ℓ, as most other texts do: λ = 1/ℓ²."""
        ell = as_numbers(lengthscale, "lengthscale")
        if (ell <= 0).any():
            raise ValueError(f"lengthscale must be positive, not {lengthscale!r}.")
        return cls(ell**-2.0, variance, **rest)

    @property
    def lengthscale(self) -> Any:
        """ℓ = λ^(−1/2), in the units of the inputs."""
        return self.lam**-0.5

    def lam_for(self, X: Array) -> Any:
        """Return λ, having checked that it suits X."""
        if np.ndim(self.lam) and len(self.lam) != X.shape[1]:
            raise ValueError(
                f"lam has {len(self.lam)} value(s), but X has {X.shape[1]} column(s). "
                "Give a single number, or one per column."
            )
        return self.lam

    def suited(self, X: Array, variance: float) -> Kernel:
        """Also move all the λ by one factor, to make the kernel about as wide as the data."""
        narrowness = np.sum(self.lam_for(X) * X.var(axis=0))
        lam = self.lam / narrowness if "lam" in self._free and narrowness > 0 else self.lam
        return Kernel.suited(replace(self, lam=lam), X, variance)

    def forward_diagonal(self, X: Array) -> Differentiable:
        self.lam_for(X)

        def contract(w: Array) -> Array:
            zeros = {name: 0 * getattr(self, name) for name in self.tunable}
            return self.pack(**zeros | {"variance": self.variance * w.sum()})

        return np.full(len(X), self.variance), contract


class RBF(Stationary):
    """k = s² exp(−r²/2): infinitely smooth functions.

    >>> RBF(lam=4.0)([0.0], [1.0]).round(6)
    array([[0.135335]])
    """

    def forward(self, X: Array, Z: Array) -> Differentiable:
        K = scaled_exp(self.variance, squared_distance(X, Z, self.lam_for(X), -0.5))

        def contract(W: Array) -> Array:
            G = W * K  # ∂K/∂r² = −K/2
            return self.pack(lam=-0.5 * lam_gradient(G, X, Z, self.lam), variance=G.sum())

        return K, contract


@dataclass(frozen=True, eq=False, repr=False)
class Matern(Stationary):
    """k = s² p(t) exp(−t), with t = √(2ν) r: functions with ν − ½ derivatives.

    p is 1 for ν = 0.5, 1 + t for ν = 1.5, and 1 + t + t²/3 for ν = 2.5.

    >>> Matern(nu=0.5)([0.0], [1.0]).round(6)
    array([[0.367879]])
    """

    nu: float = 2.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.nu not in (0.5, 1.5, 2.5):
            raise ValueError(f"nu must be 0.5, 1.5 or 2.5, not {self.nu!r}. RBF is nu = ∞.")

    def forward(self, X: Array, Z: Array) -> Differentiable:
        t = np.sqrt(squared_distance(X, Z, self.lam_for(X), 2 * self.nu))
        decay = scaled_exp(self.variance, -t)
        K = decay if self.nu == 0.5 else decay * (1 + (t if self.nu == 1.5 else t + t * t / 3))

        def contract(W: Array) -> Array:
            G = W * decay  # ∂K/∂r² = −ν s² exp(−t) (p − p′)/t
            if self.nu == 0.5:  # 1/t meets a factor t² later, so the limit at t = 0 is 0
                G /= np.where(t > 1e-8, t, np.inf)
            elif self.nu == 2.5:
                G *= (1 + t) / 3
            return self.pack(lam=-self.nu * lam_gradient(G, X, Z, self.lam), variance=total(W, K))

        return K, contract


@dataclass(frozen=True, eq=False, repr=False)
class RationalQuadratic(Stationary):
    """k = s² (1 + u)^(−α), with u = r²/2α: a mixture of RBFs of many widths.

    >>> RationalQuadratic(lam=2.0, alpha=1.0)([0.0], [1.0])
    array([[0.5]])
    """

    alpha: float = 1.0
    tunable = ("lam", "variance", "alpha")

    def forward(self, X: Array, Z: Array) -> Differentiable:
        u = squared_distance(X, Z, self.lam_for(X), 0.5 / self.alpha)
        log_base = np.log1p(u)
        K = scaled_exp(self.variance, -self.alpha * log_base)

        def contract(W: Array) -> Array:
            WK = W * K
            G = WK / (1 + u)  # ∂K/∂r² = −K/2(1 + u)
            return self.pack(
                lam=-0.5 * lam_gradient(G, X, Z, self.lam),
                variance=WK.sum(),
                alpha=self.alpha * (total(G, u) - total(WK, log_base)),
            )

        return K, contract


@dataclass(frozen=True, eq=False, repr=False)
class Periodic(Stationary):
    """k = s² exp(−2 Σ_d λ_d sin²(πΔ_d/period)), with Δ = x − x′: functions that repeat.

    This is an RBF on inputs wrapped round a circle, where a chord's square is 4 sin²(πΔ/period).

    >>> Periodic(period=7.0)([0.0], [14.0])
    array([[1.]])
    """

    period: float = 1.0
    tunable = ("lam", "variance", "period")
    suited = Kernel.suited  # its λ has no units

    def forward(self, X: Array, Z: Array) -> Differentiable:
        d, turn = X.shape[1], 2 * np.pi / self.period
        lam = np.tile(self.lam_for(X), 2) if np.ndim(self.lam) else self.lam
        a, b = turn * (X % self.period), turn * (Z % self.period)
        U, V = np.hstack([np.cos(a), np.sin(a)]), np.hstack([np.cos(b), np.sin(b)])
        K = scaled_exp(self.variance, squared_distance(U, V, lam, -0.5))

        def contract(W: Array) -> Array:
            G = W * K
            by_lam = -0.5 * lam_gradient(G, U, V, lam)
            # ∂K/∂log period = K Σ_d λ_d φ_d sin φ_d, where φ = 2πΔ/period = a − b.
            x, z = np.tile(turn * (X - X[:1]), 2), np.tile(turn * (Z - X[:1]), 2)
            turned = np.hstack([U[:, d:], -U[:, :d]])  # sin(a − b) = sin a cos b − cos a sin b
            return self.pack(
                lam=by_lam[:d] + by_lam[d:] if np.ndim(lam) else by_lam,
                variance=G.sum(),
                period=total(lam * turned, x * matmul(G, V) - matmul(G, z * V)),
            )

        return K, contract
