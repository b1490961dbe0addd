"""Usage: python on_spark.py PARQUET. Times AUC by segment on Spark, in turns, and prints JSON."""

import json
import os
import sys
import time
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as sql

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import rocsweep

ROUNDS = 2
WARM_UP_SHARE = 0.02


def by_rocsweep(table: DataFrame) -> dict[str, float]:
    report = rocsweep.evaluate(table, label="label", score="a", by="segment")
    return {group["group"]: group["models"][0]["rocAuc"] for group in report["groups"]}


def areas(rows: DataFrame) -> dict[str, float]:
    return {str(row["segment"]): row["auc"] for row in rows.collect()}


def by_ranks(table: DataFrame) -> dict[str, float]:
    """Mann and Whitney's statistic, from each row's mean rank within its segment, with one sort."""
    order = Window.partitionBy("segment").orderBy("a")
    rank = (sql.rank().over(order) + sql.count("*").over(order)) / 2
    positives, rows = sql.sum("label"), sql.count("*")
    pairs = sql.sum(sql.col("rank") * sql.col("label")) - positives * (positives + 1) / 2
    ranked = table.select("segment", "label", rank.alias("rank"))
    return areas(
        ranked.groupBy("segment").agg((pairs / positives / (rows - positives)).alias("auc"))
    )


os.environ["PYSPARK_PYTHON"] = sys.executable
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "12g")
    # The default of 200 is meant for far more cores.
    .config("spark.sql.shuffle.partitions", "16")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .getOrCreate()
)
whole = spark.read.parquet(sys.argv[1])
contenders = {"rocsweep": by_rocsweep, "ranks": by_ranks}
times: dict[str, list[float]] = {name: [] for name in contenders}
answers = {}
for contender in contenders.values():
    contender(whole.sample(WARM_UP_SHARE, seed=0))
for _ in range(ROUNDS):
    for name, contender in contenders.items():
        start = time.perf_counter()
        answers[name] = [area for _, area in sorted(contender(whole).items())]
        times[name].append(1000 * (time.perf_counter() - start))
print(json.dumps([{"name": name, "answer": answers[name], "times": times[name]} for name in times]))
