"""Usage: python analyse_file.py JOB PEER FILE. Prints the job's answer; the whole process is timed.

Each peer imports only what it needs, and reads only the columns that it uses.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

SIDES = ("-scores.", "-labels.")


def groups_in_duckdb(column: str, path: str) -> float:
    """The groups' mean ROC AUC, weighted by rows, from each one's sum of midranks."""
    import duckdb

    source = path.replace("'", "''")
    query = f"""
        select sum(size * (rank_sum - hits * (hits + 1) / 2) / (hits * (size - hits))) / sum(size)
        from (
            select count(*) as size, sum(label) as hits, sum(label * twice_rank) / 2 as rank_sum
            from (
                select {column}, label, rank() over ranking + count(*) over ranking as twice_rank
                from read_parquet('{source}')
                window ranking as (partition by {column} order by a)
            )
            group by {column}
        )
        where hits between 1 and size - 1
    """
    return float(duckdb.sql(query).fetchall()[0][0])


def groups_in_polars(column: str, path: str) -> float:
    """The same mean. polars gives ties their midrank by default."""
    import polars as pl

    label = pl.col("label")
    totals = (
        pl.scan_parquet(path)
        .group_by(column)
        .agg(size=pl.len(), hits=label.sum(), rank_sum=(label * pl.col("a").rank()).sum())
    )
    size, hits = pl.col("size").cast(pl.Float64), pl.col("hits").cast(pl.Float64)
    area = (pl.col("rank_sum") - hits * (hits + 1) / 2) / (hits * (size - hits))
    with_both_classes = totals.filter(hits > 0, hits < size)
    return float(with_both_classes.select((size * area).sum() / size.sum()).collect().item())


def twice_below(others: Array, scores: Array) -> Array:
    """Twice the count of `others` below each score, a tie being half. Both are sorted."""
    counts = others.searchsorted(scores, side="left")
    counts += others.searchsorted(scores, side="right")
    return counts


def placements(is_positive: Array, scores: Array) -> tuple[Array, Array]:
    """For the positives and then the negatives, in row order, the other class's share below."""
    import numpy as np

    def in_row_order(order: Array, mine: Array, others: Array) -> Array:
        shares = np.empty(len(order))
        shares[order] = twice_below(others, mine) / (2 * len(others))
        return shares

    positives, negatives = scores.compress(is_positive), scores.compress(~is_positive)
    positive_order, negative_order = positives.argsort(), negatives.argsort()
    positives, negatives = positives[positive_order], negatives[negative_order]
    return (
        in_row_order(positive_order, positives, negatives),
        in_row_order(negative_order, negatives, positives),
    )


def paired_in_numpy(path: str) -> float:
    """DeLong's z, for model a against model b."""
    import polars as pl

    table = pl.read_parquet(path, columns=["label", "a", "b"])
    is_positive = table["label"].to_numpy() == 1
    positives, negatives = placements(is_positive, table["a"].to_numpy())
    positives_of_b, negatives_of_b = placements(is_positive, table["b"].to_numpy())
    positives -= positives_of_b
    negatives -= negatives_of_b
    variance = sum(side.var(ddof=1) / len(side) for side in (positives, negatives))
    return float(positives.mean() / variance**0.5)


def classes_in_numpy(path: str) -> float:
    """Hand and Till's ROC AUC: the mean over every ordered pair of classes."""
    import numpy as np
    import polars as pl

    by_class = pl.read_parquet(path).sort("label").partition_by("label", as_dict=True)
    areas = []
    for key in by_class:
        scores = {each: np.sort(rows[f"c{key[0]}"].to_numpy()) for each, rows in by_class.items()}
        own = scores.pop(key)
        for others in scores.values():
            areas.append(twice_below(others, own).sum() / (2 * len(own) * len(others)))
    return float(np.mean(areas))


def join_in_duckdb(path: str) -> float:
    """ROC AUC, once each score has its label from the table beside it."""
    import duckdb
    import numpy as np

    scores, labels = (duckdb.read_parquet(path.replace("-scores.", to)) for to in SIDES)
    table = scores.join(labels, "id").select("label", "a").fetchnumpy()
    is_positive = np.asarray(table["label"]) == 1
    joined = np.asarray(table["a"])
    positives, negatives = (np.sort(joined.compress(side)) for side in (is_positive, ~is_positive))
    return float(twice_below(negatives, positives).sum() / (2 * len(positives) * len(negatives)))


def calibration_in_numpy(path: str) -> float:
    """The calibration slope by Newton's method, after ROC AUC, the log loss and the Brier score."""
    import numpy as np
    import polars as pl

    table = pl.read_parquet(path, columns=["label", "a"])
    is_positive, chances = table["label"].to_numpy() == 1, table["a"].to_numpy()
    twice_below(*(np.sort(chances.compress(side)) for side in (~is_positive, is_positive))).sum()
    np.log(np.where(is_positive, chances, 1 - chances)).mean()
    np.square(is_positive - chances).mean()
    logits = np.log(chances / (1 - chances))
    line, step = np.array([0.0, 1.0]), np.ones(2)
    while np.abs(step).max() >= 1e-5:
        fitted = 1 / (1 + np.exp(-line[0] - line[1] * logits))
        residuals, variances = is_positive - fitted, fitted * (1 - fitted)
        moments = variances * logits
        information = [[variances.sum(), moments.sum()], [moments.sum(), moments @ logits]]
        step = np.linalg.solve(information, [residuals.sum(), residuals @ logits])
        line += step
    return float(line[1])


def features_in_duckdb(path: str) -> list[float]:
    """Each column's nine quantiles, mean and standard deviation, then each pair's correlation.

    One query finishes its quantiles on one core, so a query for each column, run side by side, is
    quicker. `corr` is quicker than sums of products that allow for missing values.
    """
    import os
    from concurrent.futures import ThreadPoolExecutor
    from itertools import combinations

    import duckdb

    database = duckdb.connect()
    columns = [name for name in database.read_parquet(path).columns if name != "label"]
    shares = [0, 0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 1]

    def select(figures: str) -> tuple[Any, ...]:
        return tuple(database.cursor().read_parquet(path).aggregate(figures).fetchall()[0])

    of_pairs = ", ".join(f"corr({a}, {b})" for a, b in combinations(columns, 2))
    of_columns = [f"quantile_disc({x}, {shares}), avg({x}), stddev_samp({x})" for x in columns]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        *summaries, correlations = pool.map(select, [*of_columns, of_pairs])
    figures = [each for quantiles, *moments in summaries for each in (*quantiles, *moments)]
    return [*figures, *correlations]


def tree_in_scikit_learn(path: str) -> list[float]:
    """Whether a tree of depth 2, fitted to the residuals, splits on age and on amount."""
    import polars as pl
    from sklearn.tree import DecisionTreeRegressor

    table = pl.read_parquet(path)
    columns = table.drop("label", "a").with_columns(pl.col("country").cast(pl.Categorical))
    values = columns.select(pl.all().to_physical().cast(pl.Float32)).to_numpy()
    tree = DecisionTreeRegressor(max_depth=2).fit(values, table["label"] - table["a"]).tree_
    return [float(columns.columns.index(name) in tree.feature) for name in ("age", "amount")]


def isotonic_in_scikit_learn(path: str) -> float:
    """How many different probabilities the fit has."""
    import polars as pl
    from sklearn.isotonic import IsotonicRegression

    table = pl.read_parquet(path, columns=["label", "a"])
    fit = IsotonicRegression(out_of_bounds="clip").fit(table["a"].to_numpy(), table["label"])
    return float(len(set(fit.y_thresholds_.round(14))))


PEERS: dict[tuple[str, str], Callable[[str], float | list[float]]] = {
    ("segments", "DuckDB"): partial(groups_in_duckdb, "segment"),
    ("segments", "polars"): partial(groups_in_polars, "segment"),
    ("users", "DuckDB"): partial(groups_in_duckdb, "user"),
    ("users", "polars"): partial(groups_in_polars, "user"),
    ("paired", "NumPy"): paired_in_numpy,
    ("classes", "NumPy"): classes_in_numpy,
    ("join", "DuckDB"): join_in_duckdb,
    ("calibration", "NumPy"): calibration_in_numpy,
    ("find-all", "scikit-learn"): tree_in_scikit_learn,
    ("isotonic", "scikit-learn"): isotonic_in_scikit_learn,
    ("features", "DuckDB"): features_in_duckdb,
}

if __name__ == "__main__":
    job, peer, file = sys.argv[1:]
    print(PEERS[job, peer](file))
