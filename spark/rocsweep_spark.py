"""One model's report for a Spark DataFrame, as a dict. `rocsweep.evaluate` takes every option.

rocsweep_engine is a copy of the rocsweep package, which `npm ci` puts beside this module.
"""

from __future__ import annotations

import json
import warnings
from typing import Any

from pyspark.ml.functions import vector_to_array
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import ArrayType

try:
    import rocsweep_engine
    from rocsweep_engine import RocsweepError
except ImportError as cause:
    raise ImportError("rocsweep_engine is missing. Run `npm ci` to build it.") from cause

__all__ = ["RocsweepError", "evaluate"]
__version__ = "0.1.0"


def _with_positive_probability(df: DataFrame, name: str) -> DataFrame:
    """Takes a column of vectors for a two-class model's probabilities, and keeps the second."""
    kinds = [field.dataType for field in df.schema if field.name.lower() == name.lower()]
    if len(kinds) != 1 or not isinstance(kinds[0], VectorUDT | ArrayType):
        return df
    column = sql.col("`" + name.replace("`", "``") + "`")
    if isinstance(kinds[0], VectorUDT):
        column = sql.when(column.isNotNull(), vector_to_array(column))
    return df.withColumn(name, sql.when(sql.size(column) == 2, sql.get(column, 1)))


def evaluate(
    df: DataFrame,
    label: str = "label",
    score: str = "score",
    weight: str | None = None,
    positive: str | float | bool | None = None,
    threshold: float | None = None,
) -> dict[str, Any]:
    """The report that `rocsweep --json --plot-points` prints for the same rows.

    `score` is a numeric column, a two-class probability vector, or `name[i]` for an element of
    any vector or array. `positive` is needed unless the labels are 0/1, -1/1, false/true or no/yes.
    """
    with warnings.catch_warnings():
        # The report has them.
        warnings.simplefilter("ignore", rocsweep_engine.RocsweepWarning)
        report = rocsweep_engine.evaluate(
            _with_positive_probability(df, score),
            label=label,
            score=score,
            weight=weight,
            positive=None if positive is None else str(positive),
            threshold=None if threshold is None else float(threshold),
            plot_points=True,
        )
    return dict(json.loads(report.to_json()))
