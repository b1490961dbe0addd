"""Any figure of a report, as a scorer for scikit-learn."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arguments import check_names, invalid
from ._evaluate import run_study
from ._frames import is_a
from ._options import LOWER_IS_BETTER, OF_CALIBRATION, OF_RANKING, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A scorer gives these itself, or has no use for them.
_OWN = ("label", "score", "labels", "classes", "predicted", "multilabel", "gate", "min", "baseline")
_CHOOSING = ("threshold", "best", "at_precision", "at_fpr", "at_recall", "top", "top_share")


@dataclass(frozen=True, eq=False)
class Scorer:
    figure: str
    options: dict[str, Any]

    def __call__(self, estimator: Any, X: Any, y_true: Any, sample_weight: Any = None) -> float:  # noqa: N803
        scores, options = self._scores(estimator, X)
        # Options such as by= and cost_fn= may name the columns of X.
        has_columns = is_a(X, "pandas", "DataFrame") or is_a(X, "polars", "DataFrame")
        table = {name: X[name] for name in X.columns} if has_columns else {}
        table |= {"y_true": y_true, **scores}
        if sample_weight is not None:
            table["sample_weight"], options["weight"] = sample_weight, "sample_weight"
        figure = self.figure
        if figure in OF_CALIBRATION and "classes" not in options:
            figure = f"calibration.{figure}"
        steps = figure.split(".")
        if "calibration" in steps:
            options["calibration"] = True
        sign = -1 if any(step in LOWER_IS_BETTER for step in steps) else 1
        options |= {
            "label": "y_true",
            "score": list(scores),
            "gate": f"{figure}{'<' if sign < 0 else '>'}=0",
        }
        gates = run_study(table, options | self.options, is_brief=True)[0]["gates"]
        return float(
            np.min([math.nan if gate["value"] is None else sign * gate["value"] for gate in gates])
        )

    def _scores(self, estimator: Any, X: Any) -> tuple[dict[str, Any], dict[str, Any]]:  # noqa: N803
        """The columns of scores, and the options that say how to read them."""
        classes = np.asarray(estimator.classes_).tolist()
        # As for "roc_auc": margins do not tie where probabilities round to 0 or 1.
        only_ranks = self.figure in OF_RANKING and len(classes) == 2
        uses_margins = not hasattr(estimator, "predict_proba") or (
            only_ranks and hasattr(estimator, "decision_function")
        )
        scores = np.asarray(
            estimator.decision_function(X) if uses_margins else estimator.predict_proba(X)
        )
        if len(classes) > 2:
            return {f"y_score_{each}": scores[:, at] for at, each in enumerate(classes)}, {
                "classes": classes
            }
        positive = self.options.get("positive", classes[1])
        if positive not in classes:
            raise invalid(f"positive must be one of {classes}, not {positive!r}.", "positive")
        options = {"positive": positive}
        if not uses_margins:
            return {"y_score": scores[:, classes.index(positive)]}, options
        if not any(name in self.options for name in _CHOOSING):
            options["threshold"] = 0
        return {"y_score": scores if positive == classes[1] else -scores}, options


def scorer(figure: str, **options: Unpack[Options]) -> Scorer:
    """A scorer of `figure`, which is a gate's path, with the options of `evaluate`.

        GridSearchCV(model, grid, scoring=rocsweep.scorer("recall", at_fpr=0.01))

    A figure that should be low is negated. Of several, as with `groups.*.recall`, the worst counts,
    and an undefined one gives NaN. The report's warnings are not issued.
    """
    check_names(options)
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() & _OWN:
        raise invalid(f"{name} has no use in a scorer, which gets its rows from the search.", name)
    return Scorer(figure, given)
