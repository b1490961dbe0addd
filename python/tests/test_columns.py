"""Mixed, nested and unusual columns."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from rocsweep import RocsweepError, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::rocsweep.RocsweepWarning")
LABELS = [0, 0, 0, 1, 1, 1]


def area(data, **options):
    return evaluate(data, **options)["models"][0]["rocAuc"]


def objects(values):
    return pd.Series(np.fromiter(values, object), dtype=object)


def groups(column, **options):
    data = pd.DataFrame({"label": LABELS, "score": range(6), "g": objects(column * 3)})
    return {group["group"] for group in evaluate(data, **options)["groups"]}


@pytest.mark.parametrize("whole", [int, np.int8, np.uint64])
@pytest.mark.parametrize("fraction", [np.float16, np.float32, float, Decimal, str])
def test_mixed_numbers_keep_their_values(whole, fraction):
    scores = [fraction("0.25"), whole(0), fraction("0.75"), fraction("0.5"), whole(1), whole(2)]
    columns = {
        "plain": scores,
        "record": [{"p": each} for each in scores],
        "list": [[each] for each in scores],
        "array": [np.array([each]) for each in scores],
    }
    data = pd.DataFrame({"label": LABELS} | {name: objects(each) for name, each in columns.items()})
    report = evaluate(data, score=["plain", "record.p", "list[0]", "array[0]"])
    assert [model["rocAuc"] for model in report["models"]] == [8 / 9] * 4


@pytest.mark.parametrize(
    ("column", "by", "expected"),
    [
        ([np.float32(0.1), 0.7], "g", {"0.1", "0.7"}),
        ([0.5, True], "g", {"0.5", "True"}),
        ([0.5, 2**53 + 1], "g", {"0.5", "9007199254740993"}),
        ([np.uint64(2**63), np.int8(-1)], "g", {"9223372036854775808", "-1"}),
        ([datetime.date(2026, 3, 1), 7], "g", {"2026-03-01", "7"}),
        (
            [datetime.date(2026, 3, 1), datetime.datetime(2026, 3, 1, 5)],
            "g",
            {"2026-03-01", "2026-03-01 05:00:00"},
        ),
    ],
)
def test_mixed_objects_are_their_text(column, by, expected):
    assert groups(column, by=by) == expected


def test_times_with_and_without_a_zone():
    column = [pd.Timestamp("2026-03-01 20:00Z"), pd.Timestamp("2026-03-05 20:00")]
    assert groups(column, by="g:day", time_zone="Asia/Tokyo") == {"2026-03-02", "2026-03-05"}


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT])
def test_missing_objects(missing):
    scores = [0.1, 0.6, missing, 0.5, 0.7, 0.8]
    data = pd.DataFrame({"label": LABELS, "plain": objects(scores)})
    for name, wrap in {"record": lambda p: {"p": p}, "list": lambda p: [p]}.items():
        data[name] = objects(missing if each is missing else wrap(each) for each in scores)
    for score in "plain", "record.p", "list[0]":
        assert area(data, score=score, drop_missing=True) == 5 / 6


@pytest.mark.skipif(not hasattr(pl, "Int128"), reason="This polars has no 128-bit integers.")
@pytest.mark.parametrize("kind", ["Int128", "UInt128"])
def test_128_bit_integers(kind):
    wide = pl.col("score").cast(getattr(pl, kind))
    ids = [2**127 - 1, 2**127 - 2]
    data = pl.DataFrame({"label": LABELS, "score": [1, 0, 3, 2, 4, 5]}).with_columns(
        plain=wide,
        list=pl.concat_list(wide),
        array=pl.concat_list(wide).list.to_array(1),
        record=pl.struct(p=wide),
        id=pl.Series(ids * 3, dtype=getattr(pl, kind)),
    )
    for score in "score", "plain", "list[0]", "array[0]", "record.p":
        assert area(data, score=score) == 8 / 9
    assert {group["group"] for group in evaluate(data, by="id")["groups"]} == set(map(str, ids))


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_fields_inside_lists(table):
    scores = [0.25, 0.0, 0.75, 0.5, 1.0, 2.0]
    columns = {
        "result": ["text"] * 6,
        "results": [[{"id": "x", "scores": {"hate": p, "all": [0.0, p]}}] for p in scores],
        "label": LABELS,
        "matrix": [[[0.0], [p, 0.0]] for p in scores],
        "answer": [{"choices": [{"p": 0.0}, {"p": p}]} for p in scores],
    }
    names = ["results[0].scores.hate", "results[0].scores.all[1]", "matrix[1][0]"]
    report = evaluate(table(columns), score=[*names, "answer.choices[1].p"])
    assert list(report.table().rocAuc) == [8 / 9] * 4


def test_a_mixed_field_spoils_no_other():
    results = [[{"id": [1, "x"][label], "p": label}] for label in LABELS]
    assert area(pd.DataFrame({"label": LABELS, "r": results}), score="r[0].p") == 1


def test_records_that_give_way_to_text():
    data = pd.DataFrame({"label": LABELS * 200, "r": [{"p": 0.5}] * 1199 + ["timed out"]})
    with pytest.raises(RocsweepError, match='field "r.p", but a later row has another kind'):
        evaluate(data, score="r.p")


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_dates_amounts_and_float16(table):
    columns = {
        "label": LABELS,
        # The nearest float16 lies below 0.9.
        "score": np.float16([0.1, 0.2, 0.3, 0.4, 0.9, 0.9]),
        "text": ["01.03.2026", "02.04.2026"] * 3,
        "date": [datetime.date(2026, 3, 1)] * 6,
        "wall": [datetime.datetime(2026, 3, 31, 20)] * 6,
        "instant": [datetime.datetime(2026, 3, 31, 20, tzinfo=datetime.timezone.utc)] * 6,
        "amount": ["$1,200.50"] * 6,
    }
    by = [f"{name}:month" for name in ("text", "date", "wall", "instant")]
    calendar = {"date_order": "dmy", "time_zone": "Asia/Tokyo"}
    report = evaluate(table(columns), threshold=0.9, cost_fn="amount", cost_fp=1, by=by, **calendar)
    assert (report.table().tp[0], report.table().cost[0]) == (2, 1200.5)
    assert [group["group"][5:7] for group in report["groups"]] == ["03", "04", "03", "03", "04"]
