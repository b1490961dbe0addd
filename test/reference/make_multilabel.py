"""Writes multilabel.json: scikit-learn's figures for rows with several labels."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import metrics

random = np.random.default_rng(0)
labels = (random.random((80, 3)) < [0.5, 0.3, 0.15]).astype(int)
scores = np.round(0.25 * labels + 0.75 * random.random(labels.shape), 2)
weights = np.round(3 * random.random(80), 1) * (random.random(80) > 0.1)


def figures(threshold: float, **options: Any) -> dict[str, Any]:
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, scores >= threshold, **options
    )
    found = {
        "rocAuc": metrics.roc_auc_score(labels, scores, **options),
        "averagePrecision": metrics.average_precision_score(labels, scores, **options),
        "precision": precision,
        "recall": recall,
        "f1": f1,
    }
    return {name: np.asarray(value).tolist() for name, value in found.items()}


def report(threshold: float, weight: Any) -> dict[str, Any]:
    each = figures(threshold, average=None, sample_weight=weight)
    each["support"] = (weight @ labels).tolist()
    return {
        "threshold": threshold,
        "perLabel": [{name: each[name][at] for name in each} for at in range(3)],
        **{
            average: figures(threshold, average=average, sample_weight=weight)
            for average in ["macro", "micro", "weighted"]
        },
    }


reference = {
    "labels": labels.tolist(),
    "scores": scores.tolist(),
    "weights": weights.tolist(),
    "plain": report(0.5, np.ones(80)),
    "weighted": report(0.4, weights),
}
Path(__file__).with_name("multilabel.json").write_text(json.dumps(reference) + "\n")
