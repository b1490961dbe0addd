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
ESTIMATES = "estimates"
# Sections whose keys become columns without a prefix: `recall`, not `operatingPoint.recall`.
_UNPREFIXED = ("operatingPoint", "multiclass", "multilabel")
# Other lists are tables of their own.
_LISTS_OF_NAMES = ("columns", "keys", "reasons", "where")
# Where None stands for no name, and not for an undefined figure.
_NAMES = [
    "group",
    "by",
    "level",
    "score",
    "class",
    "label",
    "standing",
    "reasons",
    "where",
    "element",
    "cause",
    "a",
    "b",
    "model",
    "versus",
]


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
    """A list that each feature has."""
    return lambda report, _: (
        {name: each[name]} | row for each in _at(report, outer) for row in _at(each, *path)
    )


def _models(report: Record, _: Groups) -> Iterable[Record]:
    task = report.get("multiclass") or report.get("multilabel")
    return [task] if task else report["models"]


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


def _problems(report: Record) -> Iterable[Record]:
    """The models, or the classes or labels, each of which has a model's keys."""
    task = _at(report, "multiclass") or _at(report, "multilabel")
    problems: Iterable[Record] = task.get("perClass") or task.get("perLabel") or report["models"]
    return problems


def _of_models(*path: str) -> Rows:
    return lambda report, _: (
        {"score": each.get("class", each.get("label", each.get("score")))} | row
        for each in _problems(report)
        for row in _at(each, *path)
    )


def _mistakes(report: Record, groups: Groups) -> Iterator[Record]:
    for kind, key in ("false alarm", "falseAlarms"), ("miss", "misses"):
        for each in _problems(report):
            name = each.get("class", each.get("label", each.get("score")))
            yield from ({"model": name, "kind": kind} | row for row in _at(each, "mistakes", key))


_TABLES: dict[str, Rows] = {
    "models": _models,
    "groups": _groups,
    "comparisons": _listed("comparisons"),
    "deciles": _of_models("deciles"),
    "calibration": _of_models("calibration", "reliability"),
    "netBenefit": _of_models("netBenefit"),
    "queries": _of_models("queries", "at"),
    "weakSpots": _of_models("weakSpots"),
    "mistakes": _mistakes,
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


_RANKING = "rocAuc averagePrecision gini ks"
_DECISION = "threshold tp fp tn fn precision recall fpr f1 flagRate"
_OF_CLASSES = "accuracy mcc kappa macro.f1 rocAucOvr rocAucOvo logLoss"
_OF_LABELS = "macro.rocAuc macro.averagePrecision macro.f1 micro.rocAuc"
# Each comes with an option, which puts its key in the report even where the data leave it null.
_ASKED_FOR = {
    "rocAucInterval": "rocAucInterval.lower rocAucInterval.upper",
    "partialAuc": "partialAuc.standardized",
    "calibration": "calibration.logLoss calibration.brier calibration.observedOverExpected",
    "expectedLoss": "expectedLoss.cost",
    "training": "training.rocAuc training.verdict",
    "drift": "drift.psi",
}
_QUANTILES = " ".join(
    f"quantiles.{key}" for key in ["min", "p1", "p5", "p25", "median", "p75", "p95", "p99", "max"]
)
# The columns that a table has whatever its rows hold.
_ALWAYS = {
    "calibration": "score lower upper weight meanProbability observedRate",
    "netBenefit": "score threshold netBenefit treatAll",
    "mistakes": "model kind row score",
    "features": "column kind missing distinct mean standardDeviation outliers levels rare.levels "
    f"rare.rows words.rows rocAuc {_QUANTILES}",
    "levels": "column level rows",
    "featureFindings": "kind serious columns problem remedy",
    "correlations": "a b r",
    "missingPatterns": "columns rows",
    "gates": "metric score element by group a b min max baseline value passed skipped cause",
}


def _usual(name: str, report: Record) -> str | None:
    """The columns of a table of models, which depend on the options alone."""
    first: Record = next(iter(_problems(report)), {})
    asked = {key: each for key, each in _ASKED_FOR.items() if key in first}
    ranking = _RANKING if "rocAuc" in first else ""
    decision = _DECISION if "operatingPoint" in first else "flagRate" * ("flagRate" in first)
    if "multiclass" in report:
        decision = "precision recall f1"
    in_groups = " ".join(each for key, each in asked.items() if key != "training")
    of_group = f"{ranking} {decision} {'cost' * ('costs' in report)} {in_groups}"
    of_model = f"{of_group} {asked.get('training', '')}"
    of_task = _OF_CLASSES if "multiclass" in report else _OF_LABELS * ("multilabel" in report)
    sizes = "rows positives" + " unlabelled" * ("unlabelled" in report)
    of_segment = f"rows {of_task}" if of_task else f"{sizes} score standing reasons {of_group}"
    return {
        "models": of_task or f"score {of_model}",
        "groups": f"by group {of_segment}",
        "perClass": f"class support {of_model}",
        "perLabel": f"label support {of_model}",
        "groupClasses": f"by group class support standing reasons {of_group}",
        "weakSpots": f"score where reasons rows positives expectedPositives {of_group}",
    }.get(name)


def _loosely(name: str) -> str:
    return str(name).replace("_", "").replace("-", "").lower()


def table_names(report: Record, groups: Groups) -> list[str]:
    """A list that was asked for and is empty is a table too."""
    asked = {*report, *next(iter(_problems(report)), {})} - {"models"}
    if "features" in asked:
        asked.add("levels")
    names = [
        name
        for name, rows in _TABLES.items()
        if name in asked or any(True for _ in rows(report, groups))
    ]
    return [*names, ESTIMATES]


def _typed(frame: pd.DataFrame) -> pd.DataFrame:
    empty = [key for key in frame if frame[key].isna().all()]
    return frame.astype({key: object if key in _NAMES else float for key in empty})


def table_of(name: str, report: Record, groups: Groups, full: bool) -> pd.DataFrame:
    import pandas as pd

    names = table_names(report, groups)
    found = next((each for each in names[:-1] if _loosely(each) == _loosely(name)), None)
    if found is None:
        raise invalid(f"This report has no table {name!r}. It has {', '.join(names)}.")
    usual = _usual(found, report)
    columns = (usual or _ALWAYS.get(found, "")).split()
    rows = (_flat(row, {}) for row in _TABLES[found](report, groups))
    chunks = []
    while chunk := list(itertools.islice(rows, _CHUNK_ROWS)):
        chunks.append(_typed(pd.DataFrame(chunk, columns=columns if usual and not full else None)))
    table = pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame()
    return _typed(table.reindex(columns=list(dict.fromkeys([*columns, *table.columns]))))


def estimates_of(pieces: list[list[Record]]) -> pd.DataFrame:
    import pandas as pd

    figures = ["value", "lower", "upper", "p"]
    columns = ["metric", "model", "class", "by", "group", "versus", *figures]
    table = pd.DataFrame(list(itertools.chain.from_iterable(pieces)), columns=columns)
    return _typed(table).astype(dict.fromkeys(figures, float))
