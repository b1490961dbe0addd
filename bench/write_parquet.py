"""Usage: python write_parquet.py CSV CODEC PARQUET. Writes as each codec's usual writer does."""

import sys

import pandas as pd
import polars as pl

csv, codec, parquet = sys.argv[1:]
# Snappy is the default of pandas, and Zstandard that of polars.
if codec == "snappy":
    pd.read_csv(csv, engine="pyarrow").to_parquet(parquet, compression="snappy")
else:
    pl.read_csv(csv).write_parquet(parquet, compression="zstd")
