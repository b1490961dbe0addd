"""scikit-learn's five ranking functions, with their arguments, results and conventions.

The engine computes each area and curve. This module only says which rows are positive, and takes
the means that `average` asks for. Bad input raises RocsweepError, which is a ValueError.
"""

from __future__ import annotations

import itertools
import math
import numbers
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._columns import Array, compute, labels_of, numbers_of, refusal, weights_of
from ._errors import RocsweepWarning

__all__ = [
    "average_precision_score",
    "det_curve",
    "precision_recall_curve",
    "roc_auc_score",
    "roc_curve",
]

_Area = Callable[[Array, Array, Array | None], float]
_AVERAGES = ("micro", "macro", "samples", "weighted", None)


def _warn(message: str) -> None:
    """In scikit-learn's category where that is in use, so that the user's filters still work."""
    exceptions = sys.modules.get("sklearn.exceptions")
    warnings.warn(
        message, getattr(exceptions, "UndefinedMetricWarning", RocsweepWarning), stacklevel=3
    )


def _check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise refusal(name, f"must be one of {', '.join(map(repr, choices))} here, not {value!r}.")


def _inputs(
    y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Array, Array, Array, Array | None]:
    labels, classes = labels_of(y_true)
    rows = len(labels)
    return labels, classes, numbers_of("y_score", y_score, rows), weights_of(sample_weight, rows)


def _indicators(labels: Array, classes: Array) -> Array:
    """A column for each class, or for each label of a row."""
    if labels.ndim == 1:
        return np.equal(labels[:, None], classes)
    if not set(classes.tolist()) <= {0, 1}:
        raise refusal("y_true", "has several columns, so it must hold only 0 and 1.")
    return np.equal(labels, 1)


def _averaged(
    area: _Area, truths: Array, scores: Array, weights: Array | None, average: str | None
) -> Any:
    if scores.shape != truths.shape:
        raise refusal(
            "y_score",
            f"needs a column for each of the {truths.shape[1]} classes or labels, "
            f"but has shape {scores.shape}.",
        )
    if average == "micro":
        repeated = None if weights is None else weights.repeat(truths.shape[1])
        return area(truths.ravel(), scores.ravel(), repeated)
    shares = None
    if average == "samples":
        truths, scores, shares, weights = truths.T, scores.T, weights, None
    elif average == "weighted":
        shares = truths.sum(axis=0) if weights is None else weights @ truths
        if not shares.any():
            return 0.0
    areas = np.array([area(*columns, weights) for columns in zip(truths.T, scores.T, strict=True)])
    if average is None:
        return areas
    # An undefined area that has no weight does not spoil the mean.
    return float(
        np.average(areas if shares is None else np.where(shares, areas, 0), weights=shares)
    )


def _roc_auc(
    is_positive: Array, scores: Array, weights: Array | None, max_fpr: float | None = None
) -> float:
    area = float(compute("rocAuc", is_positive, scores, weights, maxFpr=max_fpr)[0][0])
    if math.isnan(area):
        _warn("Only one class is present in y_true. ROC AUC score is not defined in that case.")
    return area


def _one_versus_one(truths: Array, scores: Array, average: str | None) -> float:
    pairs = list(itertools.combinations(np.flatnonzero(truths.any(axis=0)), 2))
    rows = [truths[:, first] | truths[:, second] for first, second in pairs]
    areas = [
        np.mean([_roc_auc(truths[kept, each], scores[kept, each], None) for each in pair])
        for pair, kept in zip(pairs, rows, strict=True)
    ]
    shares = [kept.sum() for kept in rows] if average == "weighted" else None
    return float(np.average(areas, weights=shares)) if pairs else math.nan


def _classes_named(labels: ArrayLike | None, found: Array) -> Array:
    if labels is None:
        return found
    named = np.asarray(labels)
    if not np.array_equal(np.unique(named), named) or not np.isin(found, named).all():
        raise refusal("labels", "must list every class of y_true once, in ascending order.")
    return named


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike | None = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ArrayLike | None = None,
) -> Any:
    """The area under the ROC curve. Of two classes, the greater is the positive one."""
    _check_choice("average", average, _AVERAGES)
    _check_choice("multi_class", multi_class, ("raise", "ovr", "ovo"))
    if max_fpr is not None and not (isinstance(max_fpr, numbers.Real) and 0 < float(max_fpr) <= 1):
        raise refusal("max_fpr", f"must be above 0 and at most 1, not {max_fpr!r}.")
    truths, classes, scores, weights = _inputs(y_true, y_score, sample_weight)

    def area(is_positive: Array, scores: Array, weights: Array | None) -> float:
        return _roc_auc(is_positive, scores, weights, max_fpr and float(max_fpr))

    if truths.ndim > 1:
        return _averaged(area, _indicators(truths, classes), scores, weights, average)
    if len(classes) <= 2 and (scores.ndim == 1 or scores.shape[1] <= 2):
        return area(truths == classes[-1], scores, weights)

    _check_choice("multi_class", multi_class, ("ovr", "ovo"))
    _check_choice("max_fpr", max_fpr, (None, 1))
    truths = _indicators(truths, _classes_named(labels, classes))
    if scores.shape != truths.shape or not np.allclose(1, scores.sum(axis=1)):
        raise refusal(
            "y_score",
            f"needs a column for each of the {truths.shape[1]} classes, "
            "and each row must add up to 1.",
        )
    if multi_class == "ovr":
        _check_choice("average", average, ("micro", "macro", "weighted", None))
        return _averaged(area, truths, scores, weights, average)
    _check_choice("average", average, ("macro", "weighted"))
    if weights is not None:
        raise refusal("sample_weight", "cannot go with multi_class='ovo'.")
    return _one_versus_one(truths, scores, average)


def _average_precision(is_positive: Array, scores: Array, weights: Array | None) -> float:
    area = float(compute("averagePrecision", is_positive, scores, weights)[0][0])
    if not math.isnan(area):
        return area
    if is_positive.any() if weights is None else weights[is_positive].any():
        return 1.0
    _warn("No positive class found in y_true, so average precision is 0.")
    return 0.0


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: Any = 1,
    sample_weight: ArrayLike | None = None,
) -> Any:
    """The mean of the precision at each positive, with no interpolation."""
    _check_choice("average", average, _AVERAGES)
    truths, classes, scores, weights = _inputs(y_true, y_score, sample_weight)
    if truths.ndim > 1 or len(classes) > 2:
        _check_choice("pos_label", pos_label, (1,))
        return _averaged(_average_precision, _indicators(truths, classes), scores, weights, average)
    if len(classes) == 2:
        _check_choice("pos_label", pos_label, classes.tolist())
    return _average_precision(truths == pos_label, scores, weights)


def _curve(
    name: str,
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any,
    sample_weight: ArrayLike | None,
    drops: bool,
) -> list[Array]:
    truths, classes, scores, weights = _inputs(y_true, y_score, sample_weight)
    if truths.ndim > 1 or (len(classes) > 2 and (pos_label is None or name == "detCurve")):
        raise refusal("y_true", "must hold two classes. Draw a curve for each against the rest.")
    found = set(classes.tolist())
    if pos_label is None and not (found <= {0, 1} or found <= {-1, 1}):
        raise refusal("pos_label", f"must say which of {classes.tolist()} is the positive class.")
    if name == "detCurve" and len(classes) < 2:
        raise refusal("y_true", "has only one class, so there is no DET curve.")
    is_positive = truths == (1 if pos_label is None else pos_label)
    return compute(name, is_positive, scores, weights, dropsIntermediate=bool(drops))


def _warn_of_undefined(of_negatives: Array, of_positives: Array) -> None:
    for rates, kind in (of_negatives, "negative"), (of_positives, "positive"):
        if np.isnan(rates).any():
            _warn(f"No {kind} samples in y_true, so their rate is undefined.")


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = True,
) -> tuple[Array, Array, Array]:
    """The false and true positive rates, and their thresholds, which descend from infinity."""
    fpr, tpr, thresholds = _curve(
        "rocCurve", y_true, y_score, pos_label, sample_weight, drop_intermediate
    )
    _warn_of_undefined(fpr, tpr)
    return fpr, tpr, thresholds


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """Precision and recall, which end at 1 and 0, and the ascending thresholds of the others."""
    precision, recall, thresholds = _curve(
        "prCurve", y_true, y_score, pos_label, sample_weight, drop_intermediate
    )
    if math.isnan(recall[0]):
        _warn("No positive class found in y_true, recall is set to one for all thresholds.")
        recall[:-1], recall[-1] = 1, 0
    return precision, recall, thresholds


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """The false positive and false negative rates, and their ascending thresholds."""
    fpr, fnr, thresholds = _curve(
        "detCurve", y_true, y_score, pos_label, sample_weight, drop_intermediate
    )
    _warn_of_undefined(fpr, fnr)
    return fpr, fnr, thresholds
