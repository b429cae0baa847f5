"""As-of queries: the only way in which analysis gets its input.

A module here has `VIEWS`, a mapping from a view's name to its query. A query merges the copies of a row, uses only
rows with `known_from <= $as_of`, and has a total order. The snapshot shows the same queries with no date limit.

A module with `DOCUMENTS`, a mapping from a kind to its query, adds that kind to the `documents` view. The query is in
order of publication, and gives these columns, besides any that only its kind has:

| Column | Meaning |
| document_id | of the work, whose copies and versions are merged |
| source_id, source_ids | the record whose text is read, and all the work's records |
| title, english_title, abstract | the abstract is in English, or null |
| publication_date, priority_date | when it became public; when the work was first claimed, if that is known |
| dated_by_year | only its year is known, and publication_date is that year's last day |
| weight | how many works it stands for: 1, unless it was drawn as part of a sample |
| filers, owners | organisations, as the source spells them |
| classes | codes of a subject classification |
| url, load_ids | its page at the source, and the loads that hold it |
| left_out | null, or the `Outcome` that keeps it out of every scope |

Its `LOAD_COVERAGE` adds to the `coverage` view one row for each load: its search, size and span of dates.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

from techtrend.core.discovery import modules_of
from techtrend.core.documents import DOCUMENT_KINDS, DocumentKind
from techtrend.core.tables import Table
from techtrend.storage.warehouse import Warehouse

if TYPE_CHECKING:
    import pandas as pd


@cache
def input_views() -> dict[str, str]:
    coverage = f"FROM ({_every_kind('LOAD_COVERAGE')}) ORDER BY load_id"
    return _declared("VIEWS") | {"documents": _every_kind("DOCUMENTS"), "coverage": coverage}


def input_query(view: str, as_of: date) -> str:
    return _as_of(input_views()[view], as_of)


def read_input(
    warehouse: Warehouse,
    view: str,
    as_of: date,
    columns: Sequence[str] = (),
    *,
    among: Mapping[str, Sequence[str]] | None = None,
    since: Mapping[str, date] | None = None,
) -> pd.DataFrame:
    """The view as it stood on `as_of`. `among` gives the values that a column may have, and `since` its first day."""
    among, since = among or {}, since or {}
    conditions = [f"{column} IN (SELECT unnest(${column}::VARCHAR[]))" for column in among]
    conditions += [f"{column} >= ${column}" for column in since]
    query = f"SELECT {', '.join(columns) or '*'} FROM ({input_query(view, as_of)})"
    values = {column: list(wanted) for column, wanted in among.items()} | dict(since)
    return warehouse.frame(f"{query} WHERE {' AND '.join(conditions) or 'true'}", values)


def read_documents(warehouse: Warehouse, kind: DocumentKind, as_of: date, columns: Sequence[str] = ()) -> pd.DataFrame:
    """One kind's rows of the `documents` view, without the cost of working out other kinds or other `columns`."""
    query = _as_of(_declared("DOCUMENTS")[kind], as_of)
    return warehouse.frame(f"SELECT {', '.join(columns) or '*'} FROM ({query})")


def has_documents(warehouse: Warehouse, kind: DocumentKind, as_of: date) -> bool:
    query = f"SELECT 1 FROM observed.{kind.name} WHERE known_from <= $as_of LIMIT 1"
    return not warehouse.frame(query, {"as_of": as_of}).empty


def public_rows(warehouse: Warehouse, table: Table, as_of: date) -> pd.DataFrame:
    """How many rows of each load were public by `as_of`. A load never changes, so this identifies the input."""
    return warehouse.frame(
        f"SELECT load_id, count(*) AS rows FROM {table.qualified} WHERE known_from <= $as_of GROUP BY ALL ORDER BY ALL",
        {"as_of": as_of},
    )


def _every_kind(name: str) -> str:
    queries = _declared(name)
    kinds = (f"(SELECT '{kind.name}' AS kind, * FROM ({queries[kind]}))" for kind in DOCUMENT_KINDS.values())
    return " UNION ALL BY NAME ".join(kinds)


@cache
def _declared(name: str) -> dict[Any, str]:
    return {key: query for module in modules_of(__name__) for key, query in getattr(module, name, {}).items()}


def _as_of(query: str, day: date) -> str:
    return query.replace("$as_of", f"DATE '{day:%Y-%m-%d}'")
