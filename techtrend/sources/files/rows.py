"""From cells to a batch: give each column its declared type, and turn away the rows that cannot have it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.tables import Column
from techtrend.sources.files.dates import as_dates, as_timestamps, is_dated, settle_day_first
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.numbers import as_numbers, is_numeric
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.values import as_lists, as_prose, as_text, as_value

_MOMENTS = {"DATE": as_dates, "TIMESTAMP": as_timestamps}
_NUMBERS = ("DOUBLE", "FLOAT", "INTEGER", "BIGINT")
_PROSE = ("title", "summary", "abstract", "text", "source")


def check_rows(
    kind: Kind,
    layout: Layout,
    records: pd.DataFrame | Sequence[Mapping[str, Any]],
    origin: str,
    *,
    hints: Hints | None = None,
    query: str | None = None,
) -> Batch:
    """Clean and check rows that came from something other than a table. Their columns bear our names."""
    cells = records.reset_index(drop=True) if isinstance(records, pd.DataFrame) else pd.DataFrame(records, dtype=object)
    cells = cells if "line" in cells else cells.assign(line=cells.index + 1)
    return finish(kind, prepare(kind, Sheet(cells, layout, origin, hints or Hints(), query=query)))


def prepare(kind: Kind, sheet: Sheet) -> Sheet:
    sheet.cells = sheet.cells.assign(
        **{name: value for name, value in sheet.layout.constants.items() if name not in sheet.cells}
    )
    kind.prepare(sheet)
    return sheet


def finish(kind: Kind, sheet: Sheet) -> Batch:
    table = sheet.layout.table
    _give_types(sheet)
    kind.check(sheet)
    rows = sheet.cells[table.column_names].reset_index(drop=True)
    rejected = pd.DataFrame(sorted(sheet.rejected), columns=["line", "reason", "content"])
    return Batch(table, rows, sheet.origin, sheet.layout.name, rejected, sheet.query)


def cells_of(sheet: Sheet, name: str) -> pd.Series:
    """The column, or nulls where the file has none."""
    return sheet.cells[name] if name in sheet.cells else pd.Series(index=sheet.cells.index, dtype="str")


def _give_types(sheet: Sheet) -> None:
    sheet.as_read = sheet.cells
    columns = sheet.layout.table.columns
    given = {column.name: cells_of(sheet, column.name) for column in columns}
    dated = [given[column.name] for column in columns if column.type in _MOMENTS]
    day_first = settle_day_first(dated, sheet.hints.day_first)
    numeric = {column.name: given[column.name] for column in columns if column.type in _NUMBERS}
    typed = as_numbers(numeric, sheet.hints.decimal_comma, sheet.separator)
    for column in columns:
        if column.type in _MOMENTS:
            typed[column.name] = _MOMENTS[column.type](given[column.name], day_first=day_first)
        elif column.type == "VARCHAR[]":
            typed[column.name] = as_lists(given[column.name], sheet.layout.list_separator)
        elif column.type not in _NUMBERS:
            typed[column.name] = _text(column, given[column.name])
    sheet.cells = sheet.cells.assign(**typed)
    for column in sorted(columns, key=lambda column: not column.required):
        null = typed[column.name].isna()
        if column.type in (*_MOMENTS, *_NUMBERS) and null.any():
            cells = given[column.name][null]
            filled = (cells if is_dated(cells) or is_numeric(cells) else as_value(cells)).notna()
            sheet.reject(filled, f"{column.name} is not a {'number' if column.type in _NUMBERS else 'date'}")
        if column.required:
            sheet.reject(null, f"no {column.name}")


def _text(column: Column, cells: pd.Series) -> pd.Series:
    # "NaN" and "None" have been headlines, and NA is a ticker.
    cells = as_text(cells) if column.required else as_value(cells)
    return as_prose(cells) if column.name in _PROSE else cells
