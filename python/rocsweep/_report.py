"""The result of a study."""

from __future__ import annotations

import html
import io
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from ._engines import answers, ask, engine
from ._errors import RocsweepError
from ._tables import ESTIMATES, estimates_of, table_names, table_of
from ._version import __version__

if TYPE_CHECKING:
    import pandas as pd

# src/report/json.ts writes the groups last, one on each line.
_GROUPS = b',\n  "groups": [\n'
_FRAME_STYLE = "width:100%;height:720px;border:0;resize:vertical;background:#fff"


def _numbers(value: Any) -> Any:
    if isinstance(value, list):
        return [_numbers(each) for each in value]
    return float(value) if value in ("Infinity", "-Infinity") else value


class Report(Mapping[str, Any]):
    """A read-only mapping with the JSON report's keys, which `evaluate` returns.

    An undefined figure is None, and an infinite one is a float. Only `mistakes` holds rows of data.
    """

    # Whether a notebook has shown it, and with it its warnings.
    _is_seen = False

    def __init__(self, source: bytes, infinite: Sequence[str], text: str, findings: bytes) -> None:
        self._json = source
        # The keys under which "Infinity" is a number, and not a name.
        self._infinite = frozenset(infinite)
        self._text = text
        # What the engine draws the page from.
        self._findings = findings
        self._version = __version__
        self._html: str | None = None
        self._groups: list[Any] | None = None
        self._groups_at = source.find(_GROUPS)
        head = source if self._groups_at < 0 else source[: self._groups_at] + b"}"
        self._head: dict[str, Any] = json.loads(head, object_hook=self._revived)

    def _revived(self, record: dict[str, Any]) -> dict[str, Any]:
        for key in self._infinite:
            if key in record:
                record[key] = _numbers(record[key])
        return record

    def _each_group(self) -> Iterator[Any]:
        """Parses one group at a time. There may be millions, which take less memory as text."""
        if self._groups_at < 0:
            return
        decoder = json.JSONDecoder(object_hook=self._revived if self._infinite else None)
        lines = io.BytesIO(self._json)
        lines.seek(self._groups_at + len(_GROUPS))
        for line in lines:
            if line.startswith(b"    {"):
                yield decoder.decode(line.rstrip(b",\n").decode())

    def __getitem__(self, key: str) -> Any:
        if key != "groups" or self._groups_at < 0:
            return self._head[key]
        if self._groups is None:
            self._groups = list(self._each_group())
        return self._groups

    def __contains__(self, key: object) -> bool:
        return key in list(self)

    def __iter__(self) -> Iterator[str]:
        return iter([*self._head, "groups"] if self._groups_at >= 0 else self._head)

    def __len__(self) -> int:
        return len(self._head) + (self._groups_at >= 0)

    def __repr__(self) -> str:
        return self._text

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_groups": None}

    @property
    def passed(self) -> bool:
        """Whether every gate of `min` and `gate` holds."""
        return all(gate["passed"] for gate in self.get("gates", []))

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes for this report."""
        return table_names(self._head, self._each_group)

    def table(self, name: str = "models", *, full: bool = False) -> pd.DataFrame:
        """One of `tables`, as a flat pandas DataFrame. With `full`, it has every figure."""
        if name != ESTIMATES:
            return table_of(name, self._head, self._each_group, full)
        with engine() as node:
            ask(node, {"estimates": sorted(self._infinite)}, self._json)
            return estimates_of([json.loads(body) for _, body in answers(node)])

    @overload
    def to_json(self, path: None = None) -> str: ...
    @overload
    def to_json(self, path: str | os.PathLike[str]) -> None: ...
    def to_json(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """What the command line's --json prints. Returns it, unless given a path to write it to."""
        if path is None:
            return self._json.decode()
        Path(path).expanduser().write_bytes(self._json)
        return None

    @overload
    def to_html(self, path: None = None) -> str: ...
    @overload
    def to_html(self, path: str | os.PathLike[str]) -> None: ...
    def to_html(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """The report as one page. Returns it, unless given a path to write it to."""
        if self._html is None:
            self._html = self._drawn()
        if path is None:
            return self._html
        Path(path).expanduser().write_bytes(self._html.encode())
        return None

    def _drawn(self) -> str:
        if self._version != __version__:
            raise RocsweepError(
                f"This report is from rocsweep {self._version}, so {__version__} cannot draw it. "
                "Evaluate the data again."
            )
        with engine() as node:
            ask(node, {"html": True}, self._findings)
            return b"".join(body for _, body in answers(node)).decode()

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart.
        page = html.escape(self.to_html())
        self._is_seen = True
        return (
            f'<iframe title="rocsweep report" sandbox style="{_FRAME_STYLE}" srcdoc="{page}">'
            "</iframe>"
        )
