"""Write queries.json: scikit-learn's figures within each query, with tied scores."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.metrics import ndcg_score, roc_auc_score

DEPTHS = [1, 3, 10, 50]

random = np.random.default_rng(0)
query = random.permutation(np.repeat(np.arange(30), random.integers(2, 16, 30)))
labels = ((random.random(query.size) < 0.3) | (query == 0)).astype(int)
scores = random.integers(0, 4, query.size) + labels
rows = [query == each for each in np.unique(query)]
with_positive = [own for own in rows if labels[own].any()]
with_both = [own for own in with_positive if not labels[own].all()]
areas = [roc_auc_score(labels[own], scores[own]) for own in with_both]


def mean_ndcg(k: int) -> float:
    return float(np.mean([ndcg_score([labels[own]], [scores[own]], k=k) for own in with_positive]))


reference = {
    "version": sklearn.__version__,
    "query": query.tolist(),
    "labels": labels.tolist(),
    "scores": scores.tolist(),
    "queries": {
        "count": len(rows),
        "rocAuc": np.average(areas, weights=[own.sum() for own in with_both]),
        "at": [{"k": k, "ndcg": mean_ndcg(k)} for k in DEPTHS],
    },
}
Path(__file__).with_name("queries.json").write_text(json.dumps(reference) + "\n")
