"""Writes features.json: covariates' figures from pandas, NumPy, SciPy and scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import roc_auc_score

ROWS = 300
PERCENTS = {"min": 0, "p1": 1, "p5": 5, "p25": 25, "median": 50, "p75": 75, "p99": 99, "max": 100}

random = np.random.default_rng(16)
labels = (random.random(ROWS) < 0.2).astype(int)
base = random.normal(size=ROWS)
table = pd.DataFrame(
    {
        "amount": np.round(np.exp(base + labels), 2),
        "offset": 1e9 + np.round(base + random.normal(size=ROWS), 3),
        "count": random.poisson(3, ROWS).astype(float),
    }
)
table.loc[random.random(ROWS) < 0.1 + 0.3 * labels, "offset"] = np.nan
table.loc[random.random(ROWS) < 0.2, "count"] = np.nan
earlier = table.sample(200, random_state=1) + 0.5


def figures(name):
    has = table[name].notna()
    values = table[name][has]
    quantiles = {
        key: np.percentile(values, percent, method="inverted_cdf")
        for key, percent in PERCENTS.items()
    }
    reach = 1.5 * (quantiles["p75"] - quantiles["p25"])
    inside = values.between(quantiles["p25"] - reach, quantiles["p75"] + reach)
    return {
        "missing": int((~has).sum()),
        "distinct": values.nunique(),
        "mean": values.mean(),
        "standardDeviation": values.std(),
        "quantiles": quantiles,
        "outliers": int((~inside).sum()),
        "rocAuc": roc_auc_score(labels[has], values),
        "drift": {"ks": stats.ks_2samp(values, earlier[name].dropna()).statistic},
    }


def pearson(a, b):
    both = table[[a, b]].dropna()
    return stats.pearsonr(both[a], both[b]).statistic


def columns_of(frame):
    return {name: [None if np.isnan(value) else value for value in frame[name]] for name in frame}


pairs = [("amount", "offset"), ("amount", "count"), ("offset", "count")]
reference = {
    "labels": labels.tolist(),
    "columns": columns_of(table),
    "earlier": columns_of(earlier),
    "features": [figures(name) for name in table],
    "correlations": {f"{a} {b}": pearson(a, b) for a, b in pairs},
}
text = json.dumps(reference, separators=(",", ":"))
Path(__file__).with_name("features.json").write_text(text + "\n")
