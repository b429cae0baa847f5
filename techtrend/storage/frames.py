"""A query's answer as a frame."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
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
    return pd.DataFrame({name: _as_series(table[name]) for name in table.column_names}, copy=False)


def _as_series(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("us"))
    elif pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
    if pa.types.is_large_string(column.type) and column.null_count == len(column):
        return pd.Series([None] * len(column), dtype=object)
    series = column.to_pandas(types_mapper=_NULLABLE.get if column.null_count else None)
    if column.null_count and pa.types.is_large_list(column.type):
        return series.mask(series.isna(), pd.NA)
    # Arrow lends numbers read-only, and callers may change their frame.
    return series.copy()
