"""Usage: python time_curves.py FOLDER. A timer, as process.js describes, of polars' write_csv.

It first reads the curves that rocsweep wrote in FOLDER, so that both write the same columns.
"""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

TYPES = {"model": pl.String, **dict.fromkeys(["tp", "fp", "tn", "fn"], pl.Int64)}


def read_curve(path: Path) -> pl.DataFrame:
    with path.open() as file:
        columns = file.readline().strip().split(",")
    schema = {name: TYPES.get(name, pl.Float64) for name in columns}
    return pl.read_csv(path, schema=schema).rechunk()


def time_writing(curves: dict[str, pl.DataFrame]) -> float:
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        for name, curve in curves.items():
            curve.write_csv(Path(folder, name))
        return 1000 * (time.perf_counter() - start)


def main() -> None:
    paths = sorted(Path(sys.argv[1]).glob("*.csv"))
    curves = {path.name: read_curve(path) for path in paths}
    roc = curves["roc.csv"]
    first = {
        "answer": [float(np.trapezoid(roc["tpr"].to_numpy(), roc["fpr"].to_numpy()))],
        "lines": sum(curve.height for curve in curves.values()),
        "bytes": sum(path.stat().st_size for path in paths),
    }
    print(json.dumps(first), flush=True)
    for _ in sys.stdin:
        print(time_writing(curves), flush=True)


if __name__ == "__main__":
    main()
