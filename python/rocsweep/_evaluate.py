"""Passes a table and options to the engine, and returns its report."""

from __future__ import annotations

import contextlib
import json
import re
from typing import Any

import pyarrow as pa

from ._errors import RocsweepError
from ._node import ENGINE, started

_SECOND_TABLES = ("labels", "train", "reference", "choose_on")


def _camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def _stream_of(schema: pa.Schema) -> bytes:
    sink = pa.BufferOutputStream()
    pa.ipc.new_stream(sink, schema).close()
    return bytes(sink.getvalue())


def evaluate(data: Any, **options: Any) -> dict[str, Any]:
    from . import _spark

    options = {name: value for name, value in options.items() if value is not None}
    tables = {"data": data} | {name: options[name] for name in _SECOND_TABLES if name in options}
    # No path holds a NUL, so none can be taken for a table's id.
    ids = {name: f"\0{name}" for name in tables}
    request = {
        "data": [ids["data"]],
        "options": {_camel_case(name): ids.get(name, value) for name, value in options.items()},
        "tables": [
            {"id": ids[name], "name": name, "rows": table.count()} for name, table in tables.items()
        ],
        "isSpark": True,
    }
    with started(ENGINE / "main.cjs") as node, contextlib.closing(_spark.Cluster(tables)) as host:
        node.send(request)
        for table in tables.values():
            node.send({}, _stream_of(_spark.schema_of(table)))
        for header, body in node.packets():
            if "ask" in header:
                host.answer(node, header, body)
            elif header["answer"] == "error":
                raise RocsweepError(header["message"], header["code"])
            else:
                return dict(json.loads(body))
    raise RocsweepError("Node ended without an answer.", "WORKER_FAILED")
