"""Run a function of rows over an array: along any axes, in blocks, and on several threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil, prod
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

Axis = int | tuple[int, ...] | None
BLOCK_SIZE = 2**17  # numbers; so that a block and its temporaries stay in the processor's cache
SHORT_ROW = 32  # rows up to this length reduce faster in column-major order (lesson 05)
THREADS = min(4, os.cpu_count() or 1)


class RowError(ValueError):
    """``RowError(row, complaint)``. The row is renumbered from its block to the whole array."""

    def __str__(self) -> str:
        return "row {} {}".format(*self.args)


def map_rows(function: Callable[..., np.ndarray], x: np.ndarray, axis: Axis) -> np.ndarray:
    """Apply a function from (n, K) to (n, K), or to (n, 1), along one or more axes of `x`."""
    if isinstance(axis, int) and axis == -1 and x.ndim in (1, 2):
        return map_blocks(function, x) if x.ndim == 2 else map_blocks(function, x[None])[0]
    if x.ndim == 0:
        return map_rows(function, x[None], axis).reshape(())
    if isinstance(axis, float):
        raise TypeError(f"axis must be a whole number, but is {axis}; name any other setting")
    axes = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
    order = [a for a in range(x.ndim) if a not in axes] + list(axes)
    moved, split = x.transpose(order), x.ndim - len(axes)
    rows, row = moved.shape[:split], moved.shape[split:]
    try:
        result = map_blocks(function, moved.reshape(prod(rows), prod(row)))
    except RowError as error:
        index = tuple(map(int, np.unravel_index(error.args[0], rows or 1)))
        raise RowError(index if len(index) > 1 else index[0], error.args[1]) from None
    result = result.reshape(rows + (row if result.shape[1] != 1 else (1,) * len(row)))
    return result.transpose([order.index(a) for a in range(x.ndim)])


@np.errstate(all="ignore")  # overflow to inf and underflow to 0 are results, not faults
def map_blocks(function: Callable[..., np.ndarray], table: np.ndarray, *more: Any) -> np.ndarray:
    """``function(table, *more)`` in the table's dtype, computed a few rows of each at a time."""
    if table.size <= BLOCK_SIZE or len(table) == 1:
        return function(_laid_out(table), *more).astype(table.dtype, "C", copy=False)
    row_shape = function(table[:0], *(array[:0] for array in more)).shape[1:]
    result = np.empty((len(table), *row_shape), table.dtype)

    @np.errstate(all="ignore")  # each thread has its own setting
    def fill(parts: list[slice]) -> None:
        for part in parts:
            try:
                result[part] = function(_laid_out(table[part]), *(array[part] for array in more))
            except RowError as error:
                raise RowError(part.start + error.args[0], error.args[1]) from None

    # Each thread gets an equal run of blocks. This one takes the first, so errors come in order.
    each = ceil(table.size / THREADS / BLOCK_SIZE)
    parts = row_slices(table, ceil(table.size / THREADS / each))
    mine, *shares = (parts[start : start + each] for start in range(0, len(parts), each))
    try:
        jobs = [_pool(os.getpid()).submit(fill, share) for share in shares]
    except RuntimeError:  # no thread can start here, as in a browser
        _pool.cache_clear()
        mine, jobs = parts, []
    fill(mine)
    for job in jobs:
        job.result()
    return result


def row_slices(table: Any, size: int) -> list[slice]:
    """Cut a table into runs of rows that hold about `size` numbers each."""
    step = ceil(size / max(1, table.shape[1]))
    return [slice(start, start + step) for start in range(0, len(table), step)]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked process inherits no threads."""
    return ThreadPoolExecutor(THREADS - 1)


def _laid_out(block: np.ndarray) -> np.ndarray:
    dtype = np.float32 if block.itemsize < 4 else block.dtype  # sums overflow in float16
    rows, length = block.shape
    return block.astype(dtype, "F" if length <= SHORT_ROW and length < rows else "C", copy=False)
