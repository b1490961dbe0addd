"""Issues a report's warnings where nobody would otherwise see them."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._errors import RocsweepWarning

if TYPE_CHECKING:
    from ._report import Report

# Of the cell that is running: each report, with the warnings that the user's filters let through.
_held: list[tuple[Report, list[warnings.WarningMessage]]] = []


def _notebook() -> Any:
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if hasattr(shell, "kernel") else None


def _show_unseen(_: object = None) -> None:
    unseen = {
        str(each.message): each for report, own in _held if not report._is_seen for each in own
    }
    _held.clear()
    for each in unseen.values():
        warnings.showwarning(each.message, each.category, each.filename, each.lineno)


def warn_of(report: Report, cautions: Sequence[str]) -> None:
    """Warns. A notebook holds the warnings until the cell ends: a displayed report shows them."""
    shell = _notebook() if cautions else None
    if shell is None:
        for caution in cautions:
            warnings.warn(caution, RocsweepWarning, stacklevel=3)
        return
    # A filter that turns them into errors still raises here.
    with warnings.catch_warnings(record=True) as caught:
        for caution in cautions:
            warnings.warn(caution, RocsweepWarning, stacklevel=3)
    if _show_unseen not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _show_unseen)
    _held.append((report, caught))
