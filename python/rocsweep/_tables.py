"""A report's lists, as flat tables. A nested key is a column such as `rocAucInterval.lower`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ._arguments import invalid

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]
Groups = Callable[[], Iterable[Record]]
Rows = Callable[[Record, Groups], Iterable[Record]]

_CHUNK_ROWS = 20_000
# Their keys are columns under their own names: `recall`, not `operatingPoint.recall`.
_UNPREFIXED = ("operatingPoint", "multiclass")
# Other lists are tables of their own.
_LISTS_OF_NAMES = ("columns", "keys")
# Where None stands for no name, and not for an undefined figure.
_NAMES = ("group", "level", "score", "class")


def _flat(record: Record, into: Record, prefix: str = "") -> Record:
    for key, value in record.items():
        kind = type(value)
        if kind is dict:
            _flat(value, into, prefix if key in _UNPREFIXED else f"{prefix}{key}.")
        elif kind is not list:
            into[prefix + key] = value
        elif key in _LISTS_OF_NAMES:
            into[prefix + key] = tuple(value)
    return into


def _at(record: Record, *path: str) -> Any:
    found: Any = record
    for key in path:
        found = found.get(key) or {}
    return found


def _listed(*path: str) -> Rows:
    return lambda report, _: _at(report, *path)


def _within(outer: str, name: str, *path: str) -> Rows:
    """A list that each model, or each feature, has."""
    return lambda report, _: (
        {name: each[name]} | row for each in _at(report, outer) for row in _at(each, *path)
    )


def _models(report: Record, _: Groups) -> Iterable[Record]:
    return [report["multiclass"]] if "multiclass" in report else report["models"]


def _groups(_: Record, groups: Groups) -> Iterator[Record]:
    for group in groups():
        for model in group.get("models") or [{}]:
            yield group | model


def _group_classes(_: Record, groups: Groups) -> Iterator[Record]:
    for group in groups():
        if "multiclass" not in group:
            return
        for row in group["multiclass"]["perClass"]:
            yield {"group": group["group"], "by": group["by"]} | row


def _curves(report: Record, _: Groups) -> Iterator[Record]:
    for model in report["models"]:
        curves = _at(model, "curves")
        names = ["threshold" if key == "thresholds" else key for key in curves]
        for point in zip(*curves.values(), strict=True):
            yield {"score": model["score"]} | dict(zip(names, point, strict=True))


def _confusion(report: Record, _: Groups) -> Iterator[Record]:
    classes = _at(report, "multiclass", "classes")
    for actual, counts in zip(classes, _at(report, "multiclass", "confusion"), strict=False):
        for predicted, count in zip(classes, counts, strict=True):
            yield {"class": actual, "predicted": predicted, "count": count}


def _averages(report: Record, _: Groups) -> Iterator[Record]:
    figures = _at(report, "multiclass") or _at(report, "multilabel")
    return (
        {"average": key} | figures[key] for key in ("macro", "weighted", "micro") if key in figures
    )


_TABLES: dict[str, Rows] = {
    "models": _models,
    "groups": _groups,
    "comparisons": _listed("comparisons"),
    "deciles": _within("models", "score", "deciles"),
    "calibration": _within("models", "score", "calibration", "reliability"),
    "netBenefit": _within("models", "score", "netBenefit"),
    "queries": _within("models", "score", "queries", "at"),
    "curves": _curves,
    "perClass": _listed("multiclass", "perClass"),
    "groupClasses": _group_classes,
    "confusion": _confusion,
    "perLabel": _listed("multilabel", "perLabel"),
    "averages": _averages,
    "features": _listed("features"),
    "levels": _within("features", "column", "commonest"),
    "featureFindings": _listed("featureFindings"),
    "correlations": _listed("correlations"),
    "missingPatterns": _listed("missingPatterns"),
    "missing": _listed("missing"),
    "gates": _listed("gates"),
}


def _loosely(name: str) -> str:
    return str(name).replace("_", "").replace("-", "").lower()


def table_names(report: Record, groups: Groups) -> list[str]:
    """A list that was asked for and is empty is a table too."""
    return [
        name
        for name, rows in _TABLES.items()
        if any(True for _ in rows(report, groups)) or (name != "models" and name in report)
    ]


def table_of(name: str, report: Record, groups: Groups) -> pd.DataFrame:
    import pandas as pd

    names = table_names(report, groups)
    found = next((each for each in names if _loosely(each) == _loosely(name)), None)
    if found is None:
        raise invalid(f"This report has no table {name!r}. It has {', '.join(names)}.")
    rows = (_flat(row, {}) for row in _TABLES[found](report, groups))
    chunks = []
    while chunk := list(itertools.islice(rows, _CHUNK_ROWS)):
        frame = pd.DataFrame(chunk)
        undefined = [key for key in frame if key not in _NAMES and frame[key].isna().all()]
        chunks.append(frame.astype(dict.fromkeys(undefined, float)))
    return pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame()
