"""Writing tables as a workbook: one sheet that says what it is, then a filtered sheet for each table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from enum import Enum
from io import BytesIO
from itertools import count
from math import ceil
from typing import Any

import pandas as pd
import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from techtrend.report.office.text import clean, link, one_line, width, wrapped
from techtrend.report.results import Row

# Excel's limits. It counts a cell's length in UTF-16, where one character may take two units.
MOST_ROWS, MOST_LINKS, _LONGEST_CELL = 1_048_575, 65_530, 32_767
_DAY_ZERO, _FIRST_DAY = pd.Timestamp("1899-12-30"), pd.Timestamp("1900-03-01")
_FONT = {"font_name": "Arial", "font_size": 10, "valign": "top"}
_INK, _QUIET, _LINK, _AMBER, _AMBER_WASH = "#1d2126", "#5d646d", "#2a62a8", "#855600", "#fbf0d5"
_TONES = {"Gained": "#0a6e62", "Rising": "#0a6e62", "Lost": "#b24a2b", "Fading": "#b24a2b"}
# Points in one unit of a column's width, and in one line of a row.
_UNIT, _LINE = 5.25, 12.75
_ABOUT_WIDTHS = (24, 100)
_MEASURED_ROWS, _MOST_LINES, _PRINTED_WIDTH = 200, 12, 220
_TEXT = {"align": "left", "indent": 1, "text_wrap": True}


class Cell(Enum):
    """What a column holds. For a number or a date, the value is its format."""

    TEXT = "text"
    LINK = "link"
    COUNT = "#,##0"
    YEAR = "0"
    SHARE = "0.0%"
    SMALL_SHARE = "0.00%"
    CHANGE = "+0%;-0%;0%"
    DATE = "yyyy-mm-dd"


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    cell: Cell = Cell.TEXT
    widest: int = 40
    """In Excel's unit, the width of a digit. Longer text wraps."""

    @property
    def is_text(self) -> bool:
        return self.cell in (Cell.TEXT, Cell.LINK)

    @property
    def look(self) -> dict[str, Any]:
        return _TEXT if self.is_text else {"num_format": self.cell.value}


@dataclass(frozen=True)
class Sheet:
    name: str
    about: str
    rows: pd.DataFrame
    columns: Sequence[Column]
    """Those that `rows` lacks, or has no value in, are left out. A list is written as one text."""
    lines: int | None = None
    """A fixed height for every row, where whole texts would make the rows too tall to scan."""


@dataclass(frozen=True)
class About:
    title: str
    as_of: date
    headline: str
    paragraphs: Sequence[str]
    warnings: Sequence[str]
    """That the data is made up or the results outdated. Also printed at the top of every page."""
    cautions: Sequence[str]
    credits: Sequence[Row]


def write_workbook(about: About, sheets: Sequence[Sheet]) -> bytes:
    """Sheets without rows are left out. The same tables always give the same bytes."""
    parts = [part for sheet in sheets for part in _within_row_limit(sheet)]
    file = BytesIO()
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        made = datetime.combine(about.as_of, time())
        book.set_properties({"title": one_line(about.title)[:255], "author": "techtrend", "created": made})
        _write_about(book, _add_page(book, "About", about), about, parts)
        for sheet in parts:
            _write_table(book, _add_page(book, sheet.name, about), sheet)
    return file.getvalue()


def _within_row_limit(sheet: Sheet) -> Iterator[Sheet]:
    for part, start in enumerate(range(0, len(sheet.rows), MOST_ROWS), 1):
        name = sheet.name if part == 1 else f"{sheet.name} {part}"
        yield replace(sheet, name=name, rows=sheet.rows.iloc[start : start + MOST_ROWS])


def _add_page(book: Workbook, name: str, about: About) -> Worksheet:
    page = book.add_worksheet(name)
    page.set_landscape()
    page.set_margins(0.4, 0.4, 0.7, 0.7)
    page.set_footer("&L&A&R&P")
    if about.warnings:
        page.set_header(f"&L{one_line(' '.join(about.warnings))}")
        page.set_tab_color(_AMBER)
    return page


def _write_about(book: Workbook, page: Worksheet, about: About, sheets: Sequence[Sheet]) -> None:
    def style(**look: Any) -> Any:
        return book.add_format(_FONT | {"text_wrap": True, "font_color": _INK} | look)

    def height(text: str, columns: float, size: int = 10) -> float:
        return len(wrapped(text, (columns - 2) * _UNIT, size, bold=size > 10)) * size * 1.3 + 7

    rows = count()

    def across(text: str, size: int = 10, url: str | None = None, **look: Any) -> None:
        # Excel does not fit the height of a merged row by itself.
        row, text, cell = next(rows), _cell_text(one_line(text)), style(font_size=size, **look)
        page.set_row(row, min(height(text, sum(_ABOUT_WIDTHS), size), 400))
        page.merge_range(row, 0, row, 1, "", cell)
        if url:
            page.write_url(row, 0, url, cell, text)
        else:
            page.write_string(row, 0, text, cell)

    def section(heading: str) -> None:
        next(rows)
        across(heading, 11, bold=True, bottom=1)

    page.hide_gridlines(2)
    page.fit_to_pages(1, 0)
    for place, columns in enumerate(_ABOUT_WIDTHS):
        page.set_column(place, place, columns)
    across(about.title, font_color=_QUIET, bold=True)
    for warning in about.warnings:
        across(warning, bold=True, font_color=_AMBER, bg_color=_AMBER_WASH, valign="vcenter")
    across(about.headline, 16, bold=True)
    for paragraph in filter(None, about.paragraphs):
        across(paragraph)
    for place, sheet in enumerate(sheets):
        if not place:
            section("Sheets")
        row, text = next(rows), one_line(sheet.about)
        page.set_row(row, height(text, _ABOUT_WIDTHS[1]))
        page.write_url(row, 0, f"internal:'{sheet.name}'!A1", style(font_color=_LINK, underline=1), sheet.name)
        page.write_string(row, 1, text, style())
    if about.cautions:
        section("Read with care")
    for caution in about.cautions:
        across(caution)
    if about.credits:
        section("Sources")
    for credit in about.credits:
        across(credit["text"], url=link(credit["url"]), font_color=_LINK, underline=1)


def _write_table(book: Workbook, page: Worksheet, sheet: Sheet) -> None:
    found = {
        column: _values(sheet.rows[column.key], column.cell) for column in sheet.columns if column.key in sheet.rows
    }
    values = {column: own for column, own in found.items() if any(value is not None for value in own)}
    widths = {column: _width(column, own) for column, own in values.items()}
    _write_headings(book, page, widths, len(sheet.rows))
    styles = [book.add_format(_FONT | column.look) for column in values]
    linked = book.add_format(_FONT | _TEXT | {"font_color": _LINK, "underline": 1})
    link_places, links = {place for place, column in enumerate(values) if column.cell is Cell.LINK}, 0
    # LibreOffice does not fit the height of a row by itself.
    heights = [sheet.lines] * len(sheet.rows) if sheet.lines else _row_lines(values, widths)
    for row, (lines, *cells) in enumerate(zip(heights, *values.values(), strict=True), 1):
        page.set_row(row, lines * _LINE + (0 if sheet.lines else 4))
        for place, value in enumerate(cells):
            # Never `write`, which takes a text that starts with "=" for a formula.
            if value is None:
                continue
            if not isinstance(value, str):
                page.write_number(row, place, value, styles[place])
            elif place in link_places and links < MOST_LINKS and (address := link(value)):
                page.write_url(row, place, address, linked, value)
                links += 1
            else:
                page.write_string(row, place, value, styles[place])


def _write_headings(book: Workbook, page: Worksheet, widths: dict[Column, float], rows: int) -> None:
    # The spare line at the bottom is for the filters' buttons.
    lines = max(_lines(column.heading, columns, bold=True) for column, columns in widths.items()) + 1
    page.set_row(0, lines * _LINE + 4)
    heading = _FONT | {"bold": True, "text_wrap": True, "font_color": "white", "bg_color": _INK}
    for place, (column, columns) in enumerate(widths.items()):
        page.set_column(place, place, columns)
        side = _TEXT if column.is_text else {"align": "right"}
        page.write_string(0, place, clean(column.heading), book.add_format(heading | side))
        if column.key in ("direction", "status"):
            _colour_directions(book, page, place, rows)
    page.autofilter(0, 0, rows, len(widths) - 1)
    page.freeze_panes(1, 1)
    page.hide_gridlines(0)
    page.repeat_rows(0)
    page.repeat_columns(0)
    page.fit_to_pages(ceil(sum(widths.values()) / _PRINTED_WIDTH), 0)


def _row_lines(values: dict[Column, list[Any]], widths: dict[Column, float]) -> list[int]:
    lines = []
    for column, own in values.items():
        texts = {text for text in own if isinstance(text, str)}
        known = {text: _lines(text, widths[column]) for text in texts}
        lines.append([known.get(value, 1) for value in own])
    return [max(row) for row in zip(*lines, strict=True)]


def _lines(text: str, columns: float, *, bold: bool = False) -> int:
    text = text[: 2 * _MOST_LINES * int(columns)]
    return min(len(wrapped(text, (columns - 1) * _UNIT, 10, bold)), _MOST_LINES)


def _colour_directions(book: Workbook, page: Worksheet, place: int, rows: int) -> None:
    for word, colour in _TONES.items():
        tone = book.add_format({"font_color": colour, "bold": True})
        page.conditional_format(
            1, place, rows, place, {"type": "cell", "criteria": "==", "value": f'"{word}"', "format": tone}
        )


def _values(own: pd.Series, cell: Cell) -> list[Any]:
    """Each a text, a finite number or None. A date is Excel's count of days, or a text if it is too early for that."""
    if cell in (Cell.TEXT, Cell.LINK):
        return [_as_text(value) for value in pa.array(own, from_pandas=True).to_pylist()]
    if cell is Cell.DATE:
        days = pd.to_datetime(own)
        serials = _values((days - _DAY_ZERO).dt.days, Cell.COUNT)
        for place in (days < _FIRST_DAY).to_numpy().nonzero()[0]:
            serials[place] = days.iloc[place].date().isoformat()
        return serials
    numbers = own.astype("Float64").astype(float)
    return list(pa.array(numbers.where(numbers.abs() < float("inf")), from_pandas=True).to_pylist())


def _as_text(value: str | bool | list[str | None] | None) -> str | None:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    text = "; ".join(filter(None, value)) if isinstance(value, list) else value
    return (text and _cell_text(text)) or None


def _cell_text(text: str) -> str:
    text = clean(text)
    if 2 * len(text) <= _LONGEST_CELL or len(units := text.encode("utf-16-le")) <= 2 * _LONGEST_CELL:
        return text
    return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"


def _width(column: Column, values: Sequence[Any]) -> float:
    """Wide enough for its heading on two lines, and for its first values up to the column's limit."""
    words = column.heading.split(" ")
    halves = ((" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(len(words)))
    heading = min(max(width(half, 10, bold=True) for half in pair) for pair in halves) / _UNIT + 3
    if not column.is_text:
        return min(max(heading, 13 if column.cell is Cell.DATE else 10), 17)
    texts = [value for value in values if value][:_MEASURED_ROWS]
    longest = max(width(text[: 4 * column.widest], 10) for text in texts) / _UNIT + 3
    return min(max(heading, longest), column.widest)
