"""Check a user's features and labels, without copying the features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..maths.blocks import row_slices
from ..maths.inputs import as_array, as_matrix, as_numbers, check_same_order, one_per_row


@dataclass
class Table:
    """Finite numbers, (N, D). ``read`` turns a slice or an array of row numbers into an array."""

    shape: tuple[int, ...]
    read: Callable[[Any], np.ndarray]
    row_major: bool = False
    names: list[Any] | None = None

    def __len__(self) -> int:
        return self.shape[0]

    def subset(self, rows: np.ndarray) -> "Table":
        return replace(self, shape=(len(rows), self.shape[1]), read=lambda i: self.read(rows[i]))


def as_table(X: Any, trained_on: list[Any] | None = None) -> Table:
    """From an array or a data frame, whose columns are matched by name to those `trained_on`."""
    if isinstance(X, Table):
        return X
    if hasattr(X, "columns"):  # joining them at once would copy all in the widest of their types
        names = _matched(list(getattr(X, "column_names", X.columns)), trained_on)
        columns = [as_numbers(X[name], f"column {name!r} of X") for name in names]
        shape = len(X), len(names)
        table = Table(shape, lambda i: np.array([c[i] for c in columns]).T, names=names)
    else:
        array = as_matrix(X, "X", "(N, D), one row per example")
        table = Table(array.shape, array.__getitem__, array.strides[0] >= array.strides[1])
    for part in row_slices(table, size=2**20):
        if (rows := table.read(part)).dtype.kind == "f" and not np.isfinite(rows).all():
            row, column = np.argwhere(~np.isfinite(rows))[0]
            value = "NaN" if np.isnan(rows[row, column]) else "infinity"
            name = repr(table.names[column]) if table.names else column
            raise ValueError(
                f"X holds {value} in row {part.start + row}, column {name}; fill or drop it"
            )
    return table


def _matched(names: list[Any], trained_on: list[Any] | None) -> list[Any]:
    def key(name: Any) -> str:  # as text, since get_dummies can name a column NaN, and NaN != NaN
        return str(name).removesuffix(".0") if isinstance(name, float) else str(name)

    given, wanted = ({key(name): name for name in group} for group in (names, trained_on or names))
    if len(given) < len(names):
        raise ValueError(f"X has two columns named {max(names, key=names.count)!r}")
    if absent := [name for text, name in wanted.items() if text not in given]:
        raise ValueError(f"X has no column {absent[0]!r}, which it had in training")
    if extra := [name for text, name in given.items() if text not in wanted]:
        raise ValueError(f"X has a column {extra[0]!r}, which it did not have in training")
    return [given[name] for name in wanted]


def as_user_labels(y: Any, X: Any, rows: int) -> np.ndarray:
    """One label for each row of X, of any kind, with none missing."""
    if not rows:
        raise ValueError("X is empty: it has no rows")
    check_same_order(X, y)
    labels = one_per_row(as_array(y, "y"), rows)
    # NumPy turns a list that mixes text and NaN into text, so look at what was really passed.
    given = np.asarray(y, dtype=object).ravel() if isinstance(y, list | tuple) else labels
    if given.dtype.kind == "O":
        for row, label in enumerate(given):
            if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>", "NaT", "--"):
                raise ValueError(f"the label in row {row} is missing ({label})")
        if len({isinstance(label, str) for label in given}) > 1:
            raise ValueError("the labels mix text and numbers")
    elif (missing := given != given).any():  # NaN and NaT
        raise ValueError(f"the label in row {missing.argmax()} is missing ({given[missing][0]})")
    return labels


def as_examples(X: Any, y: Any) -> tuple[Table, np.ndarray, np.ndarray]:
    """The table, its sorted classes, and each row's index among them."""
    table = as_table(X)
    classes, labels = np.unique(as_user_labels(y, X, len(table)), return_inverse=True)
    if not table.shape[1]:
        raise ValueError("X is empty: it has no columns")
    if len(classes) < 2:
        raise ValueError(f"y has a single class, {classes.tolist()[0]!r}; training needs two")
    if classes.dtype.kind == "f" and len(classes) > 20 and (classes % 1).any():
        raise ValueError(f"y has {len(classes)} fractional values: measurements, not class labels")
    return table, classes, labels
