"""Build a fraud model from start to finish, and judge each step with rocsweep.

    python examples/imbalanced.py FOLDER

Prints each step's figures, and writes FOLDER/report.html. The payments are simulated, so which
model wins here says nothing about which will win on yours.
"""

import argparse
import math
import textwrap
import warnings
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rocsweep
from catboost import CatBoostClassifier
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from lightgbm import LGBMClassifier
from simulated_fraud import simulate_payments
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from xgboost import XGBClassifier

SEED = 0
ROWS = 60_000
FOLDS = 5
LABEL = "is_fraud"
HEAVY_TAILED = ["amount", "distance_km"]  # As step 1 finds.
REVIEW_COST = 10  # Of a false alarm. A missed fraud costs its amount.
RATIO = 0.25  # Frauds for each honest payment, after resampling.

# Small and untuned, to keep the example quick.
TREES: dict[str, Any] = {
    "n_estimators": 80,
    "max_depth": 4,
    "learning_rate": 0.1,
    "random_state": SEED,
}
LEARNERS = {
    "lasso": LogisticRegression(l1_ratio=1, C=0.1, solver="liblinear", random_state=SEED),
    "xgboost": XGBClassifier(**TREES, n_jobs=1),
    "lightgbm": LGBMClassifier(**TREES, min_child_weight=1, n_jobs=1, verbose=-1),
    "catboost": CatBoostClassifier(**TREES, thread_count=1, verbose=0, allow_writing_files=False),
}
SAMPLERS = {
    "plain": None,
    "under": RandomUnderSampler(sampling_strategy=RATIO, random_state=SEED),
    "smote": SMOTE(sampling_strategy=RATIO, random_state=SEED),
    "adasyn": ADASYN(sampling_strategy=RATIO, random_state=SEED),
}
MODELS = {f"{a}_{b}": (a, b) for a, b in product(LEARNERS, SAMPLERS)}
BASELINE = "lasso_plain"


def say(text: str) -> None:
    print(textwrap.fill(text, 100), end="\n\n", flush=True)


def show(table: pd.DataFrame) -> None:
    print(table.to_string(na_rep="", float_format="{:.4f}".format), end="\n\n", flush=True)


def split(rows: pd.DataFrame, share: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sets aside a share of each class."""
    rest, aside = train_test_split(rows, test_size=share, stratify=rows[LABEL], random_state=SEED)
    return rest, aside


# 1. Check the covariates


def check_covariates(train: pd.DataFrame) -> rocsweep.Report:
    report = rocsweep.evaluate(train, label=LABEL, features="all")
    say(f"{report['rows']:,} training rows, of which {report['positives']} are fraud.")
    for finding in report["featureFindings"]:
        say(f"{'Serious' if finding['serious'] else 'Advice'}: {finding['problem']}")
    return report


def clean(rows: pd.DataFrame, checked: rocsweep.Report) -> pd.DataFrame:
    """Acts on the findings. On real data, first ask when a suspected leak is recorded."""
    for finding in checked["featureFindings"]:
        if finding["kind"] in ("leak", "nearCopy"):
            # Of a near copy's two columns, the first stays.
            rows = rows.drop(columns=finding["columns"][-1], errors="ignore")
    for feature in checked["features"]:
        if rare := feature.get("rareLevels"):
            rows = rows.replace({feature["column"]: dict.fromkeys(rare, "other")})
    return rows


# 2. Train, and rank across folds


def encode(train: pd.DataFrame, *others: pd.DataFrame) -> list[pd.DataFrame]:
    """Turns each table into numbers, with medians, scales and levels from `train` alone."""
    numeric = train.select_dtypes("number").columns
    logarithms = make_pipeline(FunctionTransformer(np.log1p), StandardScaler())
    # That a value is missing tells of fraud, so it gets a column of its own.
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    levels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = make_column_transformer(
        (logarithms, HEAVY_TAILED),
        (numbers, numeric.drop([LABEL, *HEAVY_TAILED])),
        (levels, train.columns.drop(numeric)),
        verbose_feature_names_out=False,
    )
    encoder.set_output(transform="pandas").fit(train.drop(columns=LABEL))
    return [encoder.transform(rows).join(rows[LABEL]) for rows in (train, *others)]


def resample(rows: pd.DataFrame, sampler: Any) -> pd.DataFrame:
    if sampler is None:
        return rows
    covariates, labels = clone(sampler).fit_resample(rows.drop(columns=LABEL), rows[LABEL])
    return pd.DataFrame(covariates).assign(**{LABEL: labels})


def fit(learner: str, rows: pd.DataFrame) -> Any:
    return clone(LEARNERS[learner]).fit(rows.drop(columns=LABEL), rows[LABEL])


def predict(model: Any, rows: pd.DataFrame) -> np.ndarray:
    return np.asarray(model.predict_proba(rows.drop(columns=LABEL))[:, 1], dtype=float)


def cross_validate(train: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, float]]:
    """Each model's out-of-fold scores, and the share of fraud in the rows that it learnt from."""
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(train, train[LABEL])
    scores = []
    prevalence = dict.fromkeys(MODELS, 0.0)
    for fold, (inside, outside) in enumerate(folds, start=1):
        fitting, held_out = encode(train.iloc[inside], train.iloc[outside])
        # Resample after the split, and never the rows to be scored.
        samples = {name: resample(fitting, sampler) for name, sampler in SAMPLERS.items()}
        scored = held_out[[LABEL]].assign(fold=fold)
        for name, (learner, sampler) in MODELS.items():
            scored[name] = predict(fit(learner, samples[sampler]), held_out)
            prevalence[name] += samples[sampler][LABEL].mean() / FOLDS
        scores.append(scored)
    return pd.concat(scores), prevalence


def rank(scores: pd.DataFrame) -> str:
    """Ranks by average precision (AP), which suits rare positives. Returns the first model."""
    report = rocsweep.evaluate(scores, label=LABEL, score=list(MODELS), by="fold")
    table = pd.DataFrame(
        {
            "ROC AUC": model["rocAuc"],
            "AP": model["averagePrecision"],
            "SD across folds": model["acrossGroups"]["standardDeviation"]["averagePrecision"],
        }
        for model in report["models"]
    ).set_axis(list(MODELS))
    best = str(table["AP"].idxmax())
    table = table.join(compare(scores, best)).sort_values("AP", ascending=False)
    show(table)

    # The best was picked after the fact, so any pair might have been tested (Bonferroni).
    limit = 0.05 / math.comb(len(MODELS), 2)
    behind = int((table["p"] < limit).sum())
    say(
        f"{best} has the highest AP; guessing would give {report['prevalence']:.4f}. Of the other "
        f"{len(MODELS) - 1}, {behind} are clearly behind it (p < {limit:.4f}, which allows for the "
        "number of pairs). The tests leave out the chance in training."
    )
    return best


def compare(scores: pd.DataFrame, best: str) -> pd.DataFrame:
    """Each model's AP minus the best's, by a paired bootstrap of the same rows."""
    report = rocsweep.evaluate(
        scores, label=LABEL, score=list(MODELS), against=best, ci="bootstrap", replicates=5000
    )
    gaps = {pair["a"]: pair["others"]["averagePrecision"] for pair in report["comparisons"]}
    return pd.DataFrame(
        {"AP minus best": gap["difference"], "p": gap["p"]} for gap in gaps.values()
    ).set_axis(list(gaps))


# 3. Correct the probabilities


def resampled_only(prevalence: dict[str, float]) -> dict[str, float]:
    return {name: share for name, share in prevalence.items() if MODELS[name][1] != "plain"}


def calibration(scores: pd.DataFrame, **options: Any) -> pd.DataFrame:
    report = rocsweep.evaluate(scores, label=LABEL, score=list(MODELS), calibration=True, **options)
    figures = {"logLoss": "log loss", "observedOverExpected": "O/E"}
    table = pd.DataFrame([model["calibration"] for model in report["models"]], index=list(MODELS))
    return table[list(figures)].rename(columns=figures)


def correct(scores: pd.DataFrame, prevalence: dict[str, float]) -> None:
    """A model that learnt from resampled rows expects too much fraud. Two corrections undo that."""
    is_fitted_on = scores["fold"] <= FOLDS // 2
    fitting, held_out = scores[is_fitted_on], scores[~is_fitted_on]
    tables = {
        "as trained": calibration(held_out),
        "odds shifted": calibration(held_out, train_prevalence=resampled_only(prevalence)),
        "recalibrated": calibration(held_out, recalibrate="sigmoid", choose_on=fitting),
    }
    show(pd.concat(tables, axis="columns"))
    say(
        "O/E is frauds observed over frauds expected, and should be 1. Shifting the odds assumes "
        "that resampling changed only the share of fraud, which trees, SMOTE and ADASYN do not "
        "bear out. Recalibration assumes nothing of the training, but needs other rows to fit on."
    )


# 4. Catch over-sampling before the split


def audit_split(fitting: pd.DataFrame, held_out: pd.DataFrame, real: pd.DataFrame) -> pd.Series:
    """Looks for signs that `held_out` is no fair test. `real` rows were never resampled."""
    model = fit("xgboost", fitting)
    report = rocsweep.evaluate(
        held_out.assign(score=predict(model, held_out)),
        label=LABEL,
        score="score",
        features="all",
        train=fitting.assign(score=predict(model, fitting)),
    )
    honest = rocsweep.evaluate(real.assign(score=predict(model, real)), label=LABEL, score="score")
    flag = next(feature for feature in report["features"] if feature["column"] == "channel_web")
    return pd.Series(
        {
            "held-out frauds": f"{report['positives']:,}",
            "  that are copies of training rows": (
                f"{report['duplicates']['inTrainingByClass']['positive']:,}"
            ),
            "share of fraud, held-out rows": f"{report['prevalence']:.1%}",
            "share of fraud, real rows": f"{honest['prevalence']:.1%}",
            "values of the 0/1 column channel_web": f"{flag['distinct']:,}",
            "ROC AUC, held-out rows": f"{report['models'][0]['rocAuc']:.3f}",
            "ROC AUC, real rows": f"{honest['models'][0]['rocAuc']:.3f}",
        }
    )


def catch_early_oversampling(train: pd.DataFrame, validation: pd.DataFrame) -> None:
    rows, real = encode(train, validation)
    copier = RandomOverSampler(sampling_strategy=RATIO, random_state=SEED)
    fitting, held_out = split(rows, 0.3)
    audits = {
        "split, then SMOTE": audit_split(resample(fitting, SAMPLERS["smote"]), held_out, real),
        # The mistake, twice. Do not copy these two lines.
        "copy, then split": audit_split(*split(resample(rows, copier), 0.3), real),
        "SMOTE, then split": audit_split(*split(resample(rows, SAMPLERS["smote"]), 0.3), real),
    }
    show(pd.DataFrame(audits))
    say(
        "Only the first column is done right. The check for copies catches random over-sampling. "
        "It cannot catch SMOTE, whose rows lie between real ones. Look instead for too much fraud "
        "among the held-out rows, values that no payment can have, and a ROC AUC that falls on "
        "rows set aside before any resampling."
    )


# 5. Choose a threshold by cost, and test once


def final_report(
    best: str, train: pd.DataFrame, validation: pd.DataFrame, test: pd.DataFrame
) -> rocsweep.Report:
    """Refits the best model and the baseline. The test rows have had no part in any choice."""
    names = list(dict.fromkeys([best, BASELINE]))
    tables = [rows.copy() for rows in (train, validation, test)]
    encoded = encode(*tables)
    for name in names:
        learner, sampler = MODELS[name]
        sample = resample(encoded[0], SAMPLERS[sampler])
        model = fit(learner, sample)
        for rows, covariates in zip(tables, encoded, strict=True):
            rows[name] = predict(model, covariates)
    train, validation, test = tables
    return rocsweep.evaluate(
        test,
        label=LABEL,
        score=names,
        best="cost",
        cost_fp=REVIEW_COST,
        cost_fn="amount",
        choose_on=validation,
        ci="bootstrap",
        recalibrate="sigmoid",
        train=train,
        features="all",
        by="channel",
        title="Simulated fraud: the test rows",
    )


def describe_costs(report: rocsweep.Report) -> None:
    say(f"A false alarm costs {REVIEW_COST}, and a missed fraud its amount. On the test rows:")
    for model in report["models"]:
        point = model["operatingPoint"]
        interval = point["intervals"]["cost"]
        say(
            f"{model['score']} at about {point['threshold']:.2f} catches {point['tp']} of "
            f"{report['positives']} frauds, with {point['fp']} false alarms. It costs "
            f"{point['cost']:,.0f} (95% interval {interval['lower']:,.0f} to "
            f"{interval['upper']:,.0f}), against {point['costOfNothing']:,.0f} for doing nothing."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Build and judge a model on simulated fraud.")
    parser.add_argument("folder", type=Path, help="where to write report.html")
    page = parser.parse_args().folder / "report.html"
    page.parent.mkdir(parents=True, exist_ok=True)
    # The steps print their own findings, and the page lists its warnings. Keep them on at work.
    warnings.simplefilter("ignore", rocsweep.RocsweepWarning)

    # Split before anything else. Real payments should be split by time, or by customer.
    train, rest = split(simulate_payments(ROWS, SEED), 0.5)
    validation, test = split(rest, 0.5)

    say("1. Check the covariates")
    checked = check_covariates(train)
    train, validation, test = (clean(rows, checked) for rows in (train, validation, test))
    say(f"Kept: {', '.join(train.columns.drop(LABEL))}.")

    say(f"2. Train {len(MODELS)} models, and rank their scores out of {FOLDS} folds")
    scores, prevalence = cross_validate(train)
    best = rank(scores)

    say("3. Correct the probabilities")
    correct(scores, prevalence)

    say("4. Catch over-sampling before the split")
    catch_early_oversampling(train, validation)

    say("5. Choose a threshold by cost on the validation rows, and test once")
    report = final_report(best, train, validation, test)
    describe_costs(report)
    report.to_html(page)
    print(f"Wrote {page}")


if __name__ == "__main__":
    main()
