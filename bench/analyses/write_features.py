"""Usage: python write_features.py FOLDER ROWS. Writes a seeded table of ten numeric covariates."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

MISSING = {"income": 0.1, "age": 0.02, "days_idle": 0.05}


def feature_table(random: np.random.Generator, rows: int) -> pl.DataFrame:
    """2% of the rows are positive. Columns that share `wealth` or `risk` are correlated."""
    label = (random.random(rows) < 0.02).astype(np.uint8)
    wealth = random.standard_normal(rows)
    risk = random.standard_normal(rows) + label
    amount = np.exp(3.5 + 0.4 * wealth + random.standard_normal(rows)).round(2)
    table = pl.DataFrame(
        {
            "label": label,
            "risk": risk,
            "bureau": 650 - 40 * risk + 30 * random.standard_normal(rows),
            "income": np.exp(10.5 + 0.5 * wealth + 0.3 * random.standard_normal(rows)),
            "amount": amount,
            "fee": (0.3 + amount * random.uniform(0.025, 0.035, rows)).round(2),
            "balance": (2000 * wealth + 1500 * random.standard_t(4, rows) + 3000).round(2),
            "age": (18 + random.gamma(4, 6, rows)).astype(np.int64),
            "purchases": random.poisson(np.exp(1 + 0.4 * wealth)),
            "days_idle": random.geometric(0.03, rows),
            "utilisation": random.beta(0.8, 2, rows),
        }
    )
    return table.with_columns(
        pl.when(pl.Series(random.random(rows) >= share)).then(pl.col(name)).alias(name)
        for name, share in MISSING.items()
    )


if __name__ == "__main__":
    features = feature_table(np.random.default_rng(3), int(sys.argv[2]))
    features.write_parquet(Path(sys.argv[1]) / "features.parquet", compression="snappy")
