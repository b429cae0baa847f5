"""A user's own table of companies."""

from pathlib import Path
from typing import Any

import pandas as pd

from techtrend.core.errors import InputError
from techtrend.core.tables import Column, Table
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.reader import read_files
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.values import as_prose

# It goes into the settings and not the warehouse, so it is not among the declared tables.
_COMPANIES = Table(
    "companies",
    "main",
    "one company",
    (
        Column("name", "VARCHAR", "as it is to be shown", required=True),
        Column("ticker", "VARCHAR", "Yahoo's symbol"),
        Column("aliases", "VARCHAR[]", "other names in headlines"),
        Column("applicants", "VARCHAR[]", "names on patents"),
        Column("ours", "VARCHAR", "yes for your own company"),
    ),
)
_HEADINGS = {
    "name": ("company", "company name"),
    "ticker": ("symbol",),
    "aliases": ("alias",),
    "applicants": ("applicant", "assignee"),
    "ours": ("our company", "own"),
}
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0", "")


def read_watchlist(path: Path) -> list[dict[str, Any]]:
    """One dictionary of watchlist keys per row, without those whose cell is empty."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    entries: list[dict[str, Any]] = []
    try:
        for reading in read_files(
            Kind([Layout("table", _COMPANIES, _HEADINGS)], prepare=_plain_names), [path], Hints()
        ):
            for batch in reading.batches:
                if len(batch.rejected):
                    raise InputError(f"Line {batch.rejected['line'][0]}: {batch.rejected['reason'][0]}.")
                entries += map(_entry, batch.rows.to_dict("records"))
    except InputError as error:
        raise InputError(f"No company was added from {path}. {error}") from None
    return entries


def _plain_names(sheet: Sheet) -> None:
    """A name pasted from a web page has non-breaking spaces, and would match no headline."""
    sheet.cells["name"] = as_prose(sheet.cells["name"])


def _entry(row: dict[str, Any]) -> dict[str, Any]:
    entry = {key: cell for key, cell in row.items() if pd.api.types.is_list_like(cell) or pd.notna(cell)}
    if (ours := entry.pop("ours", "").casefold()) not in _YES + _NO:
        raise InputError(f"In the column 'ours', write yes or no for {row['name']}.")
    return entry | ({"ours": ours in _YES} if ours else {})
