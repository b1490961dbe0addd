"""Usage: python on_pandas.py ROWS. Times rocsweep and scikit-learn in turns, and prints JSON."""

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

ROUNDS = 3
PREVALENCE = 0.01

random = np.random.default_rng(0)
labels = (random.random(int(sys.argv[1])) < PREVALENCE).astype(np.int64)
logits = random.normal(size=len(labels)) + 2 * labels - 3
df = pd.DataFrame({"label": labels, "score": 1 / (1 + np.exp(-logits))})

contenders: list[Callable[[], float]] = [
    lambda: rocsweep.evaluate(df)["models"][0]["rocAuc"],
    lambda: roc_auc_score(df["label"], df["score"]),
]
results: list[dict[str, list[float]]] = [{"answer": [], "times": []} for _ in contenders]
for _ in range(ROUNDS):
    for area_of, result in zip(contenders, results, strict=True):
        start = time.perf_counter()
        result["answer"].append(area_of())
        result["times"].append(1000 * (time.perf_counter() - start))
print(json.dumps(results))
