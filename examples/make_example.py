"""Write breast-cancer.csv: out-of-fold probabilities of two models. Needs scikit-learn."""

import csv
from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# With all 30 features both models are nearly perfect, and their curves show nothing.
FEATURES = ["mean radius", "mean texture", "mean smoothness"]


def main() -> None:
    data = load_breast_cancer()
    features = data.data[:, [list(data.feature_names).index(name) for name in FEATURES]]
    # scikit-learn codes malignant as 0, but it is the class to detect.
    labels = 1 - data.target
    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "forest": RandomForestClassifier(n_estimators=200, random_state=0),
    }
    folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    scores = [
        cross_val_predict(model, features, labels, cv=folds, method="predict_proba")[:, 1].tolist()
        for model in models.values()
    ]
    with Path(__file__).with_name("breast-cancer.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["label", *models])
        writer.writerows(zip(labels.tolist(), *scores, strict=True))


if __name__ == "__main__":
    main()
