"""Write scikit-learn.json: seeded inputs, each with scikit-learn's value for every metric."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn import metrics

Array = NDArray[Any]

ROWS = 90
MAX_FPRS = [0.01, 0.1, 0.5, 1.0]
BETA = 3.0


def exact(values: Array) -> list[float | str]:
    """Scores and thresholds keep every bit. JSON has no infinity, so that becomes a string."""
    return ["Infinity" if value == np.inf else value for value in values.tolist()]


def rounded(values: Array) -> list[float]:
    """Rates are compared to a relative 1e-12, so further digits would only add bytes."""
    return [float(f"{value:.14g}") for value in values.tolist()]


def operating_point(
    labels: Array, scores: Array, weights: Array | None, threshold: float
) -> dict[str, float]:
    pair = (labels, (scores.astype(np.float64) >= threshold).astype(int))
    weighted = {"sample_weight": weights}
    ratio = {**weighted, "zero_division": 0}
    tn, fp, fn, tp = metrics.confusion_matrix(*pair, **weighted).ravel().tolist()
    return {
        "threshold": threshold,
        "tp": tp,
        "fp": fp,
        "tn": tn,
        "fn": fn,
        "accuracy": metrics.accuracy_score(*pair, **weighted),
        "balancedAccuracy": metrics.balanced_accuracy_score(*pair, **weighted),
        "precision": metrics.precision_score(*pair, **ratio),
        "recall": metrics.recall_score(*pair, **ratio),
        "specificity": metrics.recall_score(*pair, pos_label=0, **ratio),
        "fpr": fp / (fp + tn),
        "fnr": fn / (fn + tp),
        "npv": metrics.precision_score(*pair, pos_label=0, **ratio),
        "f1": metrics.f1_score(*pair, **ratio),
        "f2": metrics.fbeta_score(*pair, beta=2, **ratio),
        "f05": metrics.fbeta_score(*pair, beta=0.5, **ratio),
        "fBeta": metrics.fbeta_score(*pair, beta=BETA, **ratio),
        "mcc": metrics.matthews_corrcoef(*pair, **weighted),
        "kappa": metrics.cohen_kappa_score(*pair, **weighted),
    }


def partial_auc(
    labels: Array, scores: Array, weights: Array | None, max_fpr: float
) -> dict[str, float]:
    standardized = metrics.roc_auc_score(labels, scores, sample_weight=weights, max_fpr=max_fpr)
    # scikit-learn gives only McClish's standardised area; undo that for the raw one.
    chance = max_fpr**2 / 2
    raw = chance + (2 * standardized - 1) * (max_fpr - chance)
    return {"maxFpr": max_fpr, "raw": raw, "standardized": standardized}


def roc_curve(labels: Array, scores: Array, weights: Array | None, drop: bool) -> dict[str, Any]:
    fpr, tpr, thresholds = metrics.roc_curve(
        labels, scores, sample_weight=weights, drop_intermediate=drop
    )
    return {"fpr": rounded(fpr), "tpr": rounded(tpr), "thresholds": exact(thresholds)}


def describe(name: str, labels: Array, scores: Array, weights: Array | None) -> dict[str, Any]:
    pair = (labels, scores)
    weighted = {"sample_weight": weights}
    auc = metrics.roc_auc_score(*pair, **weighted)
    fpr, tpr, _ = metrics.roc_curve(*pair, **weighted)
    precision, recall, pr_thresholds = metrics.precision_recall_curve(*pair, **weighted)
    det_fpr, det_fnr, det_thresholds = metrics.det_curve(*pair, **weighted)
    tn, fp, fn, tp, thresholds = metrics.confusion_matrix_at_thresholds(*pair, **weighted)
    # A round value, an observed score (where >= differs from >), and one that flags nothing.
    cuts = [0.5, float(thresholds[len(thresholds) // 3]), float(scores.max()) + 1]
    return {
        "name": name,
        "float32": scores.dtype == np.float32,
        "labels": labels.tolist(),
        "scores": exact(scores),
        "weights": None if weights is None else exact(weights),
        "figures": {
            "rocAuc": auc,
            "gini": 2 * auc - 1,
            "averagePrecision": metrics.average_precision_score(*pair, **weighted),
            "prAuc": metrics.auc(recall, precision),
            "ks": float(np.abs(tpr - fpr).max()),
        },
        "partialAucs": [partial_auc(*pair, weights, max_fpr) for max_fpr in MAX_FPRS],
        "operatingPoints": [operating_point(*pair, weights, cut) for cut in cuts],
        "rocCurve": roc_curve(*pair, weights, drop=True),
        "fullRocCurve": roc_curve(*pair, weights, drop=False),
        "prCurve": {
            "precision": rounded(precision),
            "recall": rounded(recall),
            "thresholds": exact(pr_thresholds),
        },
        "detCurve": {
            "fpr": rounded(det_fpr),
            "fnr": rounded(det_fnr),
            "thresholds": exact(det_thresholds),
        },
        "confusionCurve": {
            "thresholds": exact(thresholds),
            "tp": rounded(tp),
            "fp": rounded(fp),
            "tn": rounded(tn),
            "fn": rounded(fn),
        },
    }


def main() -> None:
    random = np.random.default_rng(0)

    def draw(rows: int, prevalence: float) -> tuple[Array, Array, Array]:
        labels = (random.random(rows) < prevalence).astype(int)
        logits = random.normal(size=rows) + 1.2 * labels - 0.6
        return labels, logits, 1 / (1 + np.exp(-logits))

    def quarters(rows: int) -> Array:
        """Weights, some zero, whose sums are exact: rounding never decides which points drop."""
        return random.integers(0, 9, rows) / 4

    labels, logits, scores = draw(ROWS, 0.5)
    rare_labels, _, rare_scores = draw(1000, 0.01)
    cases = [
        describe("distinct scores", labels, scores, None),
        describe("distinct scores, weighted", labels, scores, quarters(ROWS)),
        describe("ties", labels, scores.round(1), None),
        describe("ties, weighted", labels, scores.round(1), quarters(ROWS)),
        describe("ties, fractional weights", labels, scores.round(1), random.lognormal(size=ROWS)),
        describe("float32", labels, scores.astype(np.float32), None),
        describe("float32, weighted", labels, scores.astype(np.float32), quarters(ROWS)),
        describe("rare positives", rare_labels, rare_scores.round(2), None),
        describe("rare positives, weighted", rare_labels, rare_scores.round(2), quarters(1000)),
        describe("logits", labels, (4 * logits).round(2), None),
        describe("worse than chance", labels, -logits.round(1), None),
    ]
    reference = {"scikitLearn": sklearn.__version__, "beta": BETA, "cases": cases}
    text = json.dumps(reference, separators=(",", ":"), allow_nan=False)
    Path(__file__).with_name("scikit-learn.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
