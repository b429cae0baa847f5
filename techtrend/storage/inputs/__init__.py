"""As-of queries: the only way in which analysis gets its input.

Each module here has `VIEWS`, a mapping from a view's name to its query. A query merges the copies of a row, uses only
rows with `known_from <= $as_of`, and has a total order. The snapshot shows the same queries with no date limit.
"""

from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

from techtrend.core.discovery import modules_of
from techtrend.storage.warehouse import Warehouse

if TYPE_CHECKING:
    import pandas as pd


@cache
def input_views() -> dict[str, str]:
    return {name: query for module in modules_of(__name__) for name, query in getattr(module, "VIEWS", {}).items()}


def input_query(view: str, as_of: date) -> str:
    return input_views()[view].replace("$as_of", f"DATE '{as_of:%Y-%m-%d}'")


def read_input(
    warehouse: Warehouse, view: str, as_of: date, *, columns: str = "*", where: str = "true", **parameters: Any
) -> "pd.DataFrame":
    """The view as it stood on `as_of`. `columns` and `where` are our own SQL; values go in `$named` parameters."""
    return warehouse.frame(f"SELECT {columns} FROM ({input_query(view, as_of)}) WHERE {where}", parameters)
