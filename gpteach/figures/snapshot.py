"""Give a figure its own copy of the notebook's names.

A live figure calls its function long after its cell ran. By then a later cell, or the reader's
answer to an exercise, may have bound ``X`` or ``y`` to something else.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any


def with_own_globals(function: Callable[..., Any]) -> Callable[..., Any]:
    """Copy a function so that it, and the notebook functions it calls, see today's globals."""
    if not isinstance(function, FunctionType):
        return function
    notebook = function.__globals__
    names = dict(notebook)

    def rebound(old: FunctionType) -> FunctionType:
        new = FunctionType(old.__code__, names, old.__name__, old.__defaults__, old.__closure__)
        new.__kwdefaults__ = old.__kwdefaults__
        return new

    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__globals__ is notebook:
            names[name] = rebound(value)
    return rebound(function)
