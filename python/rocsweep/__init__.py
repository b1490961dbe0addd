"""Exact ROC and precision-recall metrics for DataFrames and files."""

from ._errors import RocsweepError
from ._evaluate import evaluate

__all__ = ["RocsweepError", "evaluate"]
__version__ = "0.1.0"
