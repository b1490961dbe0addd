"""What is particular to a cluster: failures, errors from tasks, and what is left behind."""

import json
import random

import pytest
import rocsweep
from pyspark.errors import AnalysisException
from pyspark.sql import functions as sql
from rocsweep import _spark
from spark_support import assert_same

pytestmark = pytest.mark.filterwarnings("ignore::rocsweep.RocsweepWarning")


def rows(spark):
    label = (sql.col("id") % 4 == 0).cast("int").alias("label")
    score = ((sql.col("id") * 37 % 101) / 101).alias("score")
    return spark.range(3000, numPartitions=3).select(label, score, (sql.col("id") % 3).alias("g"))


def use_faulty_engine(monkeypatch, tmp_path, failures):
    """The real engine, but that a scan, and a pass, each fail after writing their results."""
    fault = f"""
      const fs = require('node:fs'), v8 = require('node:v8'), {{ deserialize }} = v8
      v8.deserialize = (bytes) => {{
        const order = deserialize(bytes)
        process.on('beforeExit', () => {{
          for (let turn = 0; turn < {failures}; turn++) {{
            const name = (order.pass ?? 'scan') + turn
            try {{ fs.mkdirSync({json.dumps(str(tmp_path))} + '/' + name) }} catch {{ continue }}
            fs.writeSync(2, 'out of cheese')
            process.exit(1)
          }}
        }})
        return order
      }};
    """
    (tmp_path / "faulty.cjs").write_text(f"{{{fault}}}" + _spark.EXECUTOR.read_text())
    monkeypatch.setattr(_spark, "EXECUTOR", tmp_path / "faulty.cjs")


def test_tasks_run_in_several_processes(spark):
    rows(spark).count()
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3


def test_a_task_that_fails_once_is_retried(spark, tmp_path, monkeypatch):
    expected = rocsweep.evaluate(rows(spark).toPandas(), by="g")
    use_faulty_engine(monkeypatch, tmp_path, 1)
    found = rocsweep.evaluate(rows(spark), by="g")
    assert found["groups"] == expected["groups"]
    assert found["models"][0]["rocAuc"] == expected["models"][0]["rocAuc"]
    assert {"scan0", "sweep0", "tallying0"} <= {path.name for path in tmp_path.iterdir()}


def test_a_task_that_keeps_failing_fails_the_job(spark, tmp_path, monkeypatch):
    use_faulty_engine(monkeypatch, tmp_path, 100)
    with pytest.raises(rocsweep.RocsweepError, match="out of cheese") as caught:
        rocsweep.evaluate(rows(spark))
    assert caught.value.code == "WORKER_FAILED"
    assert not spark.sparkContext._jsc.getPersistentRDDs()


def test_a_bad_row_is_named_by_its_partition(spark):
    table = spark.range(30_000, numPartitions=2).select(
        (sql.col("id") % 2).alias("label"),
        sql.struct(sql.when(sql.col("id") != 27_004, 0.5).alias("p")).alias("model"),
    )
    place = 'data, partition 1, row 12005, column "model.p": the value is missing'
    with pytest.raises(rocsweep.RocsweepError, match=place) as caught:
        rocsweep.evaluate(table, score="model.p")
    assert caught.value.code == "MISSING_VALUE"
    assert not spark.sparkContext._jsc.getPersistentRDDs()


@pytest.mark.parametrize("option", ["labels", "curves", "threads"])
def test_what_a_cluster_cannot_do_is_refused(spark, option):
    value = {"labels": rows(spark), "curves": "curves", "threads": 2}[option]
    with pytest.raises(rocsweep.RocsweepError, match=f"{option}.* is not for a Spark DataFrame"):
        rocsweep.evaluate(rows(spark), **{option: value})


@pytest.mark.parametrize(("step", "age"), [(1, "an earlier"), (-1, "a later")])
def test_executors_whose_node_serializes_otherwise(spark, tmp_path, monkeypatch, step, age):
    other_format = f"""{{
      const v8 = require('node:v8'), {{ serialize }} = v8
      v8.serialize = (value) => {{
        const bytes = serialize(value)
        bytes[1] += {step}
        return bytes
      }}
    }}"""
    (tmp_path / "other.cjs").write_text(other_format + _spark.EXECUTOR.read_text())
    monkeypatch.setattr(_spark, "EXECUTOR", tmp_path / "other.cjs")
    with pytest.raises(rocsweep.RocsweepError, match=f"the driver {age} one.*ROCSWEEP_NODE.$"):
        rocsweep.evaluate(rows(spark))


def refuse_persist(monkeypatch, table):
    def refuse(*_):
        raise AnalysisException("[NOT_SUPPORTED_WITH_SERVERLESS] PERSIST TABLE is not supported")

    for method in "persist", "unpersist":
        monkeypatch.setattr(type(table), method, refuse)


def lose_what_is_persisted(monkeypatch, table):
    monkeypatch.setattr(type(table), "persist", lambda self, _: self)


@pytest.mark.parametrize("mishap", [refuse_persist, lose_what_is_persisted])
def test_blocks_that_spark_computes_again(spark, monkeypatch, mishap):
    table = rows(spark)
    options = {"ci": "bootstrap", "replicates": 20}
    local = table.toPandas()
    expected = rocsweep.evaluate(local, reference=local, **options)
    mishap(monkeypatch, table)
    assert_same(dict(rocsweep.evaluate(table, reference=table, **options)), dict(expected))


def test_rows_that_change_where_persist_is_refused(spark, monkeypatch):
    table = rows(spark).withColumn("score", sql.udf(lambda _: random.random(), "double")("score"))
    refuse_persist(monkeypatch, table)
    with pytest.raises(rocsweep.RocsweepError, match="their order changed. Write it to a table"):
        rocsweep.evaluate(table)
