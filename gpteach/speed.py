"""Caches and cores. Nothing here changes a result: skip it if you are after the mathematics."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TypeVar

from scipy.linalg import blas
from threadpoolctl import ThreadpoolController

from gpteach.inputs import Array

Result = TypeVar("Result")

thread_pools = cache(lambda: ThreadpoolController().select(user_api="blas"))


def blocks(rows: int, width: int) -> list[slice]:
    """Cut rows into slices small enough for a (slice, width) matrix to stay in the cache."""
    size = max(512, 2**16 // max(width, 1))
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def map_blocks(work: Callable[[slice], Result], rows: int, width: int) -> Iterator[Result]:
    """Yield `work` of each block in turn. Many blocks are shared among the cores."""
    slices = blocks(rows, width)
    if len(slices) < 8:
        yield from map(work, slices)
    else:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as cores:
            for start in range(0, len(slices), 32):  # so that few results wait in memory
                yield from cores.map(work, slices[start : start + 32])


def one_thread() -> AbstractContextManager[object]:
    """Keep BLAS to one thread for the length of a `with` block."""
    return thread_pools().limit(limits=1)


def threads_for(operations: float) -> AbstractContextManager[object]:
    """Keep small jobs to one thread. On a busy machine, waiting for a second takes far longer."""
    return one_thread() if operations < 5e7 else nullcontext()


def matmul(A: Array, B: Array) -> Array:
    """Return A @ B for two matrices, on SciPy's BLAS.

    NumPy and SciPy each bring a pool of threads. A loop that alternates between them makes
    the pools fight over the cores, so inner loops keep to SciPy's. BLAS stores by column and
    so sees every array transposed: we ask it for BᵀAᵀ, which copies nothing.
    """
    a, b = A.flags.f_contiguous, B.flags.f_contiguous
    return blas.dgemm(1.0, B if b else B.T, A if a else A.T, trans_a=b, trans_b=a).T
