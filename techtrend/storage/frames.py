"""A query's answer as a frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

_NULLABLE = {
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.uint64(): pd.UInt64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}


def read_frame(connection: DuckDBPyConnection, query: str, values: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """As DuckDB's own `df()` gives it, but through Arrow.

    `df()` makes a Python object of each text before pandas packs them up again, at twice the time and memory.
    """
    table = connection.sql(query, params=values or None).to_arrow_table()
    frame = pd.DataFrame({name: _as_series(table[name]) for name in table.column_names}, copy=False)
    pa.default_memory_pool().release_unused()
    return frame


def _as_series(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("us"))
    elif pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
    if pa.types.is_large_string(column.type):
        empty = column.null_count == len(column)
        return pd.Series([None] * len(column), dtype=object) if empty else pd.Series(column, dtype="str")
    if pa.types.is_large_list(column.type):
        return _as_arrays(column.combine_chunks())
    # Arrow lends numbers read-only, and callers may change their frame.
    return column.to_pandas(types_mapper=_NULLABLE.get if column.null_count else None).copy()


def _as_arrays(lists: pa.LargeListArray) -> pd.Series:
    """Equal lists share one array, which must not be changed. Each takes over 100 bytes, and most lists recur."""
    _, first, places = np.unique(_codes(lists), return_index=True, return_inverse=True)
    distinct = lists.take(first).to_pandas()
    return pd.Series(distinct.mask(distinct.isna(), pd.NA).to_numpy()[places], dtype=object)


def _codes(values: pa.Array) -> pa.Array:
    """A number for each value, the same for equal ones. Arrow numbers no lists, so theirs are joined into texts."""
    if pa.types.is_large_list(values.type):
        items = _codes(values.values).cast(pa.large_string())
        numbered = pa.LargeListArray.from_arrays(values.offsets, items, mask=values.is_null())
        values = pc.binary_join(numbered, pa.scalar(",", pa.large_string()))
    return values.dictionary_encode("encode").indices
