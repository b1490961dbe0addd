"""pandas' columns and index, as Arrow."""

from __future__ import annotations

import contextlib
import datetime
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ._errors import RocsweepError

_SAMPLE_ROWS = 1000
_UNCONVERTIBLE = (pa.ArrowException, TypeError, ValueError, OverflowError)


def _spelt(values: Any) -> pa.Array:
    pairs = zip(values, pd.isna(values), strict=True)
    return pa.array([None if lacks else str(value) for value, lacks in pairs], pa.large_string())


def _objects(values: Iterable[Any]) -> Any:
    """An array of objects. np.array would turn nested lists into a second dimension."""
    return np.fromiter(values, object)


def _records(values: Any, lacks: Any) -> pa.Array:
    records = [{} if lack else value for value, lack in zip(values, lacks, strict=True)]
    keys = dict.fromkeys(itertools.chain.from_iterable(records))
    if not keys:
        return pa.array(values, pa.struct([]), mask=lacks)
    fields = [_of_objects(_objects(record.get(key) for record in records)) for key in keys]
    return pa.StructArray.from_arrays(fields, [str(key) for key in keys], mask=pa.array(lacks))


def _lists(values: Any, lacks: Any) -> pa.Array:
    lists = values[~lacks]
    offsets = np.zeros(len(values) + 1, np.int64)
    offsets[1:][~lacks] = list(map(len, lists))
    dtype, *others = {each.dtype if type(each) is np.ndarray else None for each in lists}
    if not others and dtype is not None and dtype.kind in "biuf" and lists[0].ndim == 1:
        elements = pa.array(np.concatenate(lists))
    else:
        elements = _of_objects(_objects(itertools.chain.from_iterable(lists)))
    starts = pa.array(offsets.cumsum(), mask=np.append(lacks, False))
    return pa.LargeListArray.from_arrays(starts, elements)


def _of_objects(values: Any) -> pa.Array | pa.ChunkedArray:
    """Values of several types are spelt out, at any depth.

    pyarrow would force them into one type, and change some: an integer among float16s, a datetime
    among dates, or a time without a zone among times with one.
    """
    if pd.api.types.infer_dtype(values, skipna=True) == "string":
        with contextlib.suppress(*_UNCONVERTIBLE):
            return pa.array(values, pa.large_string(), from_pandas=True)
    lacks = pd.isna(values)
    present = values[~lacks]
    kinds = set(map(type, present))
    if not kinds:
        return pa.nulls(len(values))
    with contextlib.suppress(*_UNCONVERTIBLE):
        if all(issubclass(kind, dict) for kind in kinds):
            return _records(values, lacks)
        if all(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
            return _lists(values, lacks)
        if all(issubclass(kind, datetime.datetime) for kind in kinds):
            is_uniform = len({each.tzinfo is None for each in present}) == 1
        else:
            # pyarrow refuses a Python integer that a float64 cannot hold.
            is_uniform = len(kinds) == 1 or kinds <= {int, float, np.float64}
        if is_uniform:
            return pa.array(np.where(lacks, None, values))
    return _spelt(values)


def array_of(values: Any) -> pa.Array | pa.ChunkedArray:
    """Converts a Series or an Index. Values with no Arrow type become text, as in a CSV."""
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes, entries = values.array.codes, array_of(dtype.categories)
        if isinstance(entries, pa.ChunkedArray):
            entries = entries.combine_chunks()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), entries)
    if isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return array_of(values.astype("category")) if not values.is_unique else _spelt(values)
    if isinstance(dtype, pd.SparseDtype):
        return array_of(pd.Series(np.asarray(values)))
    if pd.api.types.is_object_dtype(dtype):
        return _of_objects(values.to_numpy())
    with contextlib.suppress(*_UNCONVERTIBLE):
        if isinstance(dtype, np.dtype) and dtype.kind == "f":
            # The engine takes NaN for missing, so nothing need look for it here.
            return pa.array(values.to_numpy(), from_pandas=False)
        return pa.array(values, from_pandas=True)
    return _spelt(values)


def _rough_type(values: Any) -> pa.DataType:
    """Infers a list or record type from the first values. Other columns are called text."""
    if isinstance(values.dtype, pd.ArrowDtype):
        return values.dtype.pyarrow_dtype
    if values.dtype == object:
        sample = values.to_numpy()[:_SAMPLE_ROWS]
        if any(isinstance(value, dict | list | tuple | np.ndarray) for value in sample):
            return _of_objects(sample).type
    return pa.string()


def name_of(key: object) -> str:
    return ".".join(str(part) for part in key if part != "") if isinstance(key, tuple) else str(key)


def columns_of(
    frame: pd.DataFrame,
) -> tuple[pa.Schema, int, Callable[[Sequence[int]], pa.Table], int]:
    """The fields of a Frame."""
    names = [name_of(key) for key in frame.columns]
    columns: list[Any] = [column for _, column in frame.items()]
    for level, key in enumerate(frame.index.names):
        if key is not None and name_of(key) not in names:
            names.append(name_of(key))
            columns.append(frame.index.get_level_values(level))

    def select(places: Sequence[int]) -> pa.Table:
        return pa.table([array_of(columns[at]) for at in places], [names[at] for at in places])

    schema = pa.schema(zip(names, map(_rough_type, columns), strict=True))
    return schema, len(frame), select, len(names) - frame.shape[1]


def check_aligned(data: pd.Index[Any], labels: pd.Index[Any]) -> None:
    """Labels are paired by position, where pandas would pair them by index. Both must agree."""
    if len(data) != len(labels) or data.equals(labels):
        return
    # Scores fresh from a model are numbered from 0, beside labels that a split has picked out.
    is_fresh = any(index.equals(pd.RangeIndex(len(data))) for index in (data, labels))
    if is_fresh and not (data.isin(labels).all() and labels.isin(data).all()):
        return
    raise RocsweepError(
        "The index of labels differs from that of data, so their rows may not match. Give "
        "labels.loc[data.index] to pair them by index, labels.to_numpy() to pair them by position, "
        "or on= to join them by id.",
        "LENGTH_MISMATCH",
        options=["labels", "on"],
    )
