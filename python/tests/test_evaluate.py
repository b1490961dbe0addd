import html
import math
import pickle
import re
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from rocsweep import RocsweepError, RocsweepWarning, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::rocsweep.RocsweepWarning")
ONE = {"label": "is_fraud", "score": "a"}


def area(data, **options):
    return evaluate(data, **options)["models"][0]["rocAuc"]


def by_ranks(df):
    positives = df.is_fraud.sum()
    wins = df.a.rank()[df.is_fraud == 1].sum() - positives * (positives + 1) / 2
    return pytest.approx(wins / positives / (len(df) - positives))


def test_every_kind_of_table_gives_the_report_of_its_file(df, tmp_path):
    parts = [tmp_path / "1.parquet", tmp_path / "2.parquet"]
    df[:100].to_parquet(parts[0])
    df[100:].to_parquet(parts[1])
    table = pa.table(df)
    expected = evaluate(parts, by="country", train=parts, **ONE)
    assert expected["models"][0]["rocAuc"] == by_ranks(df)
    for data in df, pl.DataFrame(df), pl.LazyFrame(df), table.to_batches()[0], table.to_reader():
        assert evaluate(data, by="country", train=df, **ONE) == expected


def test_labels_apart_over_several_batches(df):
    big = df.sample(150_000, replace=True, random_state=0, ignore_index=True)
    for labels in (
        big.is_fraud,
        big.is_fraud.to_numpy(),
        big.is_fraud.map({0: "no", 1: "yes"}).tolist(),
    ):
        assert area(big[["a"]], score="a", labels=labels) == by_ranks(big)
    with pytest.raises(RocsweepError) as caught:
        evaluate(big.assign(a=big.a.mask(big.index == 70_000)), **ONE)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.row, error.column) == ("MISSING_VALUE", 70_001, "a")
    assert "drop_missing=True" in str(error) and "drop_missing" in error.options


def test_columns_in_any_order(df):
    records = [None, *({"b": b, "a": a} for a, b in zip(df.a[1:], df.b[1:], strict=True))]
    data = pa.table({"p": records, "is_fraud": df.is_fraud})
    assert area(data, label="is_fraud", score=["p.a", "p.b"], drop_missing=True) == by_ranks(df[1:])
    assert area(df[["a", "is_fraud"]], **ONE) == by_ranks(df)


def test_the_index(df):
    df = df.rename_axis("key")
    shuffled = df.is_fraud.sample(frac=1, random_state=0)
    with pytest.raises(RocsweepError, match="index of labels"):
        evaluate(df[["a"]], score="a", labels=shuffled)
    assert area(df[["a"]], score="a", labels=shuffled, on="key") == by_ranks(df)
    assert list(evaluate(df, features="all", **ONE).table("features").column) == [
        "b",
        "country",
        "amount",
    ]


def test_a_column_that_nobody_chose_is_never_converted(df):
    class Unspeakable:
        def __str__(self):
            raise AssertionError

    odd = pd.DataFrame([[Unspeakable(), 1]] * len(df), columns=["odd", "odd"])
    assert area(pd.concat([odd, df], axis=1), **ONE) == by_ranks(df)
    assert area(df.set_axis(range(5), axis=1), label=0, score=[1]) == by_ranks(df)
    nested = df[["is_fraud"]].assign(p=[{"a": a} for a in df.a])
    assert area(nested, label="is_fraud", score="p.a") == by_ranks(df)


@pytest.mark.parametrize(
    ("column", "by", "groups"),
    [
        (pd.cut([1, 3], [0, 2, 4]), "g", {"(0, 2]", "(2, 4]"}),
        (pd.array([1, "x"], object), "g", {"1", "x"}),
        (pd.period_range("2026-01", periods=2, freq="M"), "g", {"2026-01", "2026-02"}),
        (pd.DatetimeIndex(["2026-03-02 01:00"] * 2, tz="Asia/Tokyo"), "g:day", {"2026-03-01"}),
    ],
)
def test_types_of_column(df, column, by, groups):
    report = evaluate(df.assign(g=column.take([0, 1] * 150)), by=by, **ONE)
    assert set(report.table("groups").group) == groups


def test_missing_values_and_float32():
    label = pd.array([True, False, None, True], "boolean")
    data = pd.DataFrame({"label": label, "score": np.float32([0.7, 0.1, 0.5, np.nan])})
    report = evaluate(data, drop_missing=np.True_, threshold=0.7)
    assert (report["dropped"], report.table().tp[0]) == (2, 1)


def test_infinities_are_numbers_and_names_are_text(df):
    thresholds = {"a": np.inf, "b": np.float32(0.5)}
    report = evaluate(df, label="is_fraud", score=("a", "b"), threshold=thresholds, by="country")
    report = pickle.loads(pickle.dumps(report))
    assert report["models"][0]["operatingPoint"]["threshold"] == math.inf
    assert {group["group"] for group in report["groups"]} == {"BR", "Infinity"}
    assert list(report.table("groups").threshold) == [math.inf, 0.5] * 2
    with pytest.raises(RocsweepError, match="It has models, groups"):
        report.table("deciles")


def test_tables_and_the_page(df, tmp_path):
    asked = dict.fromkeys(["deciles", "calibration", "plot_points", "checks"], True)
    with pytest.warns(RocsweepWarning, match="Gate failed"):
        report = evaluate(
            df, min={"rocAuc": 1}, title='"><b>', html=tmp_path / "r.html", **asked, **ONE
        )
    assert not report.passed and "ROC AUC" in repr(report)
    assert report.tables == [
        "models",
        "deciles",
        "calibration",
        "curves",
        "missing",
        "gates",
        "estimates",
    ]
    assert all(len(report.table(name)) for name in report.tables)
    frame = re.fullmatch(
        r'<iframe [^<>]* sandbox [^<>]* srcdoc="([^"<>]*)"></iframe>', report._repr_html_()
    )
    assert html.unescape(frame[1]) == (tmp_path / "r.html").read_text(encoding="utf-8")
    data = df.assign(b=1 - df.a)
    classes = evaluate(data, label="is_fraud", classes=[1, 0], score=["a", "b"], by="country")
    assert classes.table("per_class").rocAuc[0] == by_ranks(df)
    assert all(len(classes.table(name)) for name in classes.tables) and classes.to_html()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costFp": 1}, "Did you mean cost_fp"),
        ({"at_fpr": 2}, "^at_fpr must be"),
        ({"cost_fp": 1}, "cost_fn="),
        ({"by": "--label"}, '"--label"'),
        ({"train": 3}, "train must be a path"),
    ],
)
def test_errors_name_keywords(df, options, message):
    with pytest.raises(RocsweepError, match=message):
        evaluate(df, **options, **ONE)


def test_the_manual(df, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {"df": df})
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", "report.json"}


def test_a_mapping_of_arrays_is_a_table(df):
    chances = np.column_stack([1 - df.a, df.a])
    assert area({"label": df.is_fraud.tolist(), "p": chances}, score="p[1]") == by_ranks(df)
    report = evaluate({"label": df.is_fraud, "score": df.a.to_numpy(), "g": df.country}, by="g")
    assert len(report["groups"]) == 2 and repr(report).startswith("score against label")
    with pytest.raises(RocsweepError, match="has 299 rows"):
        evaluate({"label": df.is_fraud, "score": df.a[1:]})


def test_columns_follow_the_options_and_not_the_data(df):
    options = {"by": "country", "ci": "delong", "calibration": True, "find": "amount", **ONE}
    reports = [
        evaluate(data, gate="rocAuc>=0", features=["amount", "country"], **options)
        for data in (df, df.assign(a=100 * df.a, country=1.5), df.assign(is_fraud=0))
    ]
    assert len(reports[0].table().columns) < 25 < len(reports[0].table(full=True).columns)
    for name in "models", "groups", "weakSpots", "gates", "estimates":
        assert len({tuple(report.table(name).columns) for report in reports}) == 1, name
    assert len({tuple(report.tables) for report in reports}) == 1


def test_estimates_are_one_flat_table(df):
    report = evaluate(df, label="is_fraud", score=["a", "b"], by="country", ci="delong")
    table = report.table("estimates")
    whole = table[table.group.isna() & table.versus.isna() & (table.metric == "rocAuc")]
    assert list(whole.value) == [model["rocAuc"] for model in report["models"]]
    assert list(whole.lower) == list(report.table()["rocAucInterval.lower"])
    assert set(table.group.dropna()) == {"BR", "Infinity"}


def test_a_notebook_raises_only_the_warnings_of_a_report_that_it_does_not_show(df, monkeypatch):
    hooks = []
    events = SimpleNamespace(
        callbacks={"post_run_cell": hooks}, register=lambda _, hook: hooks.append(hook)
    )
    shell = SimpleNamespace(kernel=None, events=events)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    for is_shown in True, False:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            report = evaluate(df.assign(a=1 - df.a), **ONE)
            if is_shown:
                assert "may be inverted" in report._repr_html_()
            assert not caught
            hooks[0]()
            assert bool(caught) != is_shown
