"""What is particular to a cluster: failures, errors from tasks, and what is left behind."""

import json

import pytest
import rocsweep
from pyspark.sql import functions as sql
from rocsweep import _spark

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
    expected = rocsweep.evaluate(rows(spark).toArrow(), by="g")
    use_faulty_engine(monkeypatch, tmp_path, 1)
    found = rocsweep.evaluate(rows(spark), by="g")
    assert found["groups"] == expected["groups"]
    assert found["models"][0]["rocAuc"] == expected["models"][0]["rocAuc"]
    assert {"scan0", "sweep0", "segments0"} <= {path.name for path in tmp_path.iterdir()}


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
