"""Makes a Spark DataFrame of a table in this process."""

from __future__ import annotations

from typing import Any

import pyarrow as pa
import pyspark
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

from ._frames import Frame


def _storable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    if pa.types.is_large_string(kind) or pa.types.is_null(kind) or str(kind) == "string_view":
        kind = pa.string()
    elif pa.types.is_unsigned_integer(kind):
        kind = pa.decimal128(20) if kind.bit_width == 64 else pa.int64()
    elif pa.types.is_float16(kind):
        kind = pa.float32()
    elif pa.types.is_timestamp(kind):
        # The engine takes a time without a zone for UTC, and Spark would take it for local.
        return column.cast(pa.timestamp("us", "UTC"), safe=False)
    try:
        from_arrow_type(kind)
        return column.cast(kind)
    except (TypeError, pa.ArrowException):
        spelt = [None if value is None else str(value) for value in column.to_pylist()]
        return pa.chunked_array([spelt], pa.string())


def spark_frame_of(session: Any, frame: Frame) -> Any:
    given = frame.select(range(len(frame.schema)))
    # Numbered, since Spark refuses to convert a name that is repeated.
    table = pa.table({f"c{at}": _storable(column) for at, column in enumerate(given.columns)})
    if not pyspark.__version__.startswith("3."):
        return session.createDataFrame(table).toDF(*given.column_names)
    schema = StructType(
        [StructField(each.name, from_arrow_type(each.type)) for each in table.schema]
    )
    return session.createDataFrame(table.to_pylist(), schema).toDF(*given.column_names)
