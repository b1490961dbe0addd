"""Usage: python write_searched.py FOLDER ROWS. Writes a seeded table with one weak spot."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

COUNTRIES = ["US", "DE", "BR", "IN", "GB", "FR", "JP", "MX"]
NOISE_COLUMNS = 7


def searched_table(random: np.random.Generator, rows: int) -> pl.DataFrame:
    """The score is the true probability, but too low for large amounts of the young."""
    country = random.integers(len(COUNTRIES), size=rows)
    age = random.integers(18, 78, size=rows)
    amount = np.exp(4 + random.standard_normal(rows)).round(2)
    logit = -4.5 + 1.5 * random.standard_normal(rows) + 0.2 * country + 0.3 * np.log(amount / 55)
    spoiled = logit - 2 * ((age < 35) & (amount >= 150))
    return pl.DataFrame(
        {
            "label": (random.random(rows) < 1 / (1 + np.exp(-logit))).astype(np.uint8),
            "a": 1 / (1 + np.exp(-spoiled)),
            "country": pl.Series(COUNTRIES).gather(country),
            "age": age,
            "amount": amount,
        }
        | {f"x{at}": random.standard_normal(rows, np.float32) for at in range(NOISE_COLUMNS)}
    )


if __name__ == "__main__":
    table = searched_table(np.random.default_rng(4), int(sys.argv[2]))
    table.write_parquet(Path(sys.argv[1]) / "searched.parquet", compression="snappy")
