"""Write studies.json: scikit-learn's calibration and multiclass figures."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.calibration import calibration_curve

Array = NDArray[Any]

HERE = Path(__file__).parent
ROWS = 80
CLASSES = 4


def calibration() -> dict[str, Any]:
    """Of the example's logistic model. The tests make the same weights from the row numbers."""
    table = np.loadtxt(HERE / "../../examples/breast-cancer.csv", delimiter=",", skiprows=1)
    labels, scores = table[:, 0], table[:, 1]

    def losses(weights: Array | None) -> dict[str, float]:
        return {
            "logLoss": metrics.log_loss(labels, scores, sample_weight=weights),
            "brier": metrics.brier_score_loss(labels, scores, sample_weight=weights),
        }

    def table_of(rows: int, strategy: str) -> list[dict[str, float]]:
        curve = calibration_curve(labels[:rows], scores[:rows], n_bins=10, strategy=strategy)
        return [
            {"observedRate": rate, "meanProbability": mean}
            for rate, mean in zip(*curve, strict=True)
        ]

    return {
        "plain": losses(None),
        "weighted": losses(np.arange(len(labels)) % 7 / 3),
        "uniform": table_of(len(labels), "uniform"),
        # Quantile bins agree only where the rows divide evenly among them.
        "quantileOfFirst560": table_of(560, "quantile"),
    }


def multiclass(labels: Array, scores: Array, weights: Array | None) -> dict[str, Any]:
    predictions = scores.argmax(axis=1)
    indicators = np.eye(CLASSES)[labels]

    def figures(average: str | None) -> dict[str, Any]:
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            labels, predictions, average=average, sample_weight=weights
        )
        found = {"precision": precision, "recall": recall, "f1": f1}
        found["fBeta"] = metrics.fbeta_score(
            labels, predictions, beta=3, average=average, sample_weight=weights
        )
        if average != "micro":
            found["rocAuc"] = metrics.roc_auc_score(
                labels, scores, average=average, multi_class="ovr", sample_weight=weights
            )
            found["averagePrecision"] = metrics.average_precision_score(
                indicators, scores, average=average, sample_weight=weights
            )
        return found

    each = figures(None)
    return {
        "confusion": metrics.confusion_matrix(labels, predictions, sample_weight=weights).tolist(),
        "accuracy": metrics.accuracy_score(labels, predictions, sample_weight=weights),
        "perClass": [{name: each[name][index] for name in each} for index in range(CLASSES)],
        **{average: figures(average) for average in ["macro", "weighted", "micro"]},
        "topKAccuracy": metrics.top_k_accuracy_score(labels, scores, sample_weight=weights),
        "logLoss": metrics.log_loss(labels, scores, sample_weight=weights),
    }


def main() -> None:
    random = np.random.default_rng(4)
    labels = random.choice(CLASSES, ROWS, p=[0.4, 0.3, 0.2, 0.1])
    odds = np.exp(random.normal(size=(ROWS, CLASSES)) + 1.2 * np.eye(CLASSES)[labels])
    scores = odds / odds.sum(axis=1, keepdims=True)
    # Repeated rows tie within each column.
    scores[60:] = scores[:20]
    weights = random.integers(0, 30, ROWS) / 10
    one_versus_one = metrics.roc_auc_score(labels, scores, multi_class="ovo")
    reference = {
        "scikit-learn": sklearn.__version__,
        "calibration": calibration(),
        "multiclass": {
            "labels": labels.tolist(),
            "scores": scores.tolist(),
            "weights": weights.tolist(),
            "plain": {**multiclass(labels, scores, None), "rocAucOvo": one_versus_one},
            "weighted": multiclass(labels, scores, weights),
        },
    }
    (HERE / "studies.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
