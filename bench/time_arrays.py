"""Usage: python time_arrays.py JOB. The peers' side of time-arrays.js, with a `peer` in JOB."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from peer_tools import Array, peak_bytes, tuned_numpy_auc


def prepare(peer: str, task: str, columns: dict[str, Array]) -> Callable[[], Any]:
    labels, scores = columns["labels"], columns["scores"]
    if peer == "tuned NumPy":
        return lambda: tuned_numpy_auc(labels, scores)

    # Imported here, so that NumPy's memory figure does not include it.
    from sklearn import metrics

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


def wants_another_run(times: list[float]) -> bool:
    """The rule of statistics.js."""
    return len(times) < 3 or (len(times) < 15 and sum(times) < 1500)


def main() -> None:
    job = json.loads(sys.argv[1])
    columns = {
        name: np.fromfile(path, dtype=Path(path).suffix[1:]) for name, path in job["files"].items()
    }
    call = prepare(job["peer"], job["task"], columns)
    answer = answer_of(job["task"], call())
    peak = peak_bytes()
    times: list[float] = []
    while wants_another_run(times):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    print(json.dumps({"answer": answer, "times": times, "peakBytes": peak}))


if __name__ == "__main__":
    main()
