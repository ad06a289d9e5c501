"""Turn what callers pass into arrays, or say what is wrong with it."""

from math import prod
from sys import float_info
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

IGNORED = -1  # what `as_labels` puts in place of a label that marks padding
DROP_ROWS, PASS_IGNORE_INDEX = "leave those rows out", "pass ignore_index=-100"


def as_array(values: Any, name: str) -> np.ndarray:
    """``np.asarray``, except for what it would get silently or obscurely wrong."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.ma.is_masked(values):
        raise TypeError(f"{name} is a masked array; fill or drop its masked entries first")
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; make it dense with .toarray()")
    if hasattr(values, "detach"):  # a PyTorch tensor; NumPy has no bfloat16, which float32 holds
        values = values.detach().cpu()
        values = values.float() if "bfloat16" in str(values.dtype) else values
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


def as_scores(values: ArrayLike) -> np.ndarray:
    """Floats keep their type, and the rest become float64."""
    is_plain = type(values) is np.ndarray and values.dtype.kind == "f"  # so needs no checks
    scores = np.asarray(values) if is_plain else as_numbers(values, "scores")
    return scores if scores.dtype.kind == "f" else scores.astype(np.float64)


def as_masked_scores(values: ArrayLike, where: ArrayLike | None) -> tuple[np.ndarray, Any]:
    """The scores with -inf wherever they are masked, and the mask as booleans or None."""
    scores = as_scores(values)
    if where is None:
        return scores, None
    for one, other in zip(_axes(values)[::-1], _axes(where)[::-1], strict=False):
        check_same_index(one, other, "index")  # paired from the last axis, as broadcasting does
    keep = as_array(where, "where")
    if keep.dtype.kind in "iu" and np.isin(keep, (0, 1)).all():  # as a tokenizer gives
        keep = keep.astype(bool)
    if keep.dtype != bool:
        raise TypeError(f"where must hold booleans, or only the integers 0 and 1; got {keep.dtype}")
    try:
        return np.where(np.broadcast_to(keep, scores.shape), scores, -np.inf), keep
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
            "cross-entropy of one output, use binary_cross_entropy"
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
    for name, one, other in zip(["index", "columns"], _axes(rows), _axes(labels), strict=False):
        check_same_index(one, other, name)


def check_same_index(one: Any, other: Any, name: str) -> None:
    if not one.equals(other) and set(one) == set(other) and list(one) != list(other):
        raise ValueError(
            f"two inputs have the same {name}, but in different orders. Line them up with "
            ".reindex(), or pair them by position with .to_numpy()"
        )


def _axes(values: Any) -> list[Any]:
    return getattr(values, "axes", [])


def one_per_row(labels: np.ndarray, rows: int) -> np.ndarray:
    """Flatten a column of labels, which would otherwise broadcast to (N, N)."""
    if labels.shape not in [(rows,), (rows, 1)]:
        raise ValueError(f"expected one label for each of {rows} rows, but got {labels.shape}")
    return labels.reshape(rows)


def _as_label_numbers(values: ArrayLike) -> np.ndarray:
    labels = as_array(values, "labels")
    if labels.size and isinstance(labels.flat[0], str):
        raise TypeError(
            f"labels must be numbers from 0 to K - 1, but hold text, {str(labels.flat[0])!r}. "
            "A trained model can number them: model.encode(labels)"
        )
    return as_numbers(labels, "labels")


def as_labels(
    values: ArrayLike, rows: int, classes: int, ignore: int | None = None, advice: str = DROP_ROWS
) -> np.ndarray:
    """Class indices, (N,), each from 0 to K - 1, or IGNORED where the label was `ignore`."""
    labels = one_per_row(_as_label_numbers(values), rows)
    if ignore is not None:
        if not isinstance(ignore, int | np.integer):
            raise TypeError(f"ignore_index must be one whole number, but is {ignore!r}")
        kept = labels != ignore
        return np.where(
            kept, as_labels(np.where(kept, labels, 0), rows, classes, None, advice), IGNORED
        )
    if labels.dtype.kind == "f" and (fractional := labels != np.floor(labels)).any():
        row = fractional.argmax()
        raise ValueError(f"label {labels[row]} in row {row} is not a whole number")
    if rows and (labels.min() < 0 or labels.max() >= classes):
        row = ((labels < 0) | (labels >= classes)).argmax()
        one_based = labels.min() >= 1 and labels.max() == classes
        raise ValueError(
            f"label {labels[row]} in row {row} is outside the range 0 to {classes - 1}"
            + ("; if your labels are 1-based, subtract 1" if one_based else "")
            + (f"; if it marks padding, {advice}" if labels[row] == -100 else "")
        )
    return labels.astype(np.intp, copy=False)


def check_probabilities(P: np.ndarray, name: str, skipped: Any = False) -> None:
    """Each row that is not `skipped` must be a distribution, up to the rounding of its type."""
    # Each entry is rounded once, and each addition in softmax's sum can lose half an epsilon more.
    stored, summed = (4e-3 if P.dtype == np.float16 else 1e-5), np.result_type(P, np.float32)
    allowed = stored + P.shape[1] * np.finfo(summed).eps / 2
    if (negative := (P < 0).any(axis=1) & np.logical_not(skipped)).any():
        raise ValueError(f"{name} in row {negative.argmax()} are negative")
    totals = P.sum(axis=1, dtype=np.float64)
    if not (close := (abs(totals - 1) <= allowed) | skipped).all():
        row = close.argmin()
        raise ValueError(f"{name} in row {row} sum to {totals[row]:.6g}, not 1")


def as_batch(scores: ArrayLike, labels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Scores, (N, K), with their labels, (N,)."""
    check_same_order(scores, labels)
    F = as_scores(as_class_columns(scores, "scores"))
    return F, as_labels(labels, *F.shape)


def as_rows(
    scores: ArrayLike, targets: ArrayLike, ignore_index: int | None
) -> tuple[np.ndarray, np.ndarray, tuple[int, ...]]:
    """Scores (..., K) as (N, K); labels as (N,) or probabilities as (N, K); and the shape (...)."""
    check_same_order(scores, targets)
    F, given = as_scores(scores), _as_label_numbers(targets)
    if not F.ndim:
        raise ValueError("scores must have shape (..., K), but are a single number")
    shape, K = F.shape[:-1], F.shape[-1]
    rows = as_class_columns(F.reshape(prod(shape), K), "scores")
    if given.shape in (shape, (*shape, 1)):
        return rows, as_labels(given.ravel(), len(rows), K, ignore_index, PASS_IGNORE_INDEX), shape
    if given.shape != F.shape:
        classes_second = F.ndim > 2 and given.shape == (F.shape[0], *F.shape[2:])
        raise ValueError(
            f"expected one label for each of {len(rows)} rows, shape {shape}, or target "
            f"probabilities with the scores' shape, {F.shape}, but got {given.shape}"
            + (". Classes go last here: use np.moveaxis(scores, 1, -1)" if classes_second else "")
        )
    if ignore_index is not None:
        raise ValueError("ignore_index needs labels, but the targets are shaped like the scores")
    check_probabilities(given.reshape(rows.shape), "target probabilities")
    return rows, given.reshape(rows.shape), shape


def as_binary_batch(scores: ArrayLike, targets: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    check_same_order(scores, targets)
    z, t = as_scores(scores), as_numbers(targets, "targets")
    if t.shape != z.shape:
        raise ValueError(f"targets have shape {t.shape}, but must match the scores', {z.shape}")
    if t.size and not 0 <= t.min() <= t.max() <= 1:
        outside = t[~((t >= 0) & (t <= 1))][0]
        raise ValueError(f"targets must lie from 0 to 1, but one is {outside}")
    at_least = np.promote_types(z.dtype, "f4")
    return z, t.astype(
        np.promote_types(t.dtype, at_least) if t.dtype.kind == "f" else at_least, copy=False
    )


def as_class_weights(values: ArrayLike, classes: int, name: str) -> np.ndarray:
    weights = as_numbers(values, name).astype(np.float64)
    if _axes(values):  # a pandas Series, whose index says which class each entry is for
        index = _axes(values)[0].tolist()
        if set(index) != set(range(len(index))):
            raise ValueError(
                f"{name} has the index {index[:10]}, but classes are numbered from 0. Put it in "
                f"the order of the scores' columns, as in {name}[model.classes].to_numpy()"
            )
        weights = weights[np.argsort(index)]
    if weights.shape != (classes,):
        raise ValueError(
            f"{name} must have one entry for each of {classes} classes, not {weights.shape}"
        )
    if not (usable := np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"{name} must be finite and at least 0, but holds {weights[~usable][0]}")
    return weights
