"""Usage: python write_segments.py FOLDER ROWS. Writes the wide table alone, for Spark."""

import sys
from pathlib import Path

import numpy as np
from write_tables import wide_table

table = wide_table(np.random.default_rng(2), int(sys.argv[2]))
table.write_parquet(Path(sys.argv[1], "segments.parquet"), compression="snappy")
