"""Checks the arguments of `metrics`, as scikit-learn does, and hands the arrays to the engine."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engines import answers, ask, engine
from ._errors import RocsweepError

Array = NDArray[Any]

# A packet's length has 32 bits.
_MAX_ROWS = 250_000_000


def refusal(name: str, problem: str) -> RocsweepError:
    return RocsweepError(f"{name} {problem}", options=[name])


def _array_of(name: str, values: ArrayLike) -> Array:
    array = np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim not in (1, 2):
        raise refusal(name, f"must be an array of one or two dimensions, but has {array.ndim}.")
    if not 0 < len(array) <= _MAX_ROWS:
        raise refusal(name, f"must have from 1 to {_MAX_ROWS:,} rows, but has {len(array):,}.")
    return array


def numbers_of(name: str, values: ArrayLike, rows: int) -> Array:
    array = _array_of(name, values)
    if len(array) != rows:
        raise refusal(name, f"has {len(array):,} rows, but y_true has {rows:,}.")
    if array.dtype.kind not in "biufO":
        raise refusal(name, f"must hold real numbers, but its type is {array.dtype}.")
    if array.dtype.kind in "iu" and max(int(array.max()), -int(array.min())) > 2**53:
        raise refusal(name, "holds integers that a float would round. Subtract an offset.")
    try:
        array = array if array.dtype == np.float32 else array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise refusal(name, f"must hold real numbers: {error}") from None
    # A sum is the quicker test, but finite numbers can overflow it.
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(array.sum()) and not np.isfinite(array).all():
            raise refusal(name, "holds NaN or an infinity. Leave those rows out.")
    return array


def weights_of(values: ArrayLike | None, rows: int) -> Array | None:
    if values is None:
        return None
    weights = numbers_of("sample_weight", values, rows).astype(np.float64, copy=False)
    if weights.ndim > 1 or weights.min() < 0 or not weights.any():
        raise refusal("sample_weight", "must have one number a row: none negative, and not all 0.")
    return weights


def labels_of(y_true: ArrayLike) -> tuple[Array, Array]:
    """The labels, and the different ones in ascending order."""
    labels = _array_of("y_true", y_true)
    if labels.dtype.kind in "biuf":
        low, high = labels.min(), labels.max()
        is_whole = labels.dtype.kind != "f"
        # Most labels have two classes, which can be found without a sort.
        is_binary = (is_whole and int(high) - int(low) < 2) or (
            (labels == low) | (labels == high)
        ).all()
        classes = np.unique([low, high] if is_binary else labels)
        if not is_whole and not (np.isfinite(classes).all() and (classes % 1 == 0).all()):
            raise refusal("y_true", "holds fractions, NaN or an infinity. It must hold classes.")
        return labels, classes
    try:
        classes = np.array(sorted(set(labels.ravel().tolist())), labels.dtype)
        if (classes == classes).all():
            return labels, classes
    except TypeError:
        pass
    raise refusal("y_true", "holds missing values, or values of several types.")


def compute(
    name: str, is_positive: Array, scores: Array, weights: Array | None, **options: Any
) -> list[Array]:
    """Calls a function of src/hosts/python/arrays.ts, and returns its columns."""
    if scores.ndim > 1:
        raise refusal(
            "y_score",
            f"must have one dimension here, but has shape {scores.shape}. "
            "For two classes, give the positive one's column, as in proba[:, 1].",
        )
    request = {
        "name": name,
        "rows": len(scores),
        "isFloat32": bool(scores.dtype == np.float32),
        "hasWeights": weights is not None,
    }
    columns = [each for each in (weights, scores, is_positive) if each is not None]
    with engine() as node:
        ask(
            node,
            {"arrays": request | options},
            *(np.ascontiguousarray(each).view(np.uint8).data for each in columns),
        )
        return [np.frombuffer(body, np.float64).copy() for _, body in answers(node)]
