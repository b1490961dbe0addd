"""Usage: python write_parquet.py CSV KIND PARQUET. Writes as each codec's usual writer does.

KIND is snappy or zstd. With -float32 after it, the scores are float32 values stored as doubles,
which compress.
"""

import sys

import pandas as pd
import polars as pl

csv, kind, parquet = sys.argv[1:]
codec, _, precision = kind.partition("-")
# Snappy is the default of pandas, and Zstandard that of polars.
if codec == "snappy":
    frame = pd.read_csv(csv, engine="pyarrow")
    if precision:
        frame["score"] = frame["score"].astype("float32").astype("float64")
    frame.to_parquet(parquet, compression="snappy")
else:
    table = pl.read_csv(csv)
    if precision:
        table = table.with_columns(pl.col("score").cast(pl.Float32).cast(pl.Float64))
    table.write_parquet(parquet, compression="zstd")
