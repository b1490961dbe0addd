"""Turns keyword arguments into JSON. The engine checks their values."""

from __future__ import annotations

import datetime
import difflib
import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from ._errors import RocsweepError
from ._options import Options

_LARGEST_EXACT = 2**53


def invalid(message: str, *options: str) -> RocsweepError:
    return RocsweepError(message, "INVALID_OPTION", options=options)


def check_names(names: Iterable[str]) -> None:
    known = Options.__annotations__
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name.lower(), known, n=1)
            remedy = f"Did you mean {near[0]}?" if near else f"They are {', '.join(known)}."
            raise invalid(f"{name!r} is not one of the keyword arguments. {remedy}", *near)


def path_of(path: str | os.PathLike[str]) -> str:
    text = os.path.expanduser(os.fsdecode(path))
    # The engine would take it for standard input.
    return os.path.join(os.curdir, text) if text == "-" else text


def paths_of(source: object) -> list[str] | None:
    parts: Any = source if isinstance(source, list | tuple) else [source]
    if parts and all(isinstance(part, str | os.PathLike) for part in parts):
        return [path_of(part) for part in parts]
    return None


def plain(name: str, value: Any) -> Any:
    if isinstance(value, str | bool):
        return value
    if isinstance(value, os.PathLike):
        return path_of(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) <= _LARGEST_EXACT else str(value)
    if isinstance(value, numbers.Real | Decimal):
        number = float(value)
        return number if math.isfinite(number) else {"\0": json.dumps(number)}
    if isinstance(value, Mapping):
        return {str(key): plain(name, each) for key, each in value.items()}
    if hasattr(value, "tolist") and getattr(value, "ndim", None) == 0:
        return plain(name, value.tolist())
    # A Series is a column's values, and a set has no order.
    is_refused = hasattr(value, "to_frame") and not hasattr(value, "names")
    if isinstance(value, Iterable) and not (is_refused or isinstance(value, set | bytes)):
        return [plain(name, each) for each in value]
    remedy = "Give a name, a number, a list or a dict. A column is given by its name in the table."
    if name == "label":
        remedy = "Give the name of a column, or give the labels themselves as labels=."
    raise invalid(f"{name} cannot be a {type(value).__name__}. {remedy}", name)
