"""Awkward rows on Spark: ties, empty partitions, vectors and bad values."""

import json
import math
import random
import subprocess

import pytest
import rocsweep
from pyspark.ml.linalg import Vectors
from pyspark.sql import functions as sql
from rocsweep import RocsweepError
from spark_support import ROOT, assert_same

pytestmark = pytest.mark.filterwarnings("ignore::rocsweep.RocsweepWarning")

SCHEMA = "label int, score double, w double"
SMALL = [(0, 0.1, 1.0), (0, 0.4, 1.0), (1, 0.35, 1.0), (1, 0.8, 1.0)]


def evaluate(df, **options):
    return json.loads(rocsweep.evaluate(df, plot_points=True, **options).to_json())


def on_one_machine(df, tmp_path, *flags):
    df.write.parquet(str(tmp_path / "rows"))
    command = ["node", ROOT / "dist/cli.cjs", tmp_path / "rows", "--json", "--plot-points", *flags]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def tied_rows(spark):
    """Half the rows share one score and the rest a few thousand, in every input partition."""
    label = (sql.rand(1) < 0.1).cast("int")
    spread = sql.round(sql.rand(2) * 0.8 + sql.col("label") * 0.2, 4)
    return (
        spark.range(200_000, numPartitions=3)
        .withColumn("label", label)
        .withColumn("score", sql.when(sql.rand(3) < 0.5, 0.25).otherwise(spread))
        .withColumn("w", sql.floor(sql.rand(4) * 7) / 10)
    )


def test_ties_across_partitions(spark, tmp_path):
    df = tied_rows(spark)
    found, expected = evaluate(df), on_one_machine(df, tmp_path)
    assert_same(found, expected)
    assert found["models"][0]["rocAuc"] == expected["models"][0]["rocAuc"]


def test_weights_and_a_threshold(spark, tmp_path):
    df = tied_rows(spark)
    expected = on_one_machine(df, tmp_path, "--weight", "w", "--threshold", "0.25")
    assert_same(evaluate(df, weight="w", threshold=0.25), expected)


@pytest.mark.parametrize("weight", [None, "w"])
def test_passes_that_read_the_rows_of_a_tie(spark, tmp_path, weight):
    key = sql.when(sql.rand(5) < 0.5, "an id that half of the rows share").otherwise(
        sql.col("id").cast("string")
    )
    df = tied_rows(spark).withColumn("key", key)
    flags = ["--calibration", "--id", "key", *(["--weight", weight] if weight else [])]
    expected = on_one_machine(df, tmp_path, *flags)
    found = evaluate(df, calibration=True, id="key", weight=weight)
    assert_same([found["models"], found["ids"]], [expected["models"], expected["ids"]])


def test_empty_and_one_class_partitions(spark, tmp_path):
    draw = random.Random(5)
    scores = [math.inf, -math.inf, 0.0, -0.0] * 5 + [draw.gauss(0, 3) for _ in range(80)]
    partitions = [[("ill", each) for each in scores[::2]], [], [("well", each) for each in scores]]
    rows = spark.sparkContext.parallelize(partitions, 3).flatMap(lambda each: each)
    df = spark.createDataFrame(rows, "label string, score double")
    assert_same(evaluate(df, positive="ill"), on_one_machine(df, tmp_path, "--positive", "ill"))


def test_one_class_only(spark, tmp_path):
    df = spark.createDataFrame(SMALL[:2], SCHEMA)
    found = evaluate(df)
    assert_same(found, on_one_machine(df, tmp_path))
    assert found["models"][0]["rocAuc"] is None


def test_probability_vectors(spark):
    rows = [(float(label), Vectors.dense(1 - score, score)) for label, score, _ in SMALL]
    df = spark.createDataFrame([*rows, (0.0, Vectors.sparse(2, {0: 1.0}))], ["label", "p.x"])
    assert evaluate(df, score="p.x[1]")["models"][0]["rocAuc"] == 5 / 6
    assert evaluate(df, score="p.x[0]")["models"][0]["rocAuc"] == 1 / 6


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((None, 0.5, 1.0), '"label": the value is missing'),
        ((1, math.nan, 1.0), '"score": the value is missing'),
        ((1, 0.5, -1.0), '"w": found -1'),
        ((2, 0.5, 1.0), 'a third label, "2"'),
    ],
)
def test_bad_rows(spark, row, message):
    with pytest.raises(RocsweepError, match=message):
        evaluate(spark.createDataFrame([*SMALL, row], SCHEMA), weight="w")


def test_bad_columns(spark):
    df = spark.createDataFrame(SMALL, SCHEMA)
    with pytest.raises(RocsweepError, match='no column "p"'):
        evaluate(df, score="p")
    with pytest.raises(RocsweepError, match='"high" is not a number'):
        evaluate(df.withColumn("score", sql.lit("high")))
    with pytest.raises(RocsweepError, match="no rows"):
        evaluate(df.limit(0))
