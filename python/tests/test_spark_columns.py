"""Times, nested columns and pandas-on-Spark."""

import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyspark
import pytest
from rocsweep import RocsweepError, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::rocsweep.RocsweepWarning")
LABELS = [0, 0, 1, 1]
SCORES = [0.1, 0.4, 0.35, 0.8]


def groups(data, **options):
    return {group["group"] for group in evaluate(data, **options)["groups"]}


@pytest.fixture
def in_zone(spark):
    def table(zone):
        spark.conf.set("spark.sql.session.timeZone", zone)
        return spark.range(4, numPartitions=1).selectExpr(
            "id % 2 as label",
            "id / 4 as score",
            "timestamp'2026-03-01 20:00:00Z' as instant",
            "timestamp_ntz'2026-03-01 20:00:00' as wall",
            "date'2026-03-01' as date",
            "'01.03.2026' as text",
        )

    yield table
    spark.conf.set("spark.sql.session.timeZone", "UTC")


@pytest.mark.parametrize(("zone", "day"), [("Asia/Tokyo", "2026-03-02"), ("GMT-8", "2026-03-01")])
def test_periods_follow_the_sessions_zone(in_zone, zone, day):
    by = [f"{name}:day" for name in ("instant", "wall", "date", "text")]
    report = evaluate(in_zone(zone), by=by, date_order="dmy")
    assert [group["group"] for group in report["groups"]] == [day] + ["2026-03-01"] * 3


def test_a_zone_that_is_given_outranks_the_sessions(in_zone):
    assert groups(in_zone("Asia/Tokyo"), by="instant:day", time_zone="UTC") == {"2026-03-01"}


def test_conditions_follow_the_sessions_zone(in_zone):
    assert evaluate(in_zone("+09:00"), where="instant>=2026-03-02")["rows"] == 4


def test_an_abbreviated_zone_is_refused_only_if_it_is_needed(in_zone):
    with pytest.raises(RocsweepError, match='timeZone is "IST".*time_zone='):
        evaluate(in_zone("IST"), by="instant:day")
    assert evaluate(in_zone("IST"))["models"][0]["rocAuc"] == 0.75


def test_a_local_table_keeps_its_values_on_spark(in_zone):
    from rocsweep._frames import frame_of
    from rocsweep._to_spark import spark_frame_of

    wall = datetime.datetime(2026, 3, 1, 20)
    half = np.float16(0.7)
    local = pd.DataFrame(
        {
            "wall": [wall, None],
            "instant": [pd.Timestamp(wall, tz="America/Lima"), None],
            "half": np.float16([half, np.nan]),
            "kind": pd.Categorical(["a", None]),
            "results": [[{"id": "x", "p": np.float16([half])}], None],
        }
    )
    session = in_zone("Asia/Tokyo").sparkSession
    for source in local, pa.table(local):
        table = spark_frame_of(session, frame_of("train", source))
        texts = table.selectExpr(*(f"cast({name} as string)" for name in local))
        assert [list(row) for row in texts.collect()] == [
            ["2026-03-01 20:00:00", "2026-03-02 10:00:00", "0.7001953", "a", "[{x, [0.7001953]}]"],
            [None] * 5,
        ]


def test_fields_inside_lists(spark):
    rows = [
        (label, "text", {"c": 0.0}, {"c": p}, [{"scores": {"hate": p}}], [[0.0], [p, 0.0]], "$2.50")
        for label, p in zip(LABELS, SCORES, strict=True)
    ]
    schema = (
        "label int, result string, a struct<c double>, `a.b` struct<c double>, "
        "results array<struct<scores struct<hate double>>>, matrix array<array<double>>, fee string"
    )
    names = ["results[0].scores.hate", "matrix[1][0]", "a.b.c"]
    report = evaluate(
        spark.createDataFrame(rows, schema), score=names, threshold=0.5, cost_fn="fee", cost_fp=1
    )
    assert list(report.table().rocAuc) == [0.75] * 3
    assert list(report.table().cost) == [2.5] * 3


@pytest.mark.skipif(
    pd.__version__ >= "3" and pyspark.__version__ < "4.2",
    reason="pandas-on-Spark cannot be imported with pandas 3.",
)
def test_pandas_on_spark(spark):
    import pyspark.pandas as ps

    local = pd.DataFrame({("label", ""): LABELS, ("model", "p"): SCORES})
    named = local.set_axis(pd.Index(["a", "b", "a", "b"], name="site"))
    assert evaluate(ps.from_pandas(local), score="model.p")["models"][0]["rocAuc"] == 0.75
    options = {"score": "model.p", "by": "site"}
    table = ps.from_pandas(named)
    assert evaluate(table, train=table, **options) == evaluate(named, train=named, **options)
    with pytest.raises(RocsweepError, match=r"labels is on Spark.*to_pandas\(\)"):
        evaluate(local, labels=table["label"], score="model.p")
