"""Choose hyperparameters by maximising the evidence, for any model.

A model supplies `evidence(kernel, noise_var)`, which returns log p(y | X) and its gradient with
respect to (θ, log σ²). The search runs on logarithms, so units do not matter to it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from gpteach.inputs import Array, Seed, as_count
from gpteach.kernels import RBF, Kernel

Evidence = Callable[[Kernel, float], tuple[float, Array]]
Bounds = dict[str, tuple[float, float]]

REACH = 35.0  # no logarithm moves further than this: a factor of 10¹⁵
QUIET_SECONDS = 10.0  # between reports of progress


class Candidate(NamedTuple):
    """Hyperparameters, with their log evidence."""

    log_evidence: float
    kernel: Kernel
    noise_var: float


def column_scales(X: Array) -> Array:
    """Return each column's standard deviation; for a constant column its size, or else 1."""
    size, spread = abs(X).max(axis=0), X.std(axis=0)
    return np.where(np.ptp(X, axis=0) > 1e-14 * size, spread, np.where(size > 0, size, 1.0))


def occupied_range(column: Array) -> float:
    """Return the range that a column would span if all its gaps were of the typical size."""
    gaps = np.diff(np.unique(column))
    return float(np.median(gaps) * len(gaps)) if len(gaps) else np.inf


def starting_rbf(X: Array, variance: float = 1.0) -> RBF:
    """Return an RBF as wide as the data: λ_d = 1/(d · variance of column d)."""
    lam = 1 / (X.shape[1] * column_scales(X) ** 2)
    return RBF(lam if len(lam) > 1 else lam[0], variance)


class Search:
    """A search for high evidence. `best` is kept up to date, so an interruption loses nothing.

    >>> def evidence(kernel, noise_var):  # a hill whose top is at λ = s² = σ² = e
    ...     miss = np.append(kernel.theta, np.log(noise_var)) - 1
    ...     return -miss @ miss, -2 * miss
    >>> Search(evidence).climb(RBF(), 1.0).kernel
    RBF(lam=2.718, variance=2.718)
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.best: Candidate | None = None
        self.evaluations = 0
        self._reported = time.monotonic()

    def evaluate(self, kernel: Kernel, noise_var: float) -> tuple[Candidate, Array]:
        """Try one setting, and return it with its gradient."""
        with np.errstate(over="ignore", invalid="ignore"):
            value, gradient = self.evidence(kernel, noise_var)
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            raise np.linalg.LinAlgError(f"The evidence overflows with {kernel}: rescale the data.")
        candidate = Candidate(float(value), kernel, noise_var)
        if self.best is None or value > self.best.log_evidence:
            self.best = candidate
        self.evaluations += 1
        if time.monotonic() - self._reported > QUIET_SECONDS:
            self._reported = time.monotonic()
            print(f"Tuning: log evidence {self.best[0]:.2f}, step {self.evaluations}", flush=True)
        return candidate, gradient

    def climb(
        self,
        kernel: Kernel,
        noise_var: float,
        *,
        tune_kernel: bool = True,
        tune_noise: bool = True,
        tie_lam: bool = False,
        bounds: Bounds | None = None,
        restarts: int = 0,
        rng: Seed = 0,
        tol: float = 1e-3,
        max_steps: int = 500,
    ) -> Candidate:
        """Go uphill from the given values by L-BFGS, and return the highest point seen.

        Parameters
        ----------
        tune_kernel, tune_noise : bool
            What may move.
        tie_lam : bool
            Move all the λ by one common factor.
        bounds : dict
            (lowest, highest) values, keyed by "noise_var" or an entry of `kernel.theta_names`.
        restarts : int
            Further climbs, each from values up to 100 times larger or smaller, drawn by `rng`.
        tol, max_steps
            Stop when three steps together gain less than `tol`, or after `max_steps`.
        """
        names = [*kernel.theta_names, "noise_var"]
        start = np.append(kernel.theta, np.log(noise_var) if tune_noise else 0.0)
        low, high = _room(names, start, bounds or {})
        # Each column of `moves` is one direction in which the logarithms may go.
        moves = np.diag([float(tune_kernel)] * (len(names) - 1) + [float(tune_noise)])
        if tie_lam:
            first, *others = (i for i, name in enumerate(names) if name.startswith("lam"))
            moves[others, first], moves[others, others] = 1.0, 0.0
        moves = moves[:, moves.any(axis=0)]
        box = np.array([(low[move > 0].max(), high[move > 0].min()) for move in moves.T])
        if not len(box):
            return self.evaluate(kernel, noise_var)[0]
        seen: list[Candidate] = []

        def height(z: Array) -> tuple[float, Array]:
            logs = start + moves @ z
            candidate, gradient = self.evaluate(
                kernel.with_theta(logs[:-1]) if tune_kernel else kernel,
                float(np.exp(logs[-1])) if tune_noise else noise_var,
            )
            seen.append(candidate)
            return candidate.log_evidence, gradient @ moves

        shape = (as_count(restarts, "restarts", 0), len(box))
        jumps = np.log(100) * np.random.default_rng(rng).uniform(-1, 1, shape)
        for attempt, z in enumerate([np.zeros(len(box)), *jumps]):
            try:
                _ascend(height, np.clip(z, box[:, 0], box[:, 1]), box, tol, max_steps)
            except np.linalg.LinAlgError:
                if attempt == 0:  # the caller's own values are unusable, and they should know
                    raise
        return max(seen, key=_height)

    def learn_rbf(
        self,
        X: Array,
        variance: float,
        noise_var: float,
        *,
        tune_noise: bool = True,
        narrowings: tuple[float, ...] = (1.0, 10.0, 100.0, 1e3, 1e4),
        tol: float = 1e-3,
        max_steps: int = 500,
        restarts: int = 0,
        rng: Seed = 0,
    ) -> Candidate:
        """Find an RBF with no help: `variance` and `noise_var` only give the scale of f and y.

        First all inputs share one width, in units of their own spread. The evidence often has
        two peaks, "smooth and noisy" and "wiggly and quiet". So we climb from the data's own
        width, and again from the best of the other `narrowings` of it with far less noise.
        Then each input gets its own λ, which is kept if the log evidence gains more than 1 for
        each extra parameter (Akaike's rule).
        """
        wide = starting_rbf(X, variance)
        lams = [factor * wide.lam for factor in narrowings]
        # An outlier, or clusters far apart, inflate a column's spread. Then look closer as well.
        zoom = np.clip(column_scales(X) / [occupied_range(x) for x in X.T], 1, 1e12).squeeze() ** 2
        if zoom.max() > 100:
            lams += [zoom * lam for lam in lams]
        limits = np.column_stack([1e-8 * wide.lam, 1e8 * zoom * wide.lam])
        bounds = dict(zip(wide.theta_names, map(tuple, limits), strict=False))
        bounds |= {"variance": (1e-8 * variance, 1e4 * variance)}
        if tune_noise:
            bounds |= {"noise_var": (1e-8 * variance, np.inf)}

        climb = partial(
            self.climb, tune_noise=tune_noise, bounds=bounds, tol=tol, max_steps=max_steps
        )

        def screen(lams: list[Array], noise_var: float) -> list[Candidate]:
            usable = []
            for lam in lams:
                with suppress(np.linalg.LinAlgError):  # with no noise, a wide kernel is singular
                    usable.append(self.evaluate(RBF(lam, variance), noise_var)[0])
            return usable

        first = next((c.kernel for lam in lams for c in screen([lam], noise_var)), wide)
        peaks = [climb(first, noise_var, tie_lam=True, restarts=restarts, rng=rng)]
        quiet = max(peaks[0].noise_var / 100, 1e-8 * variance) if tune_noise else noise_var
        if starts := screen(lams[1:], quiet):
            other = climb(max(starts, key=_height).kernel, quiet, tie_lam=True)
            if abs(other.log_evidence - peaks[0].log_evidence) > 10 * tol:
                peaks.append(other)
        shared = max(peaks, key=_height)
        extra = int((np.ptp(X, axis=0) > 0).sum()) - 1
        if extra > 0:
            # Near zero, σ² has no gradient to lift it again, so it restarts from `quiet` at least.
            separate = max((climb(p.kernel, max(p.noise_var, quiet)) for p in peaks), key=_height)
            if separate.log_evidence > shared.log_evidence + extra:
                return separate
        return shared


def _height(candidate: Candidate) -> float:
    return candidate.log_evidence


def _room(names: list[str], start: Array, bounds: Bounds) -> tuple[Array, Array]:
    """Return how far down and how far up each logarithm may move."""
    low, high = np.full(len(names), -REACH), np.full(len(names), REACH)
    for name, (lowest, highest) in bounds.items():
        if name not in names or not 0 < lowest <= highest:
            raise ValueError(f"bounds must map some of {names} to (low, high), 0 < low ≤ high.")
        i = names.index(name)
        low[i] = np.log(lowest) - start[i]
        high[i] = min(np.log(highest) - start[i], max(low[i], 0) + REACH)
    return low, high


def _ascend(
    height: Callable[[Array], tuple[float, Array]], z0: Array, box: Array, tol: float, steps: int
) -> None:
    """Run L-BFGS-B uphill from z0."""
    base, slope = height(z0)
    # L-BFGS-B's first step is as long as the gradient. Scale it, or it leaps onto a plateau.
    scale = max(float(np.linalg.norm(slope)), 1.0)
    gains = [0.0]

    def loss(z: Array) -> tuple[float, Array]:
        try:
            value, gradient = (base, slope) if np.array_equal(z, z0) else height(z)
        except np.linalg.LinAlgError:
            return 1.0, np.zeros_like(z)  # worse than the start, so the line search backs off
        return (base - value) / scale, -gradient / scale

    def stop_when_level(intermediate_result: OptimizeResult) -> None:
        gains.append(-intermediate_result.fun * scale)
        if len(gains) > 3 and gains[-1] - gains[-4] < tol:
            raise StopIteration

    minimize(  # type: ignore[call-overload]  # the stubs want `loss` to take any arguments
        loss,
        z0,
        jac=True,
        method="L-BFGS-B",
        bounds=box.tolist(),
        callback=stop_when_level,
        options={"maxiter": steps, "maxcor": 30, "ftol": 0.0, "gtol": tol / scale},
    )
