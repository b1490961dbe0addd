"""Usage: python time_arrays.py JOB. The peers' side of time-arrays.js, with a `peer` in JOB."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from peer_tools import Array, peak_bytes, tuned_numpy_auc

# The whole loop is slow, so a part of it is timed and scaled up.
REPLICATES = 1000
TIMED_REPLICATES = 50


def prepare(peer: str, task: str, columns: dict[str, Array]) -> Callable[[], Any]:
    labels, scores = columns["labels"], columns["scores"]
    if peer == "tuned NumPy":
        return lambda: tuned_numpy_auc(labels, scores)

    # Imported here, so that NumPy's memory figure does not include it.
    from sklearn import metrics

    def bootstrap() -> float:
        random = np.random.default_rng(0)
        # The first pass is on the rows as they are, which gives an answer to compare.
        estimate = metrics.roc_auc_score(labels, scores)
        for _ in range(TIMED_REPLICATES - 1):
            drawn = random.integers(len(labels), size=len(labels))
            metrics.roc_auc_score(labels[drawn], scores[drawn])
        return float(estimate)

    if task == "bootstrap":
        return bootstrap

    function = {
        "rocAuc": metrics.roc_auc_score,
        "averagePrecision": metrics.average_precision_score,
        "rocCurve": metrics.roc_curve,
    }[task]
    return lambda: function(labels, scores, sample_weight=columns.get("weights"))


def answer_of(task: str, result: Any) -> list[float]:
    if task == "rocCurve":
        fpr, tpr, _ = result
        return [len(fpr), float(fpr.sum()), float(tpr.sum())]
    return [float(result)]


def main() -> None:
    job = json.loads(sys.argv[1])
    columns = {
        name: np.fromfile(path, dtype=Path(path).suffix[1:]) for name, path in job["files"].items()
    }
    call = prepare(job["peer"], job["task"], columns)
    answer = answer_of(job["task"], call())
    print(json.dumps({"answer": answer, "peakBytes": peak_bytes()}), flush=True)
    scale = REPLICATES / TIMED_REPLICATES if job["task"] == "bootstrap" else 1
    for _ in sys.stdin:
        start = time.perf_counter()
        call()
        print(scale * 1000 * (time.perf_counter() - start), flush=True)


if __name__ == "__main__":
    main()
