"""The one exception, and the one category of warning."""

from __future__ import annotations

from collections.abc import Sequence


class RocsweepError(ValueError):
    """Bad input, or an engine that could not run. The message gives the cause and the remedy.

    `code` is stable, and the wording is not. `file`, `line`, `row` (both from 1) and `column` give
    the place where it is known, and `options` the keyword arguments that the remedy names.
    """

    def __init__(
        self,
        message: str,
        code: str = "INVALID_INPUT",
        *,
        file: str | None = None,
        line: int | None = None,
        row: int | None = None,
        column: str | None = None,
        options: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.file = file
        self.line = line
        self.row = row
        self.column = column
        self.options = tuple(options)


class RocsweepWarning(UserWarning):
    """A reason to doubt a report's figures, or a gate that failed."""
