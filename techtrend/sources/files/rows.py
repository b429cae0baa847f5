"""From cells to a batch: give each column its declared type, and turn away the rows that cannot have it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables import Column
from techtrend.sources.files import dates, numbers
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.values import as_lists, as_prose, as_text, as_value, holds, items_of, replace

_MOMENTS = {"DATE": dates.as_dates, "TIMESTAMP": dates.as_timestamps}
_NUMBERS = ("DOUBLE", "FLOAT", "BIGINT")
_COUNT = "INTEGER"
_PROSE = ("title", "summary", "abstract", "text", "source")
# A cell of these may list several dates, of which the earliest is meant.
_EARLIEST_OF_LIST = ("priority_date", "filing_date")
# The end of a period that is still running.
_MAY_LIE_AHEAD = ("last_date",)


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
    kind.complete(sheet)
    _judge_cells(sheet)
    kind.check(sheet)
    rows = sheet.cells[table.column_names].reset_index(drop=True)
    rejected = pd.DataFrame(sorted(sheet.rejected), columns=["line", "reason", "content"])
    unused = tuple(
        name.strip() for place, name in enumerate(sheet.headings) if name.strip() and place not in sheet.used
    )
    return Batch(
        table, rows, sheet.origin, sheet.layout.name, rejected, sheet.query, unused=unused, unread=dict(sheet.unread)
    )


def cells_of(sheet: Sheet, name: str) -> pd.Series:
    """The column, or nulls where the file has none."""
    return sheet.cells[name] if name in sheet.cells else pd.Series(index=sheet.cells.index, dtype="str")


def reject_faults(sheet: Sheet) -> None:
    """Turn away the records that their parser could not read, and gave a `fault`."""
    faults = cells_of(sheet, "fault")
    for fault in faults.dropna().unique():
        sheet.reject(faults == fault, fault)


def _give_types(sheet: Sheet) -> None:
    sheet.as_read = sheet.cells
    columns = sheet.layout.table.columns
    typed = _moments(sheet, [column for column in columns if column.type in _MOMENTS])
    typed |= _numbers(sheet, [column for column in columns if column.type in _NUMBERS])
    for column in columns:
        if column.type == _COUNT:
            typed[column.name] = numbers.as_counts(cells_of(sheet, column.name))
        elif column.type == "VARCHAR[]":
            typed[column.name] = as_lists(cells_of(sheet, column.name), sheet.layout.list_separator)
        elif column.name not in typed:
            typed[column.name] = _text(column, cells_of(sheet, column.name))
    sheet.cells = sheet.cells.assign(**typed)


def _moments(sheet: Sheet, columns: list[Column]) -> dict[str, pd.Series]:
    given = {column.name: _each_date(column, cells_of(sheet, column.name)) for column in columns}
    try:
        day_first = dates.settle_day_first(given.values(), sheet.hints.day_first)
    except InputError:
        # The first is the row's own date, which is worth a refusal. The others are not worth the file.
        own, *others = [column.name for column in sorted(columns, key=lambda column: not column.required)]
        day_first = dates.settle_day_first([given[own]], sheet.hints.day_first)
        for name in others:
            given[name] = _without_doubt(
                sheet, name, given[name], dates.without_doubtful_order, "--day-first or --month-first"
            )
    typed = {}
    for column in columns:
        cells = given[column.name]
        moments = _MOMENTS[column.type](cells, day_first=day_first)
        typed[column.name] = moments if cells.index.is_unique else moments.groupby(level=0).min()
    return typed


def _each_date(column: Column, cells: pd.Series) -> pd.Series:
    """The cells, with a row's label repeated for each date that it lists."""
    if column.name not in _EARLIEST_OF_LIST or dates.is_dated(cells):
        return cells
    text = replace(as_value(cells), r"[, ]+(\d{4}-\d\d-\d\d)", r";\1")
    listed = holds(text, r"[;|\r\n\[]")
    return pd.concat([text[~listed], items_of(as_lists(text[listed], r"[;|\r\n]"))]) if listed.any() else text


def _numbers(sheet: Sheet, columns: list[Column]) -> dict[str, pd.Series]:
    given = {column.name: cells_of(sheet, column.name) for column in columns}
    try:
        return numbers.as_numbers(given, sheet.hints.decimal_comma, sheet.separator)
    except InputError:
        # If the doubt is about a required column, it is raised again.
        for name in (column.name for column in columns if not column.required):
            given[name] = _without_doubt(
                sheet, name, given[name], numbers.without_doubtful_marks, "--decimal-comma or --decimal-point"
            )
        return numbers.as_numbers(given, sheet.hints.decimal_comma, sheet.separator)


def _without_doubt(
    sheet: Sheet, name: str, cells: pd.Series, certain: Callable[[pd.Series], pd.Series], options: str
) -> pd.Series:
    kept = certain(cells)
    doubtful = cells.index[(kept.isna() & _is_filled(cells)).to_numpy()].unique()
    if len(doubtful):
        sheet.unread[f"{name} can be read in two ways; give {options}"] += len(doubtful)
        sheet.as_read = sheet.cells = sheet.cells.assign(
            **{name: sheet.cells[name].mask(sheet.cells.index.isin(doubtful))}
        )
    return kept.mask(kept.index.isin(doubtful))


def _judge_cells(sheet: Sheet) -> None:
    """A fault in a required column costs the row. In an optional one it costs only the cell."""
    for column in sorted(sheet.layout.table.columns, key=lambda column: not column.required):
        for where, reason in _faults(sheet, column):
            if column.required:
                sheet.reject(where, reason)
            else:
                sheet.leave_empty(column.name, where, reason)


def _faults(sheet: Sheet, column: Column) -> Iterator[tuple[pd.Series, str]]:
    name, cells = column.name, sheet.cells[column.name]
    null = cells.isna()
    if column.type in (*_MOMENTS, *_NUMBERS, _COUNT) and sheet.as_read is not None and name in sheet.as_read:
        unreadable = _is_filled(sheet.as_read[name].loc[null.index[null]])
        yield unreadable, f"{name} is not a {'date' if column.type in _MOMENTS else 'number'}"
    if column.type in _MOMENTS:
        yield dates.is_placeholder(cells), f"{name} is a placeholder, such as 1970-01-01"
        if name not in _MAY_LIE_AHEAD:
            yield dates.in_future(cells), f"{name} is in the future"
    if column.required:
        yield null, f"no {name}"


def _is_filled(cells: pd.Series) -> pd.Series:
    return (cells if dates.is_dated(cells) or numbers.is_numeric(cells) else as_value(cells)).notna()


def _text(column: Column, cells: pd.Series) -> pd.Series:
    # "NaN" and "None" have been headlines, and NA is a ticker.
    cells = as_text(cells) if column.required else as_value(cells)
    return as_prose(cells) if column.name in _PROSE else cells
