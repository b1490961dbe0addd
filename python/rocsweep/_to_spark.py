"""Makes a Spark DataFrame of a table in this process."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyspark
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

from ._frames import Frame


def _spark_type(kind: pa.DataType) -> Any:
    # A time without a zone stays one, for the engine to place.
    return from_arrow_type(kind, prefer_timestamp_ntz=True)


def _storable(array: pa.Array) -> pa.Array:
    """With only types that Spark has, at any depth."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _storable(array.dictionary).take(array.indices)
    if pa.types.is_struct(kind) and kind.num_fields:
        fields = [_storable(field) for field in array.flatten()]
        return pa.StructArray.from_arrays(
            fields, [each.name for each in kind], mask=array.is_null()
        )
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        lengths = array.value_lengths().fill_null(0).to_numpy()
        offsets = pa.array(np.append(0, lengths.cumsum()), pa.int32())
        return pa.ListArray.from_arrays(offsets, _storable(array.flatten()), mask=array.is_null())
    if pa.types.is_float16(kind):
        # pyarrow 15 cannot cast it.
        return pa.array(array.to_numpy(zero_copy_only=False).astype(np.float32), from_pandas=True)
    if pa.types.is_timestamp(kind):
        return array.cast(pa.timestamp("us", kind.tz and "UTC"), safe=False)
    if pa.types.is_large_string(kind) or pa.types.is_null(kind) or str(kind) == "string_view":
        kind = pa.string()
    elif pa.types.is_unsigned_integer(kind):
        kind = pa.decimal128(20) if kind.bit_width == 64 else pa.int64()
    try:
        _spark_type(kind)
        return array.cast(kind)
    except (TypeError, pa.ArrowException):
        spelt = [None if value is None else str(value) for value in array.to_pylist()]
        return pa.array(spelt, pa.string())


def spark_frame_of(session: Any, frame: Frame) -> Any:
    given = frame.select(range(len(frame.schema)))
    columns = [
        pa.chunked_array([_storable(each) for each in column.chunks or [pa.nulls(0, column.type)]])
        for column in given.columns
    ]
    # Numbered, since Spark refuses to convert a name that is repeated.
    table = pa.table(columns, [f"c{at}" for at in range(len(columns))])
    schema = StructType([StructField(each.name, _spark_type(each.type)) for each in table.schema])
    rows = table.to_pylist() if pyspark.__version__.startswith("3.") else table
    return session.createDataFrame(rows, schema).toDF(*given.column_names)
