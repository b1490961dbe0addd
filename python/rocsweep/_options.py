"""The keyword arguments of `evaluate`. test/python-options.test.ts writes this file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, SupportsFloat, SupportsIndex, TypedDict


class Options(TypedDict, total=False):
    label: str | SupportsIndex | None
    score: str | SupportsIndex | Sequence[Any] | None
    labels: object
    positive: bool | str | SupportsFloat | None
    lower_is_positive: bool | str | SupportsIndex | Sequence[Any] | None
    logits: bool | None
    weight: str | SupportsIndex | None
    drop_missing: bool | None
    missing: Sequence[Any] | None
    where: str | Sequence[Any] | None
    on: str | SupportsIndex | None
    unlabelled: str | None
    by: str | SupportsIndex | Sequence[Any] | None
    date_order: str | None
    time_zone: str | None
    reference_group: str | SupportsIndex | None
    query: str | SupportsIndex | None
    at: SupportsFloat | Sequence[Any] | None
    find: str | Sequence[Any] | None
    mistakes: SupportsIndex | None
    show: str | Sequence[Any] | None
    threshold: SupportsFloat | Mapping[Any, SupportsFloat] | None
    best: str | None
    at_precision: SupportsFloat | None
    at_fpr: SupportsFloat | None
    at_recall: SupportsFloat | None
    top: SupportsIndex | None
    top_share: SupportsFloat | None
    cost_fp: str | SupportsFloat | None
    cost_fn: str | SupportsFloat | None
    choose_on: object
    expected_loss: bool | None
    ci: str | None
    against: str | SupportsIndex | None
    level: SupportsFloat | None
    replicates: SupportsIndex | None
    seed: SupportsIndex | None
    stratified: bool | None
    cluster: str | SupportsIndex | None
    true_prevalence: SupportsFloat | None
    recalibrate: str | None
    train_prevalence: SupportsFloat | Mapping[Any, SupportsFloat] | None
    train_negative_rate: SupportsFloat | Mapping[Any, SupportsFloat] | None
    beta: SupportsFloat | None
    zero_division: SupportsFloat | None
    max_fpr: SupportsFloat | None
    calibration: bool | None
    bins: SupportsIndex | None
    binning: str | None
    net_benefit: SupportsFloat | Sequence[Any] | None
    deciles: bool | None
    checks: bool | None
    features: str | Sequence[Any] | None
    train: object
    reference: object
    id: str | SupportsIndex | None
    classes: Sequence[Any] | None
    predicted: str | SupportsIndex | None
    top_k: SupportsIndex | None
    multilabel: Sequence[Any] | None
    metrics: Sequence[Any] | None
    plot_points: bool | None
    html: str | PathLike[str] | None
    title: str | None
    curves: str | PathLike[str] | None
    figures: str | PathLike[str] | None
    min: Mapping[Any, SupportsFloat] | None
    gate: str | Sequence[Any] | None
    baseline: str | PathLike[str] | Mapping[str, Any] | None
    delimiter: str | None
    decimal: str | None
    header: bool | None
    skip: SupportsIndex | None
    sheet: str | None
    memory: str | SupportsFloat | None
    temp_dir: str | PathLike[str] | None
    threads: SupportsIndex | None
    backend: str | None


LOWER_IS_BETTER = (
    "fp",
    "fn",
    "ece",
    "certainMistakes",
    "gap",
    "drift",
    "duplicates",
    "repeated",
    "inTraining",
    "dropped",
    "weakSpots",
    "equalErrorRate",
    "fpr",
    "fnr",
    "negativeLikelihoodRatio",
    "cost",
    "logLoss",
    "brier",
    "normalizedEntropy",
)
OF_RANKING = (
    "rocAuc",
    "partialAuc",
    "gini",
    "averagePrecision",
    "prAuc",
    "ks",
    "equalErrorRate",
)
OF_CALIBRATION = (
    "logLoss",
    "brier",
    "normalizedEntropy",
    "observedOverExpected",
    "ece",
)
