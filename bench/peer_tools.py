"""What the array peers and the file peers share."""

import resource
import sys
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def tuned_numpy_auc(labels: Array, scores: Array) -> float:
    """Split by class, sort each side, and rank the positives among the negatives."""
    is_positive = labels == 1
    # On an unpredictable mask, compress is quicker than boolean indexing.
    positives = scores.compress(is_positive)
    negatives = scores.compress(~is_positive)
    positives.sort()
    negatives.sort()
    below = int(negatives.searchsorted(positives, side="left").sum())
    not_above = int(negatives.searchsorted(positives, side="right").sum())
    return (below + not_above) / (2 * len(positives) * len(negatives))


def peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
