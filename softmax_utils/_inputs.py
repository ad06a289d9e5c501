"""Turn what callers pass into arrays, or say what is wrong with it."""

from sys import float_info
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def as_array(values: Any, name: str) -> np.ndarray:
    """``np.asarray``, except for what it would get silently or obscurely wrong."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.ma.is_masked(values):
        raise TypeError(f"{name} is a masked array; fill or drop its masked entries first")
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; make it dense with .toarray()")
    return np.asarray(values)


def as_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """An array of booleans, integers or floats. Arrays are not copied."""
    array = as_array(values, name)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "O":  # mixed tables, fractions and very long integers arrive like this
        for item in array.flat:
            if isinstance(item, str | bytes | np.complexfloating) or not hasattr(item, "__float__"):
                kind = "text" if isinstance(item, str | bytes) else "the value"
                raise TypeError(f"{name} must hold real numbers, but holds {kind} {item!r}")
        return array.astype(np.float64)
    kind = {"c": "complex numbers", "U": "text", "S": "text", "T": "text"}.get(array.dtype.kind, "")
    raise TypeError(f"{name} must hold real numbers, but holds {kind or array.dtype}")


def as_scores(values: ArrayLike, where: ArrayLike | None = None) -> np.ndarray:
    """Floats keep their type, and the rest become float64. Entries not in `where` become -inf."""
    is_plain = type(values) is np.ndarray and values.dtype.kind == "f"  # so needs no checks
    scores = np.asarray(values) if is_plain else as_numbers(values, "scores")
    if scores.dtype.kind != "f":
        scores = scores.astype(np.float64)
    if where is None:
        return scores
    check_same_order(values, where)
    keep = as_array(where, "where")
    if keep.dtype != bool:
        raise TypeError(f"where must hold booleans (True to keep), but holds {keep.dtype}")
    try:
        return np.where(np.broadcast_to(keep, scores.shape), scores, -np.inf)
    except ValueError:
        raise ValueError(f"where has shape {keep.shape}, but the scores {scores.shape}") from None


def as_matrix(values: ArrayLike, name: str, shape: str) -> np.ndarray:
    matrix = as_numbers(values, name)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must have shape {shape}, but has shape {matrix.shape}")
    return matrix


def as_class_columns(values: ArrayLike, name: str, shape: str = "(N, K)") -> np.ndarray:
    """A matrix with a column for each class."""
    matrix = as_matrix(values, name, shape)
    if matrix.shape[1] == 1:
        raise ValueError(
            f"{name} has one column, but a loss compares two or more classes. For the binary "
            "cross-entropy of one output z, use the scores [0, z]: put a column of zeros first"
        )
    return matrix


def as_setting(value: Any, name: str, high: float = float_info.max) -> float:
    """One number from 0 to `high`."""
    if not isinstance(value, (float, int)) and as_numbers(value, name).ndim:
        raise TypeError(f"{name} must be one number, but is {value!r}")
    if not 0 <= (number := float(value)) <= high:
        allowed = {1: "from 0 to 1", np.inf: "at least 0"}.get(high, "finite and at least 0")
        raise ValueError(f"{name} must be {allowed}, but is {value}")
    return number


def as_count(value: Any, name: str) -> int:
    if not (isinstance(value, int | np.integer) and value > 0):
        raise ValueError(f"{name} must be a positive whole number, but is {value!r}")
    return int(value)


def check_same_order(rows: Any, labels: Any) -> None:
    """Rows meet labels by position, so two pandas indexes must not say otherwise."""
    axes = zip(getattr(rows, "axes", []), getattr(labels, "axes", []), strict=False)
    for name, (one, other) in zip(["index", "columns"], axes, strict=False):
        if not one.equals(other) and set(one) == set(other) and list(one) != list(other):
            raise ValueError(
                f"two inputs have the same {name}, but in different orders. Line them up, as in "
                f"y.reindex({name}=X.{name}), or pair them by position with y.to_numpy()"
            )


def one_per_row(labels: np.ndarray, rows: int) -> np.ndarray:
    """Flatten a column of labels, which would otherwise broadcast to (N, N)."""
    if labels.shape not in [(rows,), (rows, 1)]:
        raise ValueError(f"expected one label for each of {rows} rows, but got {labels.shape}")
    return labels.reshape(rows)


def as_labels(values: ArrayLike, rows: int, classes: int) -> np.ndarray:
    """Class indices, (N,), each from 0 to K - 1."""
    labels = one_per_row(as_numbers(values, "labels"), rows)
    if labels.dtype.kind == "f" and (fractional := labels != np.floor(labels)).any():
        row = fractional.argmax()
        raise ValueError(f"label {labels[row]} in row {row} is not a whole number")
    if rows and (labels.min() < 0 or labels.max() >= classes):
        row = ((labels < 0) | (labels >= classes)).argmax()
        one_based = labels.min() >= 1 and labels.max() == classes
        raise ValueError(
            f"label {labels[row]} in row {row} is outside the range 0 to {classes - 1}"
            + ("; if your labels are 1-based, subtract 1" if one_based else "")
        )
    return labels.astype(np.intp, copy=False)


def check_probabilities(P: np.ndarray, name: str) -> None:
    """Each row must be a distribution, up to the rounding of its type."""
    if (negative := (P < 0).any(axis=1)).any():
        raise ValueError(f"{name} in row {negative.argmax()} are negative")
    totals = P.sum(axis=1, dtype=np.float64)
    if not (close := abs(totals - 1) <= (4e-3 if P.dtype == np.float16 else 1e-5)).all():
        row = close.argmin()
        raise ValueError(f"{name} in row {row} sum to {totals[row]:.6g}, not 1")


def as_batch(scores: ArrayLike, targets: ArrayLike, soft: bool = False) -> tuple[np.ndarray, ...]:
    """Scores, (N, K), with their labels, (N,), or if `soft` allows it probabilities, (N, K)."""
    check_same_order(scores, targets)
    F, given = as_scores(as_class_columns(scores, "scores")), as_numbers(targets, "labels")
    if not (soft and given.ndim == 2 and given.shape[1] > 1):
        return F, as_labels(given, *F.shape)
    if given.shape != F.shape:
        raise ValueError(f"target probabilities have shape {given.shape}, but scores {F.shape}")
    check_probabilities(given, "target probabilities")
    return F, given
