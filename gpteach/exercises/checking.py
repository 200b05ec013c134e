"""Run a reader's function beside the right one, and say what is likely to be wrong."""

import copy
import textwrap
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

import numpy as np

TRIALS = 5


@dataclass(frozen=True)
class Exercise:
    """A code exercise.

    ``arguments`` draws the arguments for one trial. ``mistakes`` maps a diagnosis to a function
    that makes that mistake. A result is a number, an array or a tuple of them.
    """

    arguments: Callable[[np.random.Generator], tuple[Any, ...]]
    solution: Callable[..., Any]
    mistakes: Mapping[str, Callable[..., Any]]
    tolerance: float = 1e-6

    def results(self, function: Callable[..., Any]) -> list[Any]:
        """What a function returns in each trial. Every function meets the same fresh arguments."""
        trials = (self.arguments(np.random.default_rng(seed)) for seed in range(TRIALS))
        with np.errstate(all="ignore"):
            return [function(*copy.deepcopy(arguments)) for arguments in trials]


class Verdict(NamedTuple):
    """The outcome of a check, and the words for the reader."""

    outcome: Literal["correct", "wrong", "untouched"]
    message: str


def check(number: str, answer: Callable[..., Any]) -> None:
    """Try your function for an exercise, such as ``"6.3"``, and print how it did.

    A wrong or unfinished answer never raises an error, so the rest of the notebook still runs.

    >>> check("6.3", lambda *arguments: None)
    ○ Exercise 6.3: not attempted yet. Make your function return its answer.
    """
    outcome, message = judge(find_exercise(number), answer)
    sign = {"correct": "✓", "wrong": "✗", "untouched": "○"}[outcome]
    print(textwrap.fill(f"{sign} Exercise {number}: {message}", 80, subsequent_indent="  "))


def find_exercise(number: str) -> Exercise:
    """Look an exercise up by its number."""
    module = f"gpteach.exercises.chapter{str(number).partition('.')[0]:0>2}"
    exercises = import_module(module).EXERCISES if find_spec(module) else {}
    if str(number) not in exercises:
        known = f" This chapter checks {', '.join(exercises)}." if exercises else ""
        raise ValueError(f"There is no checked exercise {number!r}.{known}")
    return exercises[str(number)]


def judge(exercise: Exercise, answer: Callable[..., Any]) -> Verdict:
    """Compare an answer with the solution, then with each known mistake."""
    if not callable(answer):
        return Verdict("wrong", "pass the function itself, with no brackets after its name.")
    try:
        results = exercise.results(answer)
    except Exception as error:
        return Verdict("wrong", _describe_error(error, answer))
    if all(result is None or result is Ellipsis for result in results):
        return Verdict("untouched", "not attempted yet. Make your function return its answer.")

    def agrees_with(function: Callable[..., Any]) -> bool:
        pairs = zip(results, exercise.results(function), strict=True)
        return not any(_difference(got, want, exercise.tolerance) for got, want in pairs)

    if agrees_with(exercise.solution):
        return Verdict("correct", f"correct, on all {TRIALS} test problems.")
    for diagnosis, mistake in exercise.mistakes.items():
        if agrees_with(mistake):
            return Verdict("wrong", f"not yet. {diagnosis}")
    pairs = zip(results, exercise.results(exercise.solution), strict=True)
    differences = (_difference(got, want, exercise.tolerance) for got, want in pairs)
    return Verdict("wrong", f"not yet. {next(filter(None, differences))}")


def _describe_error(error: Exception, answer: Callable[..., Any]) -> str:
    filename = getattr(getattr(answer, "__code__", None), "co_filename", None)
    own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
    place = f" in the line `{own[-1].line}`" if own and own[-1].line else ""
    return f"your function raised {type(error).__name__}{place}: {error}"


def _difference(got: Any, want: Any, tolerance: float, name: str = "Your result") -> str:
    """Say how two results differ; an empty string means that they agree."""
    if isinstance(want, tuple):
        if not isinstance(got, tuple | list | np.ndarray) or _length(got) != len(want):
            return f"Return {len(want)} values, in the order that the question gives."
        parts = (
            _difference(g, w, tolerance, f"Result {i} of {len(want)}")
            for i, (g, w) in enumerate(zip(got, want, strict=True), start=1)
        )
        return next(filter(None, parts), "")
    try:
        got, want = np.asarray(got, dtype=float), np.asarray(want, dtype=float)
    except (TypeError, ValueError):
        return f"{name} should be a number or an array of numbers."
    if got.shape != want.shape and not got.size == want.size == 1:
        return f"{name} has shape {got.shape}, where {want.shape} is needed."
    got, want = got.ravel(), want.ravel()
    scale = np.abs(want[np.isfinite(want)]).max(initial=0)
    slack = 1e-2 * tolerance * max(scale, 1e-4)
    close = np.isclose(got, want, rtol=tolerance, atol=slack, equal_nan=True)
    if close.all():
        return ""
    if not np.isfinite(got).all():
        return f"{name} holds NaN or infinity."
    if np.allclose(-got, want, rtol=tolerance, atol=slack):
        return f"{name} has the wrong sign."
    i = int(close.argmin())
    return f"{name} has {got[i]:.7g} where the right answer has {want[i]:.7g}."


def _length(values: Any) -> int:
    return 0 if isinstance(values, np.ndarray) and values.ndim == 0 else len(values)
