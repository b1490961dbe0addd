"""Exact ROC and precision-recall metrics for DataFrames and files."""

from . import metrics
from ._errors import RocsweepError, RocsweepWarning
from ._evaluate import evaluate
from ._options import Options
from ._report import Report
from ._scorer import scorer
from ._version import __version__

__all__ = [
    "Options",
    "Report",
    "RocsweepError",
    "RocsweepWarning",
    "__version__",
    "evaluate",
    "metrics",
    "scorer",
]
