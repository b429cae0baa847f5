"""Turning a large answer into a frame."""

import pandas as pd
import pyarrow as pa

_NULLABLE = {pa.int32(): "Int32", pa.int64(): "Int64", pa.bool_(): "boolean"}


def as_frame(table: pa.Table) -> pd.DataFrame:
    """With the types that DuckDB's own `df()` gives.

    That makes a Python object of each text before pandas packs them up again, which takes twice the time and memory.
    """
    return pd.DataFrame({name: _as_series(table[name]) for name in table.column_names}, copy=False)


def _as_series(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("us"))
    if column.null_count and column.type in _NULLABLE:
        return column.to_pandas(types_mapper=lambda type_: pd.api.types.pandas_dtype(_NULLABLE[type_]))
    # Arrow lends numbers read-only, and callers may change their frame.
    return column.to_pandas().copy()
