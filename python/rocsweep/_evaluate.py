"""Passes tables and options to the engine, and returns its report."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

import pyarrow as pa

from ._arguments import check_names, invalid, paths_of, plain
from ._engines import answers, ask, engine
from ._frames import Frames
from ._node import Node
from ._notebook import warn_of
from ._options import Options
from ._report import Report
from ._sources import SECOND_TABLES, files_of, is_spark, local_tables, on_spark, unwrapped

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Host(Protocol):
    """Holds the rows, and answers the engine's requests for them."""

    def answer(self, node: Node, request: dict[str, Any], body: bytes, /) -> None: ...
    def close(self) -> None: ...


def _id_of(name: str) -> str:
    # No path holds a NUL, so none can be taken for a table's id.
    return f"\0{name}"


def _stream_of(schema: pa.Schema) -> bytes:
    sink = pa.BufferOutputStream()
    pa.ipc.new_stream(sink, schema).close()
    return bytes(sink.getvalue())


def _baseline_of(baseline: object) -> bytes | None:
    if isinstance(baseline, Report):
        return baseline.to_json().encode()
    if baseline is None or paths_of(baseline):
        return None
    raise invalid("baseline must be an earlier Report, or the path of its JSON.", "baseline")


def _working_folder() -> str | None:
    """None if it has been deleted."""
    with contextlib.suppress(FileNotFoundError):
        return os.getcwd()
    return None


def _send_study(node: Node, data: object, given: dict[str, Any], is_brief: bool) -> _Host:
    sources: dict[str, Any] = {"data": data}
    sources |= {name: given[name] for name in SECOND_TABLES if name in given}
    baseline = _baseline_of(given.get("baseline"))
    held = [name for name in given if name in SECOND_TABLES or (name == "baseline" and baseline)]
    options = {
        name: _id_of(name) if name in held else plain(name, value) for name, value in given.items()
    }
    host: _Host
    parts: dict[str, list[str]] = {}
    spark = None
    if is_spark(data):
        from . import _spark

        sources = {name: unwrapped(source) for name, source in sources.items()}
        session = sources["data"].sparkSession
        spark = {"timeZone": session.conf.get("spark.sql.session.timeZone")}
        tables = {name: on_spark(session, name, source) for name, source in sources.items()}
        # Spark Connect 3.5 counts with a NumPy integer.
        shapes = [(_spark.schema_of(table), int(table.count()), 0) for table in tables.values()]
        host = _spark.Cluster(tables)
    else:
        parts = {name: paths for name, each in sources.items() if (paths := files_of(name, each))}
        tables = local_tables({name: sources[name] for name in sources if name not in parts}, given)
        shapes = [(frame.schema, frame.rows, frame.index_levels) for frame in tables.values()]
        host = Frames(tables)
    study = {
        "data": [_id_of("data")],
        "options": options,
        "tables": [
            {"id": _id_of(name), "name": name, "rows": rows, "indexLevels": levels}
            for name, (_, rows, levels) in zip(tables, shapes, strict=True)
        ],
        "parts": {_id_of(name): paths for name, paths in parts.items()},
        "hasBaseline": baseline is not None,
        "spark": spark,
        "folder": _working_folder(),
        "isBrief": is_brief,
    }
    ask(node, {"study": study})
    for schema, _, _ in shapes:
        node.send({}, _stream_of(schema))
    if baseline is not None:
        node.send({}, baseline)
    return host


def run_study(
    data: object, options: Mapping[str, Any], is_brief: bool = False
) -> tuple[Report, list[str]]:
    """The report and its warnings. A brief one has only its figures, and cannot be shown."""
    given = {name: value for name, value in options.items() if value is not None}
    json = io.BytesIO()
    shown: dict[str, Any] = {"text": "", "warnings": []}
    # Node starts while the tables are prepared.
    with engine() as node, contextlib.closing(_send_study(node, data, given, is_brief)) as host:
        for header, body in answers(node):
            if "ask" in header:
                host.answer(node, header, body)
            elif header["answer"] == "json":
                json.write(body)
            else:
                shown, findings = shown | header, body
    return Report(json.getvalue(), shown["infinite"], shown["text"], findings), shown["warnings"]


def evaluate(data: object, **options: Unpack[Options]) -> Report:
    """Evaluates a classifier's scores, and returns the report.

    `data` is a path, a list of parts, a pandas, polars or Spark DataFrame, an Arrow table, or a
    mapping of arrays. So are `labels`, `train`, `reference` and `choose_on`, and `labels` may also
    be a Series or an array. The options are the command line's flags in snake case, and None leaves
    one out.

        report = evaluate(df, label="is_fraud", score=["a", "b"], by="country")
        report["models"][0]["rocAuc"]
        report.table("groups")

    Raises RocsweepError, and issues each of the report's warnings as a RocsweepWarning, unless
    a notebook shows the report.
    """
    check_names(options)
    report, cautions = run_study(data, options)
    warn_of(report, cautions)
    return report
