"""Tables in this process, as Arrow. A column is converted only when the engine asks for it."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ._arguments import invalid
from ._node import Node

# A label and a score of this many rows fit in the pipe, so the engine need not wait for them.
_BATCH_ROWS = 60_000


@dataclass(frozen=True)
class Frame:
    # Only names and nesting count: the columns are sent with their own types.
    schema: pa.Schema
    rows: int
    # The columns at these positions.
    select: Callable[[Sequence[int]], pa.Table]
    # How many of the last columns are levels of pandas' index.
    index_levels: int = 0


def is_a(value: object, module: str, *kinds: str) -> bool:
    """Imports nothing: a value cannot come from a library that has not been loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, kind) for kind in kinds))


def _of_arrow(table: pa.Table) -> Frame:
    return Frame(table.schema, table.num_rows, table.select)


def _with_leaves(dtype: Any, replace: Callable[[Any], Any]) -> Any:
    """A polars type, with each type inside its lists and records replaced."""
    import polars as pl

    if isinstance(dtype, pl.Struct):
        return pl.Struct({each.name: _with_leaves(each.dtype, replace) for each in dtype.fields})
    if isinstance(dtype, pl.Array):
        return pl.Array(_with_leaves(dtype.inner, replace), dtype.size)
    if isinstance(dtype, pl.List):
        return pl.List(_with_leaves(dtype.inner, replace))
    return replace(dtype)


def _of_polars(frame: Any) -> Frame:
    import polars as pl

    lazy = frame.lazy()
    types = lazy.collect_schema()

    def exportable(dtype: Any) -> Any:
        # Arrow has no 128-bit integers, and its decimals hold too few digits for them.
        return pl.String if str(dtype) in ("Int128", "UInt128") else dtype

    def select(places: Sequence[int]) -> pa.Table:
        chosen = lazy.select(pl.nth(list(places))).collect()
        spelt = [
            pl.Series(each.name, [None if one is None else str(one) for one in each], pl.String)
            for each in chosen
            if each.dtype == pl.Object
        ]
        chosen = chosen.with_columns(spelt)
        columns = [each.cast(_with_leaves(each.dtype, exportable)) for each in chosen]
        return pl.DataFrame(columns).to_arrow()

    nested = {name: _with_leaves(dtype, lambda _: pl.String) for name, dtype in types.items()}
    schema = pl.DataFrame(schema=nested).to_arrow().schema
    return Frame(schema, lazy.select(pl.len()).collect().item(), select)


def _column_of(values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if is_a(values, "polars", "Series"):
        return _of_polars(values.to_frame()).select([0]).column(0)
    if type(values) is np.ndarray and values.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(_column_of(values.ravel()), values.shape[1])
    if type(values) is np.ndarray and values.dtype.kind in "iuf" and values.dtype.isnative:
        buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)
    import pandas as pd

    from ._pandas import array_of

    return array_of(pd.Series(values))


def _of_mapping(name: str, source: Mapping[Any, Any]) -> Frame:
    """Columns are paired by position."""
    names = [str(key) for key in source]
    columns: list[Any] = [each if is_column(each) else np.asarray(each) for each in source.values()]
    for key, column in zip(names, columns, strict=True):
        if getattr(column, "ndim", 1) not in (1, 2):
            raise invalid(f"{name}[{key!r}] must be an array of one or two dimensions.", name)
        if len(column) != len(columns[0]):
            sizes = f"{len(column):,} rows, but {names[0]!r} has {len(columns[0]):,}"
            raise invalid(f"{name}[{key!r}] has {sizes}. Each column needs as many.", name)
    if not columns:
        raise invalid(f"{name} has no columns.", name)
    indexes = [each.index for each in columns if is_a(each, "pandas", "Series")]
    if any(not each.equals(indexes[0]) and set(each) == set(indexes[0]) for each in indexes):
        problem = "has Series whose indexes are in different orders. Put them in a DataFrame."
        raise invalid(f"{name} {problem}", name)

    def select(places: Sequence[int]) -> pa.Table:
        arrays = [_column_of(columns[at]) for at in places]
        return pa.Table.from_arrays(arrays, [names[at] for at in places])

    kinds = [
        pa.list_(pa.float64()) if getattr(each, "ndim", 1) > 1 else pa.string() for each in columns
    ]
    return Frame(pa.schema(zip(names, kinds, strict=True)), len(columns[0]), select)


def frame_of(name: str, source: Any) -> Frame:
    if isinstance(source, Mapping):
        return _of_mapping(name, source)
    if is_a(source, "pandas", "DataFrame"):
        from ._pandas import columns_of

        return Frame(*columns_of(source))
    if is_a(source, "polars", "DataFrame", "LazyFrame"):
        return _of_polars(source)
    if isinstance(source, pa.Table):
        return _of_arrow(source)
    if hasattr(source, "__arrow_c_stream__") and not is_column(source):
        # A stream can be read only once, and some studies read their table twice.
        return _of_arrow(pa.RecordBatchReader.from_stream(source).read_all())
    raise invalid(
        f"{name} must be a path, a pandas, polars or Spark DataFrame, an Arrow table or a mapping "
        f"of arrays, such as {{'label': y, 'score': p}}, but is of type {type(source).__name__}.",
        name,
    )


def is_column(source: object) -> bool:
    return (
        isinstance(source, list | tuple | pa.Array | pa.ChunkedArray)
        or is_a(source, "numpy", "ndarray")
        or is_a(source, "pandas", "Series", "Index", "Categorical")
        or is_a(source, "pandas.api.extensions", "ExtensionArray")
        or is_a(source, "polars", "Series")
    )


def table_of_labels(labels: Any, name: str) -> Any:
    """`name` is for labels that have none of their own."""
    if is_a(labels, "polars", "Series"):
        return labels.to_frame(labels.name or name)
    if is_a(labels, "pandas", "Series"):
        return labels.to_frame(name if labels.name is None else labels.name)
    if isinstance(labels, pa.Array | pa.ChunkedArray):
        return pa.table({name: labels})
    if getattr(labels, "ndim", 1) != 1:
        raise invalid(f"labels must have one dimension, but has shape {labels.shape}.", "labels")
    import pandas as pd

    if is_a(labels, "numpy.ma", "MaskedArray"):
        labels = labels.tolist()
    return pd.DataFrame({name: labels}, copy=False)


class _Sink:
    """Gathers what an Arrow writer writes."""

    closed = False

    def __init__(self) -> None:
        self._pieces: list[bytes | pa.Buffer] = []
        self.write = self._pieces.append

    def take(self) -> bytes:
        block = b"".join(self._pieces)
        self._pieces.clear()
        return block


def _blocks(table: pa.Table) -> Iterator[bytes]:
    sink = _Sink()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        for start in range(0, table.num_rows, _BATCH_ROWS):
            writer.write_table(table.slice(start, _BATCH_ROWS))
            yield sink.take()
    yield sink.take()


class Frames:
    """Answers the requests of src/hosts/python/frames.ts."""

    def __init__(self, frames: dict[str, Frame]) -> None:
        # A lazy query may give its rows in another order each time that it runs.
        self._select = {name: functools.cache(frame.select) for name, frame in frames.items()}
        self._streams: dict[int, Iterator[bytes]] = {}

    def answer(self, node: Node, request: dict[str, Any], _: bytes) -> None:
        stream = request["stream"]
        if stream not in self._streams:
            table = self._select[request["table"]](tuple(request["columns"]))
            self._streams[stream] = _blocks(table)
        node.send({}, next(self._streams[stream], b""))

    def close(self) -> None:
        self._streams.clear()
