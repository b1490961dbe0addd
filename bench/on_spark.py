"""Usage: python on_spark.py PARQUET. Times rocsweep and Spark's own evaluator, and prints JSON."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.sql import DataFrame, SparkSession

sys.path.insert(0, str(Path(__file__).parents[1] / "spark"))
from rocsweep_spark import evaluate

WARM_UP_ROWS = 100_000


def timed(area_of: Callable[[DataFrame], float], df: DataFrame) -> dict[str, list[float]]:
    area_of(df.limit(WARM_UP_ROWS))
    start = time.perf_counter()
    area = area_of(df)
    return {"answer": [area], "times": [1000 * (time.perf_counter() - start)]}


os.environ["PYSPARK_PYTHON"] = sys.executable
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "12g")
    .config("spark.ui.enabled", "false")
    .getOrCreate()
)
table = spark.read.parquet(sys.argv[1])
peer = BinaryClassificationEvaluator(rawPredictionCol="score", numBins=0)
ours = timed(lambda df: float(evaluate(df)["models"][0]["rocAuc"]), table)
print(json.dumps([ours, timed(peer.evaluate, table)]))
