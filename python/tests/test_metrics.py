"""rocsweep.metrics and rocsweep.scorer, beside scikit-learn."""

import inspect
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rocsweep import RocsweepError, metrics, scorer

# The oldest versions that are tested have no scikit-learn.
theirs = pytest.importorskip("sklearn.metrics")
from sklearn.datasets import make_classification  # noqa: E402
from sklearn.linear_model import LogisticRegression  # noqa: E402
from sklearn.model_selection import cross_val_score  # noqa: E402
from sklearn.svm import LinearSVC  # noqa: E402

random = np.random.default_rng(0)
Y = random.integers(0, 2, 200)
SCORES = random.normal(size=200) + Y
WEIGHTS = random.integers(0, 4, 200) / 2
CLASSES = random.integers(0, 4, 200)
CHANCES = random.dirichlet([1] * 4, 200)
TAGS = np.column_stack([Y, 1 - Y, CLASSES % 2, CLASSES // 3])


def outcome(function, *args, **options):
    """The result or the kind of error, and whether it warned."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return function(*args, **options), bool(caught)
        except (ValueError, NotImplementedError):
            return ValueError, False


def check(name, *args, **options):
    (ours, warned), (expected, should_warn) = (
        outcome(getattr(module, name), *args, **options) for module in (metrics, theirs)
    )
    if ours is ValueError or expected is ValueError:
        assert ours is expected
        return
    assert warned == should_warn and isinstance(
        ours, type(expected) if np.ndim(ours[0] if isinstance(ours, tuple) else ours) else float
    )
    for own, other in zip(
        *(each if isinstance(each, tuple) else [each] for each in (ours, expected)), strict=True
    ):
        np.testing.assert_allclose(own, other, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("name", metrics.__all__)
def test_the_arguments_are_the_same(name):
    ours, expected = (
        inspect.signature(getattr(each, name)).parameters for each in (metrics, theirs)
    )
    shape = [
        [(each.name, each.kind, each.default) for each in own.values()] for own in (ours, expected)
    ]
    assert shape[0] == shape[1]


LABELS = {
    "0 and 1": Y,
    "-1 and 1": 2 * Y - 1,
    "1 and 2": Y + 1,
    "booleans": Y == 1,
    "floats": Y.astype(float).tolist(),
    "words": np.array(["ham", "spam"])[Y],
    "a Series of words": pd.Series(np.array(["ham", "spam"], object)[Y], index=range(200, 0, -1)),
    "a column": Y[:, None],
    "only negatives": 0 * Y,
    "only positives": 0 * Y + 1,
    "three classes": CLASSES % 3,
    "fractions": Y / 2,
    "a NaN": np.append(Y[1:], np.nan),
    "too few": Y[1:],
}


@pytest.mark.parametrize("name", metrics.__all__)
@pytest.mark.parametrize("labels", LABELS)
def test_two_classes(name, labels):
    variants = [{}, {"sample_weight": WEIGHTS}]
    if name == "roc_auc_score":
        variants += [{"max_fpr": 0.2, "sample_weight": WEIGHTS}, {"max_fpr": 0}]
    else:
        variants += [{"pos_label": each} for each in (("spam",) if "words" in labels else (0, 2))]
    if name.endswith("curve"):
        variants += [{"drop_intermediate": each} for each in (True, False)]
    for scores in SCORES, SCORES.round(), SCORES.astype(np.float32), -SCORES[::-1][::-1], [1] * 200:
        for options in variants:
            check(name, LABELS[labels], scores, **options)


@pytest.mark.parametrize("name", metrics.__all__)
@pytest.mark.parametrize(
    "scores",
    [np.append(SCORES[1:], np.nan), np.append(SCORES[1:], np.inf), CHANCES[:, :2], ["a"] * 200, []],
)
def test_bad_scores(name, scores):
    with pytest.raises(RocsweepError, match="y_score"):
        getattr(metrics, name)(Y, scores)


@pytest.mark.parametrize("average", ["macro", "weighted", "micro", "samples", None, "mean"])
@pytest.mark.parametrize("weights", [None, WEIGHTS + 1])
def test_classes_and_labels(average, weights):
    options = {"average": average, "sample_weight": weights}
    words = np.array(list("abcd"))[CLASSES]
    for kind in "ovr", "ovo", "raise":
        check("roc_auc_score", words, CHANCES, multi_class=kind, **options)
        check("roc_auc_score", CLASSES % 3, CHANCES, multi_class=kind, labels=range(4), **options)
        check("roc_auc_score", CLASSES, 2 * CHANCES, multi_class=kind, **options)
    check("average_precision_score", CLASSES, CHANCES, **options)
    for name in "roc_auc_score", "average_precision_score":
        check(name, TAGS, CHANCES.round(1), **options)


def test_what_cannot_be_honoured_is_named():
    with pytest.raises(RocsweepError, match="sample_weight"):
        metrics.roc_auc_score(Y, SCORES, sample_weight=WEIGHTS - 1)


def test_arrays_need_no_pandas():
    call = "rocsweep.metrics.roc_curve([0, 1], [0, 1])"
    code = f"import sys, rocsweep; {call}; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)


X, TARGET = make_classification(400, weights=[0.8], flip_y=0.1, random_state=0)


@pytest.mark.filterwarnings("error::rocsweep.RocsweepWarning")
@pytest.mark.parametrize(
    ("figure", "name", "model", "target"),
    [
        ("rocAuc", "roc_auc", LogisticRegression(), np.array(["ham", "spam"])[TARGET]),
        ("averagePrecision", "average_precision", LinearSVC(), TARGET),
        ("f1", "f1", LinearSVC(), TARGET),
        ("brier", "neg_brier_score", LogisticRegression(), TARGET),
        ("logLoss", "neg_log_loss", LogisticRegression(), TARGET + (X[:, 0] > 0)),
        ("macro.f1", "f1_macro", LogisticRegression(), TARGET + (X[:, 0] > 0)),
    ],
)
def test_a_scorer_is_scikit_learns(figure, name, model, target):
    ours = cross_val_score(
        model, X, target, scoring=pickle.loads(pickle.dumps(scorer(figure))), error_score="raise"
    )
    np.testing.assert_allclose(ours, cross_val_score(model, X, target, scoring=name))


@pytest.mark.filterwarnings("error::rocsweep.RocsweepWarning")
def test_a_scorer_takes_options_and_columns():
    table = pd.DataFrame(X).add_prefix("x").assign(amount=np.arange(400))
    model = LogisticRegression(max_iter=1000).fit(table, TARGET)
    chances = model.predict_proba(table)[:, 1]
    fpr, tpr, _ = theirs.roc_curve(TARGET, chances, drop_intermediate=False)
    assert scorer("recall", at_fpr=0.05)(model, table, TARGET) == tpr[fpr <= 0.05].max()
    cost = np.where(chances >= 0.5, 3 * (1 - TARGET), TARGET * table.amount).sum()
    assert scorer("cost", cost_fp=3, cost_fn="amount")(model, table, TARGET) == -cost
    with pytest.raises(RocsweepError, match="no figure"):
        scorer("recal")(model, table, TARGET)
