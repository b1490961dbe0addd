"""Sorts the tables of a call into files, frames in this process, and Spark's DataFrames."""

from __future__ import annotations

import os
from typing import Any

from ._arguments import invalid, paths_of
from ._frames import frame_of, is_a, is_column, table_of_labels

SECOND_TABLES = ("labels", "train", "reference", "choose_on")


def _is_pandas_on_spark(source: object) -> bool:
    return is_a(source, "pyspark.pandas", "DataFrame", "Series")


def is_spark(source: object) -> bool:
    kinds = type(source).__mro__
    return _is_pandas_on_spark(source) or any(
        kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.sql") for kind in kinds
    )


def unwrapped(source: Any) -> Any:
    """The Spark DataFrame behind pandas-on-Spark's, with the named levels of its index last."""
    if not _is_pandas_on_spark(source):
        return source
    from ._pandas import name_of

    frame = source.to_frame() if source.ndim == 1 else source
    keys = frame.index.names
    names = [name_of(key) for key in frame.columns]
    # By position, since a name may be repeated or hold a full stop.
    chosen = [f"c{len(keys) + at}" for at in range(len(names))]
    for level, key in enumerate(keys):
        if key is not None and name_of(key) not in names:
            names.append(name_of(key))
            chosen.append(f"c{level}")
    table = frame.to_spark([f"__level_{level}__" for level in range(len(keys))])
    return table.toDF(*(f"c{at}" for at in range(len(table.columns)))).select(chosen).toDF(*names)


def files_of(name: str, source: object) -> list[str] | None:
    paths = paths_of(source)
    # A list of words, none of which is a file, holds the labels themselves.
    is_list = isinstance(source, list | tuple) and all(isinstance(each, str) for each in source)
    if paths and name == "labels" and is_list and not any(map(os.path.exists, set(paths))):
        return None
    return paths


def local_tables(sources: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    for name, source in sources.items():
        if is_spark(source):
            method = "to_pandas" if _is_pandas_on_spark(source) else "toPandas"
            raise invalid(
                f"{name} is on Spark, but data is not. Make data a Spark DataFrame, or bring "
                f"{name} here with {method}().",
                name,
            )
    data, labels = sources.get("data"), sources.get("labels")
    is_indexed = is_a(data, "pandas", "DataFrame") and is_a(labels, "pandas", "DataFrame", "Series")
    if is_indexed and "on" not in options:
        from ._pandas import check_aligned

        check_aligned(sources["data"].index, sources["labels"].index)
    if is_column(labels):
        sources = sources | {"labels": table_of_labels(labels, str(options.get("label", "label")))}
    return {name: frame_of(name, source) for name, source in sources.items()}


def on_spark(session: Any, name: str, source: Any) -> Any:
    if is_spark(source):
        return source
    if name == "labels":
        raise invalid("labels= is not for a Spark DataFrame. Join the labels in Spark first.", name)
    if paths_of(source):
        raise invalid(
            f"{name} cannot be a path when data is a Spark DataFrame. Read it with spark.read, and "
            "give the DataFrame.",
            name,
        )
    from ._to_spark import spark_frame_of

    return spark_frame_of(session, frame_of(name, source))
