"""The same studies through the command line, pandas, polars and Spark."""

import json
import subprocess
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import rocsweep
from spark_support import ROOT, assert_same

SECOND_TABLES = ("train", "reference", "choose_on")
TWO = ["a", "b"]
COSTS = {"cost_fp": 10, "cost_fn": "amount"}
STUDIES = {
    "paired tests": {"score": TWO, "ci": "delong", "best": "f2", "deciles": True, "checks": True},
    "costs": {"score": TWO, "best": "cost", "choose_on": "other", "expected_loss": True, **COSTS},
    "bootstrap": {"score": TWO, "ci": "bootstrap", "replicates": 40, "seed": 3, **COSTS},
    "segments": {
        "score": "b",
        "by": ["region", "amount:20,100", "ts:week"],
        "where": "amount>=2",
        "weight": "w.x",
        "drop_missing": True,
    },
    "queries": {"score": "a", "query": "user", "at": [1, 5], "id": "user"},
    "calibration": {"score": "a", "calibration": True, "net_benefit": [0.1]},
    "multiclass": {"label": "kind", "classes": ["cat", "dog", "owl"], "by": "region"},
    "weak spots": {
        "score": "a",
        "find": ["region", "amount", "b"],
        "mistakes": 3,
        "show": ["region", "amount"],
        "by": "amount:q4",
    },
    "recalibration": {"score": "b", "choose_on": "other", "recalibrate": "isotonic"},
    "drift and features": {
        "score": "a",
        "features": ["amount", "income", "region", "user"],
        "reference": "other",
        "train": "other",
    },
}


def simulated(rows, seed):
    draw = np.random.default_rng(seed)
    label = (draw.random(rows) < 0.02).astype(int)
    chances = draw.dirichlet([1, 1, 1], rows)
    kinds = (chances.cumsum(axis=1) < draw.random((rows, 1))).sum(axis=1).clip(0, 2)
    return pd.DataFrame(
        {
            "label": label,
            "a": 1 / (1 + np.exp(4 - 1.5 * label - draw.normal(size=rows))),
            # A few values hold most rows.
            "b": np.round(1 / (1 + np.exp(4 - label - draw.normal(size=rows))), 2).astype("f4"),
            "amount": np.round(draw.lognormal(3, 1, rows), 2),
            "income": np.where(draw.random(rows) < 0.1, np.nan, draw.normal(50, 9, rows)),
            "w.x": np.where(draw.random(rows) < 0.01, np.nan, draw.integers(0, 4, rows)),
            "region": draw.choice(["north", "the far south", "żółw", None], rows),
            "user": draw.integers(0, rows // 20, rows),
            "ts": pd.to_datetime(1.77e9 + draw.integers(0, 3e6, rows), unit="s", utc=True).as_unit(
                "us"
            ),
            "kind": np.array(["cat", "dog", "owl"])[kinds],
            **dict(zip(["cat", "dog", "owl"], chances.T, strict=True)),
        }
    )


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    """The main table has more rows than one range holds, and several row groups."""
    folder = tmp_path_factory.mktemp("studies")
    simulated(90_000, 1).to_parquet(folder / "main", row_group_size=30_000)
    simulated(5_000, 2).to_parquet(folder / "other")
    return {name: str(folder / name) for name in ("main", "other")}


def on_the_command_line(paths, options):
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in SECOND_TABLES:
            flags += [flag, paths[value]]
        elif isinstance(value, list) and name in ("score", "by"):
            flags += [part for each in value for part in (flag, each)]
        elif isinstance(value, list):
            flags += [flag, ",".join(map(str, value))]
        elif value is not None:
            flags += [flag] if value is True else [flag, str(value)]
    command = ["node", ROOT / "dist/cli.cjs", paths["main"], "--json", *flags]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def read_on_spark(spark, path):
    spark.conf.set("spark.sql.files.maxPartitionBytes", "2000000")
    table = spark.read.parquet(path)
    assert table.rdd.getNumPartitions() > 1 or path.endswith("other")
    return table


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize("kind", ["pandas", "polars", "spark"])
def test_the_reports_agree(request, paths, kind, study):
    options = STUDIES[study]
    read = {
        "pandas": pd.read_parquet,
        "polars": pl.read_parquet,
        "spark": lambda path: read_on_spark(request.getfixturevalue("spark"), path),
    }[kind]
    tables = {name: read(paths[options[name]]) for name in SECOND_TABLES if name in options}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rocsweep.RocsweepWarning)
        found = json.loads(rocsweep.evaluate(read(paths["main"]), **options | tables).to_json())
    expected = on_the_command_line(paths, options)
    # Each shell words the options in a warning in its own way.
    for report in (found, expected):
        report["warnings"] = len(report["warnings"])
        for finding in report.get("featureFindings", []):
            del finding["remedy"]
    assert_same(found, expected)
    if study == "bootstrap":
        # Doing nothing costs every model the same, though each adds it up in its own order.
        nothing = found["comparisons"][0]["others"]["costOfNothing"]
        assert (nothing["difference"], nothing["interval"]["lower"], nothing["p"]) == (0, 0, 1)
