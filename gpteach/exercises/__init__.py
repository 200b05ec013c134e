"""The checkers behind the book's code exercises: one module for each chapter."""

from gpteach.exercises.checking import check

__all__ = ["check"]
