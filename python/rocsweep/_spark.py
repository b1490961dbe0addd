"""Spark as the host of the engine, which says from the driver what tasks to run.

A scan cuts each partition's rows into blocks, which Spark keeps. For each later pass, its shuffle
brings together the blocks of each span of keys. Only the tasks' receipts reach the driver.
"""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel, cloudpickle
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import StructField

from . import _errors, _node, _spark_task
from ._errors import RocsweepError
from ._node import ENGINE, Node, Packet
from ._spark_task import BLOCKS, DIGEST, NO_RANGE, Task, send_blocks, send_rows

EXECUTOR = ENGINE / "executor.cjs"
_TASKS_PER_CORE = 2
_USUAL_CORES = 100


def _arrow_field(field: StructField) -> pa.Field:
    try:
        return pa.field(field.name, to_arrow_type(field.dataType))
    except TypeError:
        # The engine refuses a map if it is chosen, and otherwise passes over it.
        return pa.field(field.name, pa.map_(pa.string(), pa.string()))


def schema_of(table: DataFrame) -> pa.Schema:
    return pa.schema([_arrow_field(field) for field in table.schema])


class Cluster:
    """Answers the requests of src/hosts/spark/cluster.ts. It must be closed."""

    def __init__(self, tables: dict[str, DataFrame]) -> None:
        for module in (_errors, _node, _spark_task):
            cloudpickle.register_pickle_by_value(sys.modules[module.__name__])
        self._tables = tables
        self._session = next(iter(tables.values())).sparkSession
        self._script = EXECUTOR.read_text(encoding="utf-8")
        self._outputs: dict[int, DataFrame] = {}
        self._persisted: set[int] = set()

    def answer(self, node: Node, request: dict[str, Any], order: bytes) -> None:
        if request["ask"] == "release":
            self._release(request["output"])
            return
        try:
            for packet in self._packets(request, order):
                node.send(*packet)
        except PythonException as cause:
            # What a task raised comes back as the last line of its traceback.
            _, found, message = str(cause).rpartition("RocsweepError: ")
            if not found:
                raise
            # The JVM's own trace may follow, after an empty line.
            message = message.partition("\n\n")[0].strip()
            raise RocsweepError(f"A task failed: {message}", "WORKER_FAILED") from cause
        node.send({})

    def close(self) -> None:
        for output in list(self._outputs):
            self._release(output)

    def _release(self, output: int) -> None:
        if output in self._persisted:
            self._persisted.remove(output)
            self._outputs[output].unpersist()
        self._outputs.pop(output, None)

    def _keep(self, output: int, blocks: DataFrame) -> bool:
        """False where persist() is refused, as on Databricks serverless. Spark then recomputes."""
        self._outputs[output] = blocks
        try:
            blocks.persist(StorageLevel.DISK_ONLY)
        except PySparkException:
            return False
        self._persisted.add(output)
        return True

    def _packets(self, request: dict[str, Any], order: bytes) -> Iterator[Packet]:
        if request["ask"] == "fetch":
            wanted = sql.col("id").between(request["first"], request["last"])
            for row in self._outputs[request["output"]].where(wanted).toLocalIterator(True):
                yield {"ids": [row.id], "ends": [len(row.body)]}, bytes(row.body)
            return
        is_scan = request["ask"] == "scan"
        task = Task(self._script, order, send_rows if is_scan else send_blocks)
        given = self._rows(request) if is_scan else self._shuffled(request)
        blocks = given.mapInArrow(task, BLOCKS)
        is_recomputed = request["keeps"] and not self._keep(request["output"], blocks)
        if is_recomputed and is_scan:
            # Passes refer to rows by their place, so each scan must repeat the first exactly.
            blocks = given.mapInArrow(replace(task, writes_digest=True), BLOCKS)
            rows = blocks.where(sql.col("id").isin(NO_RANGE, DIGEST)).collect()
            digests = {row.partition: bytes(row.body) for row in rows if row.id == DIGEST}
            checked = replace(task, digests=digests)
            self._outputs[request["output"]] = given.mapInArrow(checked, BLOCKS)
            receipts = [row for row in rows if row.id == NO_RANGE]
        else:
            receipts = blocks.where(sql.col("id") == NO_RANGE).collect()
        for row in sorted(receipts, key=lambda row: row.partition):
            yield {"partition": row.partition}, bytes(row.body)

    def _rows(self, request: dict[str, Any]) -> DataFrame:
        table = self._tables[request["table"]]
        # By position, since a name may be repeated or hold a full stop.
        numbered = table.toDF(*(f"c{at}" for at in range(len(table.columns))))
        rows = numbered.select(*(f"c{at}" for at in request["columns"]))
        if "fraction" not in request:
            return rows
        return rows.sample(float(request["fraction"]), seed=0).repartition(1)

    def _shuffled(self, request: dict[str, Any]) -> DataFrame:
        def routed(output: str, routes: list[list[int] | None]) -> DataFrame:
            spans = sql.get(sql.from_json(sql.lit(json.dumps(routes)), "array<array<int>>"), "id")
            return self._outputs[int(output)].select(
                sql.explode(spans).alias("span"), sql.lit(int(output)).alias("output"), "id", "body"
            )

        # A span may need no block, and must still be run.
        starts = self._session.range(request["spans"], numPartitions=1).select(
            sql.col("id").cast("int").alias("span"),
            sql.lit(NO_RANGE).alias("output"),
            sql.lit(NO_RANGE).alias("id"),
            sql.lit(b"").alias("body"),
        )
        tasks = min(request["spans"], max(request["tasks"], _TASKS_PER_CORE * self._cores))
        # A scan that Spark computes again must keep its partitions' numbers, which place the rows.
        # A union shifts them for all but its first part, so the others get a stage of their own.
        parts = [routed(*each) for each in request["routes"].items()]
        parts[1:] = [part.repartition(tasks, "span") for part in parts[1:]]
        whole = functools.reduce(lambda left, right: left.union(right), [*parts, starts])
        return whole.repartition(tasks, "span")

    @property
    def _cores(self) -> int:
        try:
            return int(self._session.sparkContext.defaultParallelism)
        except PySparkException:
            # Spark Connect has no context to ask.
            return _USUAL_CORES
