"""Climb the evidence, for any model. `tuner` decides where to start.

A model supplies `evidence(kernel, noise_var)`, which returns log p(y | X) and its gradient with
respect to (θ, log σ²). The search runs on logarithms, so units do not matter to it.
"""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from gpteach.inputs import Array, Seed, as_count
from gpteach.kernels import Kernel

Evidence = Callable[[Kernel, float], tuple[float, Array]]
Bounds = dict[str, tuple[float, float]]

REACH = 35.0  # no logarithm moves further than this: a factor of 10¹⁵
QUIET_SECONDS = 10.0  # between reports of progress
MAX_STEPS = 500


class Candidate(NamedTuple):
    """Hyperparameters, with their log evidence."""

    log_evidence: float
    kernel: Kernel
    noise_var: float


def highest(candidates: Iterable[Candidate]) -> Candidate:
    """Return the candidate with the most evidence."""
    return max(candidates, key=lambda candidate: candidate.log_evidence)


def column_scales(X: Array) -> Array:
    """Return each column's standard deviation; for a constant column its size, or else 1."""
    size, spread = abs(X).max(axis=0), X.std(axis=0)
    return np.where(np.ptp(X, axis=0) > 1e-14 * size, spread, np.where(size > 0, size, 1.0))


class Search:
    """A search for high evidence. `best` is kept up to date, so an interruption loses nothing.

    `tune_kernel` and `tune_noise` say what may move. A climb ends when three steps together gain
    less than `tol`.

    >>> from gpteach import RBF
    >>> def evidence(kernel, noise_var):  # a hill whose top is at λ = s² = σ² = e
    ...     miss = np.append(kernel.theta, np.log(noise_var)) - 1
    ...     return -miss @ miss, -2 * miss
    >>> Search(evidence).climb(RBF(), 1.0).kernel
    RBF(lam=2.718, variance=2.718)
    """

    def __init__(
        self,
        evidence: Evidence,
        tune_kernel: bool = True,
        tune_noise: bool = True,
        tol: float = 1e-3,
    ) -> None:
        self.evidence, self.tol = evidence, tol
        self.tune_kernel, self.tune_noise = tune_kernel, tune_noise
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
        bounds: Bounds | None = None,
        restarts: int = 0,
        rng: Seed = 0,
        *,
        tie_lam: bool = False,
    ) -> Candidate:
        """Go uphill from the given values by L-BFGS, and return the highest point seen.

        Each restart begins from values up to 100 times larger or smaller. With `tie_lam`, all
        the λ move by one common factor.
        """
        names = [*kernel.theta_names, "noise_var"]
        start = np.append(kernel.theta, np.log(noise_var) if self.tune_noise else 0.0)
        low, high = _room(names, start, bounds or {})
        moves = self._directions(names, tie_lam)
        box = np.array([(low[move > 0].max(), high[move > 0].min()) for move in moves.T])
        if not len(box):
            return self.evaluate(kernel, noise_var)[0]
        seen: list[Candidate] = []

        def height(z: Array) -> tuple[float, Array]:
            logs = start + moves @ z
            candidate, gradient = self.evaluate(
                kernel.with_theta(logs[:-1]) if self.tune_kernel else kernel,
                float(np.exp(logs[-1])) if self.tune_noise else noise_var,
            )
            seen.append(candidate)
            return candidate.log_evidence, gradient @ moves

        shape = (as_count(restarts, "restarts", 0), len(box))
        jumps = np.log(100) * np.random.default_rng(rng).uniform(-1, 1, shape)
        for attempt, z in enumerate([np.zeros(len(box)), *jumps]):
            try:
                _ascend(height, np.clip(z, box[:, 0], box[:, 1]), box, self.tol)
            except np.linalg.LinAlgError:
                if attempt == 0:  # the caller's own values are unusable, and they should know
                    raise
        return highest(seen)

    def _directions(self, names: list[str], tie_lam: bool) -> Array:
        """Return a matrix whose columns are the directions in which the logarithms may go."""
        moves = np.diag([float(self.tune_kernel)] * (len(names) - 1) + [float(self.tune_noise)])
        if tie_lam:
            first, *others = (i for i, name in enumerate(names) if name.startswith("lam"))
            moves[others, first], moves[others, others] = 1.0, 0.0
        return moves[:, moves.any(axis=0)]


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
    height: Callable[[Array], tuple[float, Array]], z0: Array, box: Array, tol: float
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
        options={"maxiter": MAX_STEPS, "maxcor": 30, "ftol": 0.0, "gtol": tol / scale},
    )
