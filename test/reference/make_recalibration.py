"""Writes recalibration.json: scikit-learn's isotonic and logistic fits, with ties and weights."""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

random = np.random.default_rng(0)


def rows_of(count, scale, weighted):
    risk = random.normal(-2, 1.5, count)
    rows = {"labels": (random.random(count) < expit(risk)).astype(int), "scores": scale(risk)}
    return rows | ({"weights": random.gamma(2, 1, count).round(2)} if weighted else {})


def case_of(name, scale, weighted):
    fitting, held = rows_of(400, scale, weighted), rows_of(150, scale, weighted)
    weights = fitting.get("weights")
    to_input = logit if "probabilities" in name else np.asarray
    isotonic = IsotonicRegression(out_of_bounds="clip")
    isotonic.fit(fitting["scores"], fitting["labels"], weights)
    sigmoid = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14)
    sigmoid.fit(to_input(fitting["scores"])[:, None], fitting["labels"], weights)
    mapped = {
        "isotonic": isotonic.predict(held["scores"]),
        "sigmoid": sigmoid.predict_proba(to_input(held["scores"])[:, None])[:, 1],
    }
    figures = {
        method: {
            "probabilities": chances,
            "brier": brier_score_loss(held["labels"], chances, sample_weight=held.get("weights")),
            "logLoss": log_loss(held["labels"], chances, sample_weight=held.get("weights")),
        }
        for method, chances in mapped.items()
    }
    return {"name": name + weighted * ", weighted", "fitting": fitting, "held": held, **figures}


SCALES = {
    "probabilities": lambda risk: expit(0.7 * risk + 2).round(6),
    "tied probabilities": lambda risk: (
        expit(risk + 1).clip(0.05, 0.95).round(2) // 0.05 / 21 + 0.02
    ),
    "credit scores": lambda risk: (600 + 40 * risk).round(),
}
cases = [case_of(*scale, weighted) for scale in SCALES.items() for weighted in (False, True)]
text = json.dumps(cases, default=np.ndarray.tolist, separators=(",", ":"))
Path(__file__).with_name("recalibration.json").write_text(text + "\n")
