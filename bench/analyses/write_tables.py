"""Usage: python write_tables.py FOLDER ROWS. Writes the seeded tables that the analyses read."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

CLASSES = 10
SEGMENTS = 100
ROWS_A_USER = 10
ID_CHARACTERS = 200
PARTS = 5000


def wide_table(random: np.random.Generator, rows: int) -> pl.DataFrame:
    """A fifth of the rows are positive. The two models share most of their noise."""
    label = (random.random(rows) < 0.2).astype(np.uint8)
    shared_noise = random.standard_normal(rows)
    scores = {}
    for name, lift in {"a": 1.2, "b": 1.3}.items():
        logit = shared_noise + 0.5 * random.standard_normal(rows) + lift * label - 1
        scores[name] = 1 / (1 + np.exp(-logit))
    return pl.DataFrame(
        {
            "id": random.permutation(rows),
            "label": label,
            **scores,
            "a32": scores["a"].astype(np.float32).astype(np.float64),
            "segment": random.integers(SEGMENTS, size=rows),
            "user": random.integers(rows // ROWS_A_USER, size=rows),
        }
    )


def class_table(random: np.random.Generator, rows: int) -> pl.DataFrame:
    """A softmax of normal noise, with the true class lifted."""
    label = random.integers(CLASSES, size=rows)
    logits = random.standard_normal((rows, CLASSES))
    logits[np.arange(rows), label] += 1.5
    shares = np.exp(logits)
    shares /= shares.sum(axis=1, keepdims=True)
    return pl.DataFrame({"label": label} | {f"c{at}": shares[:, at] for at in range(CLASSES)})


def with_long_ids(random: np.random.Generator, table: pl.DataFrame) -> pl.DataFrame:
    """Random hexadecimal, so that no shared prefix can make the ids cheap to hold."""
    ids = [random.bytes(ID_CHARACTERS // 2).hex() for _ in range(table.height)]
    return table.with_columns(id=pl.Series(ids))


def write_parts(table: pl.DataFrame, folder: Path) -> None:
    csv, parquet = folder / "csv-parts", folder / "parquet-parts"
    csv.mkdir()
    parquet.mkdir()
    parts = min(PARTS, table.height)
    for at in range(parts):
        part = table[at * table.height // parts : (at + 1) * table.height // parts]
        part.write_csv(csv / f"part-{at:05}.csv")
        part.write_parquet(parquet / f"part-{at:05}.parquet", compression="snappy")


def write_tables(folder: Path, rows: int) -> None:
    # The tables draw from one generator, so their order is part of the data.
    random = np.random.default_rng(2)
    wide = wide_table(random, rows)
    narrow = wide.select("id", "label", "a")
    tables = {
        "wide": wide,
        "classes": class_table(random, rows // 5),
        "long-ids": with_long_ids(random, narrow.head(rows // 5)),
        "few": narrow.head(1000),
        "wide-scores": narrow.drop("label"),
        "wide-labels": narrow.drop("a")[random.permutation(rows)],
    }
    for name, table in tables.items():
        table.write_parquet(folder / f"{name}.parquet", compression="snappy")
    write_parts(narrow, folder)


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]), int(sys.argv[2]))
