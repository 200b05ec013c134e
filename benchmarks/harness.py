"""Time gpteach and its peers side by side, with each one's accuracy beside its time.

A job is a generator of results, marked with `@job`::

    @job
    def fit() -> Iterator[Result]:
        contenders = {"gpteach": ours, "GPy": theirs}  # functions of no arguments
        yield compare("n=1,000", contenders, lambda output: f"log loss {...:.3f}", target=3)
"""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

US = "gpteach"


@dataclass
class Result:
    """One case: seconds and accuracy for each contender, and the speed-up aimed at."""

    case: str
    seconds: dict[str, float]
    accuracy: dict[str, str]
    target: float = 2.0

    @property
    def ratio(self) -> float:
        """The fastest peer's time over ours."""
        return min(t for name, t in self.seconds.items() if name != US) / self.seconds[US]

    def __str__(self) -> str:
        lines = [f"{self.case}: {self.ratio:.2f}× the fastest peer (target {self.target:g}×)"]
        for name, seconds in self.seconds.items():
            lines.append(f"    {name:<22}{1e3 * seconds:>12,.2f} ms   {self.accuracy[name]}")
        return "\n".join(lines)


Job = Callable[[], Iterator[Result]]
JOBS: dict[str, Job] = {}


def job(function: Job) -> Job:
    """Register a job under the name module.function."""
    JOBS[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


def compare(
    case: str,
    contenders: dict[str, Callable[[], Any]],
    accuracy: Callable[[Any], str],
    *,
    target: float = 2.0,
    rounds: int = 3,
    patience: float = 2.0,
) -> Result:
    """Let the contenders take turns, so that a busy spell on the machine falls on all alike.

    A turn repeats the call for 0.1 s and takes the median; a contender's time is its best
    turn. One that has used `patience` seconds sits out the later rounds. `accuracy` describes
    a contender's output, and is not timed.
    """
    turns: dict[str, list[float]] = {name: [] for name in contenders}
    described = {}
    for _ in range(rounds):
        for name, run in contenders.items():
            if sum(turns[name]) > patience:
                continue
            time.sleep(0.12)  # the last contender's idle BLAS threads spin for about 0.1 s
            times: list[float] = []
            while sum(times) < 0.1:
                start = time.perf_counter()
                output = run()
                times.append(time.perf_counter() - start)
            turns[name].append(statistics.median(times))
            if name not in described:
                described[name] = accuracy(output)
    return Result(case, {name: min(times) for name, times in turns.items()}, described, target)
