"""Usage: python on_pandas.py WORK ROWS ROUNDS. Times rocsweep and scikit-learn in turns, as JSON.

rocsweep's first call starts its engine, so the first time is a cold one and the rest are warm.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import rocsweep

PREVALENCE = 0.01

work, rows, rounds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(0)
labels = (random.random(rows) < PREVALENCE).astype(np.int64)
scores = 1 / (1 + np.exp(3 - random.normal(size=rows) - 2 * labels))
df = pd.DataFrame({"label": labels, "score": scores})

ours: dict[str, Callable[[], float]] = {
    "evaluate": lambda: rocsweep.evaluate(df)["models"][0]["rocAuc"],
    "roc_auc_score": lambda: rocsweep.metrics.roc_auc_score(labels, scores),
}
contenders: list[Callable[[], float]] = [ours[work], lambda: roc_auc_score(labels, scores)]
results: list[dict[str, list[float]]] = [{"answer": [], "times": []} for _ in contenders]
for _ in range(1 + rounds):
    for area_of, result in zip(contenders, results, strict=True):
        start = time.perf_counter()
        result["answer"].append(area_of())
        result["times"].append(1000 * (time.perf_counter() - start))
print(json.dumps(results))
