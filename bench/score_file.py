"""Usage: python score_file.py PEER FILE SCORE. Prints ROC AUC; the whole process is timed.

Each peer imports only what it needs, and reads only the two columns, with their types given.
"""

import sys
from collections.abc import Hashable

from peer_tools import peak_bytes, tuned_numpy_auc


def polars_and_numpy(path: str, score: str) -> float:
    import polars as pl

    types = {"label": pl.UInt8, score: pl.Float64}
    if path.endswith(".parquet"):
        table = pl.read_parquet(path, columns=list(types))
    elif path.endswith(".jsonl"):
        # This reader fails on narrower integers.
        table = pl.read_ndjson(path, schema={**types, "label": pl.UInt32})
    else:
        table = pl.read_csv(path, columns=list(types), schema_overrides=types)
    return tuned_numpy_auc(table["label"].to_numpy(), table[score].to_numpy())


def pandas_and_scikit_learn(path: str, score: str) -> float:
    import pandas as pd
    from sklearn.metrics import roc_auc_score

    types: dict[Hashable, str] = {"label": "uint8", score: "float64"}
    # The pyarrow engine is pandas' quickest, and unlike its default it rounds decimals correctly.
    table = pd.read_csv(path, usecols=list(types), dtype=types, engine="pyarrow")
    return float(roc_auc_score(table["label"].to_numpy(), table[score].to_numpy()))


PEERS = {"polars + tuned NumPy": polars_and_numpy, "pandas + scikit-learn": pandas_and_scikit_learn}

if __name__ == "__main__":
    print(PEERS[sys.argv[1]](*sys.argv[2:]))
    print(f"peak bytes {peak_bytes()}", file=sys.stderr)
