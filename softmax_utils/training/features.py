"""Put a table's columns on the same scale, and find the axes along which they vary."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from math import ceil
from typing import Any

import numpy as np

from ..maths.blocks import row_slices
from .tables import Table

WIDEST = 1024  # columns rotated together; the time to find their axes grows with the cube of this


@dataclass(frozen=True)
class Standardizer:
    """Gives each training column mean 0 and variance 1, in float32. Constant columns become 0."""

    deviation: np.ndarray
    offset: np.ndarray  # the mean, in deviations

    def __call__(self, X: np.ndarray) -> np.ndarray:
        Z = X / self.deviation
        Z -= self.offset  # before narrowing to float32, or a large offset would swallow the signal
        return Z.astype(np.float32, copy=False)

    @classmethod
    def fit(cls, table: Table) -> "Standardizer":
        parts, first = row_slices(table, size=2**17), table.read(slice(1))[0]
        # Subtract the first row and divide by the largest entry, or squares would lose digits.
        unit = reduce(np.maximum, (abs(table.read(part)).max(axis=0) for part in parts))
        unit = np.where(unit > 0, unit, np.float64(1))
        origin, mean, square = first / unit, 0.0, 0.0
        for part in parts:
            U = table.read(part) / unit
            U -= origin
            mean, square = mean + U.sum(axis=0), square + np.einsum("nd,nd->d", U, U)
        mean, square = mean / len(table), square / len(table)
        spread, dtype = np.sqrt(abs(square - mean**2)), np.promote_types(first.dtype, np.float32)
        # A computed column that is meant to be constant still differs in its last digits.
        spread[(spread < 1e-14) | (spread * unit < np.finfo(dtype).tiny)] = np.inf
        return cls((spread * unit).astype(dtype), ((origin + mean) / spread).astype(dtype))

    def reader(self, table: Table) -> Callable[[np.ndarray], np.ndarray]:
        """A function from row numbers to those rows, standardized."""
        if table.row_major:
            return lambda rows: self(table.read(rows))
        # Stored by column, as data frames are, a row is scattered over memory. One copy pays off.
        Z = np.empty(table.shape, np.float32)
        for part in row_slices(table, size=2**19):
            Z[part] = self(table.read(part))
        return Z.__getitem__


@dataclass(frozen=True)
class Rotation:
    """An orthogonal matrix, (D, D), of which only the blocks along the diagonal are not 0."""

    blocks: list[np.ndarray]

    @cached_property
    def T(self) -> "Rotation":
        return Rotation([block.T for block in self.blocks])

    def __matmul__(self, W: np.ndarray) -> np.ndarray:
        parts = np.array_split(W, len(self.blocks))
        return np.concatenate([V @ part for V, part in zip(self.blocks, parts, strict=True)])


def principal_axes(read: Callable[..., np.ndarray], N: int, D: int) -> Rotation:
    """The eigenvectors of Z.T @ Z, measured on a sample of the rows.

    Wide tables are rotated in groups of neighbouring columns, so that time grows linearly with D.
    """
    sample = np.random.default_rng(0).permutation(N)[: 4 * WIDEST]
    groups = ceil(D / np.clip(len(sample) // 2, WIDEST // 8, WIDEST))  # smaller than X itself
    products: list[Any] = [0] * groups
    for rows in np.array_split(sample, np.clip(groups, 4, 16)):  # a little of it at a time
        for group, Z in enumerate(np.array_split(read(rows), groups, axis=1)):
            products[group] += Z.T @ Z
    return Rotation([np.linalg.eigh(products.pop(0)).eigenvectors for _ in range(groups)])
