"""Where to start climbing the evidence, and what to do if a climb goes nowhere."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gpteach.inputs import Array, Seed
from gpteach.kernels import RBF, Kernel
from gpteach.kernels.base import require_kernel
from gpteach.tuning import Bounds, Candidate, Search, column_scales, highest

NARROWINGS = (1.0, 10.0, 100.0, 1e3, 1e4)  # factors on the λ of a kernel as wide as the data
ALL_NOISE = 0.05  # a smaller gain in log evidence per row explains next to nothing


@dataclass(frozen=True)
class Plan:
    """What a fit is to learn, and from where. With no `kernel`, it is to find an RBF.

    `variance` is the rough size of f². `bounds`, `restarts` and `rng` are as in `tune`.
    """

    kernel: Kernel | None
    noise_var: float
    variance: float
    tune_kernel: bool
    tune_noise: bool = False
    bounds: Bounds | None = None
    restarts: int = 0
    rng: Seed = 0

    def __post_init__(self) -> None:
        require_kernel(self.kernel)
        if self.bounds and self.kernel is None:
            raise ValueError("To set bounds, give a kernel to start from.")

    @property
    def tunes(self) -> bool:
        """Whether there is anything to learn."""
        return self.tune_kernel or self.tune_noise


class Tuner(ABC):
    """Carries out a plan on the rows X, y. A subclass supplies the model."""

    # The least σ², as a share of y's variance. On noise-free data it would fall for ever.
    noise_floor: ClassVar[float]

    def __init__(self, X: Array, y: Array, plan: Plan, tol: float = 1e-3) -> None:
        self.X, self.y, self.plan = X, y, plan
        self.search = Search(self.evidence, plan.tune_kernel, plan.tune_noise, tol)

    @abstractmethod
    def evidence(self, kernel: Kernel, noise_var: float) -> tuple[float, Array]:
        """Return the log evidence and its gradient in (θ, log σ²)."""

    @abstractmethod
    def misses(self, kernel: Kernel, noise_var: float) -> Array:
        """Return what the fit leaves unexplained in each row, on any scale."""

    def baseline(self) -> float:
        """Return the log probability per row under the best model that ignores X."""
        return -0.5 * (np.log(2 * np.pi * spread_of(self.y)) + 1)

    def gain(self, peak: Candidate) -> float:
        """Return the log evidence per row that a peak has over the baseline."""
        return peak.log_evidence / len(self.X) - self.baseline()

    def settle(self, keep: Callable[[Kernel, float], None]) -> None:
        """Pass the chosen kernel and σ² to `keep`. If interrupted, pass the best so far."""
        plan = self.plan
        if plan.kernel and not plan.tunes:
            return keep(plan.kernel, plan.noise_var)
        if not plan.kernel and len(self.X) == 1:  # tuning on one row would claim certainty
            return keep(wide_rbf(self.X, plan.variance), plan.noise_var)
        try:
            best = self.run()
        except KeyboardInterrupt:
            if self.search.best:
                keep(self.search.best.kernel, self.search.best.noise_var)
            raise
        keep(best.kernel, best.noise_var)

    def run(self) -> Candidate:
        """Return the best hyperparameters that can be found."""
        return self.climb_from(self.plan.kernel) if self.plan.kernel else self.find_rbf()

    def bounds(self) -> Bounds:
        """Return the caller's bounds, and the floor on σ²."""
        floor = min(self.plan.noise_var, self.noise_floor * spread_of(self.y))
        noise = {"noise_var": (floor, np.inf)} if self.plan.tune_noise else {}
        return noise | (self.plan.bounds or {})

    def climb_from(self, kernel: Kernel) -> Candidate:
        """Climb from the caller's kernel. If that stalls, try it again in the data's units."""
        plan = self.plan
        may_rescale = plan.tune_kernel and not plan.bounds
        try:
            best = self.search.climb(kernel, plan.noise_var, self.bounds(), plan.restarts, plan.rng)
        except np.linalg.LinAlgError:  # so loud a kernel that the noise is lost in rounding
            if may_rescale:
                return self.climb_rescaled(kernel)
            raise
        if may_rescale and self.stalled(best):
            with suppress(np.linalg.LinAlgError):
                other = self.climb_rescaled(kernel)
                if other.log_evidence > best.log_evidence + 1:
                    return other
        return best

    def climb_rescaled(self, kernel: Kernel) -> Candidate:
        """Climb from this kernel, made as wide as the inputs and as loud as the targets."""
        noise_var = 0.1 * spread_of(self.y) if self.plan.tune_noise else self.plan.noise_var
        start = kernel.suited(self.X, self.plan.variance)
        return self.search.climb(start, noise_var, self.bounds())

    def stalled(self, peak: Candidate) -> bool:
        """Say whether a peak is a plateau: all noise, or too narrow to link any two inputs."""
        if self.gain(peak) < ALL_NOISE:
            return True
        few = self.X[:: 1 + len(self.X) // 10]
        K, distinct = peak.kernel.matrix(few, self.X), (few[:, None] != self.X).any(axis=2)
        return bool(np.median(abs(K * distinct).max(axis=1)) < 0.01 * K.max())

    def find_rbf(self) -> Candidate:
        """Find an RBF with no help.

        First all inputs share one width, in units of their own spread. The evidence often has
        two peaks, "smooth and noisy" and "wiggly and quiet", so we climb once towards each. Then
        each input gets its own λ, which is kept if the log evidence gains more than 1 for each
        extra parameter (Akaike's rule).
        """
        plan, search = self.plan, self.search
        lams, bounds = rbf_starts(self.X, plan.variance, plan.tune_noise)
        first = next(self.screen(lams, plan.noise_var), None)
        wide = first.kernel if first else RBF(lams[0], plan.variance)
        peaks = [search.climb(wide, plan.noise_var, bounds, plan.restarts, plan.rng, tie_lam=True)]
        quiet = self.quieter(peaks[0], 100)
        if starts := list(self.screen(lams[1:], quiet)):
            other = search.climb(highest(starts).kernel, quiet, bounds, tie_lam=True)
            if abs(other.log_evidence - peaks[0].log_evidence) > 10 * search.tol:
                peaks.append(other)
        shared, extra = highest(peaks), int((np.ptp(self.X, axis=0) > 0).sum()) - 1
        if extra < 1:
            return shared
        separate = highest(
            search.climb(p.kernel, max(self.lifted(p), quiet), bounds) for p in peaks
        )
        separate = self.look_closer(separate, lams, bounds)
        return separate if separate.log_evidence > shared.log_evidence + extra else shared

    def look_closer(self, best: Candidate, lams: list[Array], bounds: Bounds) -> Candidate:
        """Look for fine detail along one input, which no shared width can see."""
        for _ in range(self.X.shape[1]):
            misses = self.misses(best.kernel, best.noise_var)
            patterns = [pattern_along(column, misses) for column in self.X.T]
            if max(patterns) < 3:
                break
            narrowed, quiet = np.arange(len(patterns)) == np.argmax(patterns), self.quieter(best, 4)
            others = np.exp(best.kernel.theta[:-1])
            if self.gain(best) < ALL_NOISE:  # its λ mean nothing
                others = 0.01 * lams[0]
            starts = list(self.screen((np.where(narrowed, 3 * lam, others) for lam in lams), quiet))
            other = self.search.climb(highest(starts).kernel, quiet, bounds) if starts else best
            if other.log_evidence < best.log_evidence + 1:
                break
            best = other
        return best

    def screen(self, lams: Iterable[Array], noise_var: float) -> Iterator[Candidate]:
        """Try an RBF with each λ, skipping any that is singular for want of noise."""
        for lam in lams:
            with suppress(np.linalg.LinAlgError):
                yield self.search.evaluate(RBF(lam, self.plan.variance), noise_var)[0]

    def quieter(self, peak: Candidate, factor: float) -> float:
        """Return a σ² to start from that is lower than the peak's, if σ² may move."""
        lower = max(peak.noise_var / factor, 1e-8 * self.plan.variance)
        return lower if self.plan.tune_noise else self.plan.noise_var

    def lifted(self, peak: Candidate) -> float:
        """Return the peak's σ², raised if it is so near zero that it has no gradient left."""
        unexplained = spread_of(self.y) * np.exp(-2 * self.gain(peak))
        return max(peak.noise_var, 0.03 * unexplained) if self.plan.tune_noise else peak.noise_var


def spread_of(y: Array) -> float:
    """Return the variance of y, or a stand-in if y is constant."""
    return float(column_scales(y[:, None])[0] ** 2)


def wide_rbf(X: Array, variance: float) -> RBF:
    """Return an RBF as wide as the data: λ_d = 1/(d · variance of column d)."""
    lam = 1 / (X.shape[1] * column_scales(X) ** 2)
    return RBF(lam if len(lam) > 1 else lam[0], variance)


def rbf_starts(X: Array, variance: float, tune_noise: bool) -> tuple[list[Array], Bounds]:
    """Return values of λ worth starting from, the widest first, and bounds for the search."""
    wide = wide_rbf(X, variance)
    lams = [factor * wide.lam for factor in NARROWINGS]
    # An outlier, or clusters far apart, inflate a column's spread. Then look closer as well.
    zoom = np.clip(column_scales(X) / [occupied_range(x) for x in X.T], 1, 1e12).squeeze() ** 2
    if zoom.max() > 100:
        lams += [zoom * lam for lam in lams]
    limits = np.column_stack([1e-8 * wide.lam, 1e8 * zoom * wide.lam])
    bounds = dict(zip(wide.theta_names, map(tuple, limits), strict=False))
    bounds["variance"] = (1e-8 * variance, 1e4 * variance)
    if tune_noise:
        bounds["noise_var"] = (1e-8 * variance, np.inf)
    return lams, bounds


def occupied_range(column: Array) -> float:
    """Return the range that a column would span if all its gaps were of the typical size."""
    gaps = np.diff(np.unique(column))
    return float(np.median(gaps) * len(gaps)) if len(gaps) else np.inf


def pattern_along(column: Array, misses: Array) -> float:
    """Return how much neighbours along a column miss the same way, in standard errors."""
    in_order = np.bincount(np.unique(column, return_inverse=True)[1], misses)
    products = in_order[1:] * in_order[:-1]
    return float(products.sum() / np.linalg.norm(products)) if products.any() else 0.0
