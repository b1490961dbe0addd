"""The one exception."""

from __future__ import annotations


class RocsweepError(ValueError):
    """Bad input, or an engine that could not run. The message gives the cause and the remedy."""

    def __init__(self, message: str, code: str = "INVALID_INPUT") -> None:
        super().__init__(message)
        self.code = code
