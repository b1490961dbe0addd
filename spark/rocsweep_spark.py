"""rocsweep's exact ROC and precision-recall report for a Spark DataFrame.

Spark moves the rows, and rocsweep's engine, run in Node, does all the computing:

1. The driver settles the positive class, and cuts the scores into ranges once, from a sample.
2. Each input partition is split into blocks of rows by range, and the blocks are shuffled.
3. Each range is counted, and then swept, given the counts above it and the class totals.
4. The driver joins the ranges' small results.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel, cloudpickle
from pyspark.ml.functions import vector_to_array
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import ArrayType, LongType, NumericType

__all__ = ["RocsweepError", "evaluate"]
__version__ = "0.1.0"

_ENGINE = Path(__file__).with_name("rocsweep_engine") / "engine.cjs"
_ROWS_PER_RANGE = 4_000_000
_MIN_RANGES = 4
_MAX_RANGES = 2000
_QUANTILES_PER_RANGE = 4
_SAMPLES_PER_RANGE = 1000
# Enough for any two classes, in all their spellings.
_MAX_SPELLINGS = 100
_BLOCKS = "range int, text string, body binary"
_LENGTHS = "<II"

# A header and a body, as src/spark/frames.ts describes them.
_Frame = tuple[dict[str, Any], bytes]


class RocsweepError(ValueError):
    """Bad input, or an engine that could not run. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class _Engine:
    """Travels to the executors inside each task, script and all, so they need only Node."""

    script: str
    job: dict[str, Any]

    def knowing(self, **more: Any) -> _Engine:
        return _Engine(self.script, self.job | more)

    def run(self, step: str, frames: Iterable[_Frame] = ()) -> Iterator[_Frame]:
        name = os.environ.get("ROCSWEEP_NODE", "node")
        node = shutil.which(name)
        if node is None:
            raise RocsweepError(
                f"Cannot find {name!r}. Install Node 20 or later on the driver and on every "
                "executor, and put it on the PATH or name it in ROCSWEEP_NODE."
            )
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
            script = Path(folder, "engine.cjs")
            script.write_text(self.script, encoding="utf-8")
            pipe = subprocess.PIPE
            with subprocess.Popen([node, script], stdin=pipe, stdout=pipe, stderr=errors) as child:
                try:
                    yield from _exchange(child, self.job | {"step": step}, frames)
                except BaseException:
                    child.kill()
                    raise
            if child.returncode != 0:
                errors.seek(0)
                message = errors.read().decode(errors="replace").strip()
                raise RocsweepError(message or f"Node ended with status {child.returncode}.")

    def ask(self, step: str, **more: Any) -> dict[str, Any]:
        [(answer, _)] = self.knowing(**more).run(step)
        return answer

    def map(
        self, step: str, rows: DataFrame, frames_of: Callable[[pa.RecordBatch], Iterable[_Frame]]
    ) -> DataFrame:
        def task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            schema = pa.schema({"range": pa.int32(), "text": pa.string(), "body": pa.binary()})
            frames = (frame for batch in batches for frame in frames_of(batch))
            for header, body in self.run(step, frames):
                yield pa.RecordBatch.from_pylist([header | {"body": body}], schema)

        return rows.mapInArrow(task, _BLOCKS)


def _exchange(
    child: subprocess.Popen[bytes], job: dict[str, Any], frames: Iterable[_Frame]
) -> Iterator[_Frame]:
    assert child.stdin and child.stdout
    # A child that stops early says why when it exits.
    with contextlib.suppress(BrokenPipeError), child.stdin:
        child.stdin.write(_packed(job, b""))
        for frame in frames:
            child.stdin.write(_packed(*frame))
    size = struct.calcsize(_LENGTHS)
    while len(start := child.stdout.read(size)) == size:
        header_length, body_length = struct.unpack(_LENGTHS, start)
        header, body = child.stdout.read(header_length), child.stdout.read(body_length)
        if len(header) + len(body) == header_length + body_length:
            yield json.loads(header), body


def _packed(header: dict[str, Any], body: bytes) -> bytes:
    text = json.dumps(header).encode()
    return struct.pack(_LENGTHS, len(text), len(body)) + text + body


def _frames_of_rows(batch: pa.RecordBatch) -> Iterator[_Frame]:
    # NumPy would turn a null into NaN or, in a column of bytes, into another type.
    if any(column.null_count for column in batch.columns):
        raise RocsweepError("A value went missing between two passes. Write the table out first.")
    yield {}, b"".join(column.to_numpy().tobytes() for column in batch.columns)


def _frames_of_blocks(batch: pa.RecordBatch) -> Iterator[_Frame]:
    for index in range(batch.num_rows):
        [block] = batch.slice(index, 1).to_pylist()
        yield {"range": block["range"], "text": block["text"]}, block["body"] or b""


def _column(df: DataFrame, name: str) -> Column:
    if name.lower() not in (column.lower() for column in df.columns):
        raise RocsweepError(f"There is no column {name!r}. The columns are {df.columns}.")
    return sql.col("`" + name.replace("`", "``") + "`")


def _numbers(df: DataFrame, name: str) -> Column:
    """The column as doubles, with null for a value that cannot be one exactly."""
    indexed = None if name in df.columns else re.fullmatch(r"(.+)\[(\d+)\]", name)
    column = _column(df, indexed[1] if indexed else name)
    kind = df.select(column).schema[0].dataType
    if isinstance(kind, VectorUDT | ArrayType):
        if isinstance(kind, VectorUDT):
            column = sql.when(column.isNotNull(), vector_to_array(column))
        # Without an index, it must be a two-class model's probabilities.
        element = sql.get(column, int(indexed[2]) if indexed else 1)
        column = element if indexed else sql.when(sql.size(column) == 2, element)
        kind = df.select(column).schema[0].dataType
    elif indexed:
        raise RocsweepError(f"Column {indexed[1]!r} is not a vector. Leave out the index.")
    if not isinstance(kind, NumericType):
        raise RocsweepError(f"Column {name!r} is {kind.simpleString()}. Cast it to double.")
    if isinstance(kind, LongType):
        column = sql.when(column.between(-(2**53), 2**53), column)
    return column.cast("double")


def _survey(rows: DataFrame, names: dict[str, str | None]) -> list[Any]:
    """One row for each spelling of a label, with its count. Refuses values that are not usable."""
    score, weight = sql.col("score"), sql.col("weight")
    usable = {"label": sql.col("label").isNotNull(), "score": score.isNotNull() & ~sql.isnan(score)}
    if names["weight"] is not None:
        usable["weight"] = (weight >= 0) & (weight < math.inf)
    counts = [sql.count(sql.when(test, 1)).alias(f"good_{role}") for role, test in usable.items()]
    found = (
        rows.groupBy("label")
        .agg(sql.count("*").alias("rows"), *counts)
        .withColumn("spelling", sql.col("label").cast("string"))
        .orderBy(sql.desc("rows"), "spelling")
        .head(_MAX_SPELLINGS)
    )
    if not found:
        raise RocsweepError("The DataFrame is empty, so there is nothing to evaluate.")
    problems = {
        "label": "is null",
        "score": "is null, NaN, an integer past 2^53 or a vector without that element",
        "weight": "is null, NaN, negative or infinite",
    }
    for role in usable:
        if bad := sum(each["rows"] - each[f"good_{role}"] for each in found):
            raise RocsweepError(
                f"Column {names[role]!r} {problems[role]} in {bad:,} of the rows. "
                "Filter them out, or give them a value."
            )
    return found


def _cut(engine: _Engine, rows: DataFrame, count: int) -> tuple[_Engine, int]:
    ranges = min(_MAX_RANGES, max(_MIN_RANGES, count // _ROWS_PER_RANGE))
    sample = rows.sample(min(1.0, ranges * _SAMPLES_PER_RANGE / count), seed=0)
    steps = ranges * _QUANTILES_PER_RANGE
    quantiles = sample.approxQuantile("score", [step / steps for step in range(steps)], 0.1 / steps)
    answer = engine.ask("cut", quantiles=[json.dumps(each) for each in quantiles], ranges=ranges)
    return engine.knowing(**answer), ranges


def _by_range(results: DataFrame) -> dict[int, str]:
    return {row["range"]: row["text"] for row in results.collect()}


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
    if not _ENGINE.exists():
        raise RocsweepError(f"{_ENGINE} is missing. Run `npm ci` in the checkout to build it.")
    # Tasks then carry this module's code, so executors need not have it installed.
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    names = {"label": label, "score": score, "weight": weight}
    limit = None if threshold is None else json.dumps(float(threshold))
    job = {"version": __version__, "columns": names, "threshold": limit}
    engine = _Engine(_ENGINE.read_text(encoding="utf-8"), job)

    numbers = {role: name for role, name in names.items() if role != "label" and name is not None}
    columns = [_numbers(df, name).alias(role) for role, name in numbers.items()]
    rows = df.select(_column(df, label).alias("label"), *columns)
    labels = _survey(rows, names)
    known = engine.ask(
        "classify",
        labels=[each["spelling"] for each in labels],
        positive=None if positive is None else str(positive),
    )
    positives = [each["label"] for each, side in zip(labels, known["classes"], strict=True) if side]
    engine, ranges = _cut(engine, rows, sum(each["rows"] for each in labels))

    classed = rows.select(*numbers, sql.col("label").isin(positives).cast("byte").alias("class"))
    blocks = engine.map("split", classed, _frames_of_rows).repartition(ranges, "range")
    blocks = blocks.sortWithinPartitions("range").persist(StorageLevel.DISK_ONLY)
    try:
        tallies = blocks.where("text is not null")
        counts = _by_range(engine.map("count", tallies, _frames_of_blocks))
        sweeper = engine.knowing(assignments=engine.ask("assign", tallies=counts))
        parts = _by_range(sweeper.map("sweep", blocks.where("text is null"), _frames_of_blocks))
    finally:
        blocks.unpersist()
    return engine.ask("report", tallies=counts, parts=parts, positiveLabel=known["positiveLabel"])
