"""The one table reader: CSV and its relatives, workbooks, Parquet and JSON records, each to a `Sheet`."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa

from techtrend.core.errors import InputError
from techtrend.sources.files.delimited import lines_of, numbered_rows, separator_of, split_line
from techtrend.sources.files.documents import decoded_blocks
from techtrend.sources.files.headings import check_chosen, find_header
from techtrend.sources.files.layout import Layout, fold, match_layout
from techtrend.sources.files.sheet import Hints, Sheet
from techtrend.sources.files.source import WORKBOOK_SUFFIXES, Source, check_expansion, check_size
from techtrend.sources.files.workbook import worksheets

HEADER_SEARCH_ROWS = 100
_ROWS_AT_ONCE = 20_000
# Few, since Parquet stores a repeated value once and its true size shows only as rows are read.
_PARQUET_ROWS_AT_ONCE = 256


def read_sheets(source: Source, layouts: Sequence[Layout], hints: Hints) -> list[Sheet]:
    """One sheet, or one for each worksheet that holds this kind."""
    if not source.head.strip():
        raise InputError("It is empty. Export or download it again.")
    if hints.columns:
        layouts = [replace(layout, chosen=hints.columns) for layout in layouts]
    if source.head.startswith(b"PAR1"):
        sheets = [_parquet(source, layouts)]
    elif source.head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) and source.name.suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = _workbook(source, layouts)
    elif source.head.startswith((b"PK\3\4", b"\x1f\x8b", b"%PDF", b"7z\xbc\xaf")):
        raise InputError(
            "Its format cannot be read. Unpack it, save it as CSV, or give it its true suffix, such as .xlsx."
        )
    elif source.json is not None:
        sheets = [_records(source, layouts)]
    elif re.match(r"(```|//).*\s+[\[{]\s*[{\"]", source.opening):
        raise InputError("It is JSON under a comment or a code fence. Remove the lines around the JSON.")
    elif source.opening.lower().startswith(("<?xml", "<!doctype", "<html", "<rss", "<feed")):
        raise InputError("It is a web page or XML, not a table of this kind. Did the download fail?")
    else:
        sheets = [_delimited(source, layouts)]
    for sheet in sheets:
        sheet.hints, sheet.name = hints, source.name
    if not hints.among_others:
        check_chosen(hints.columns, [heading for sheet in sheets for heading in sheet.headings])
    return sheets


def _delimited(source: Source, layouts: Sequence[Layout]) -> Sheet:
    lines = chain.from_iterable(map(lines_of, decoded_blocks(source.read())))
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    place, layout = find_header((split_line(line, separator_of(line)) for line in top), layouts)
    separator = separator_of(top[place])
    *preamble, headings = (split_line(line, separator) for line in top[: place + 1])
    sheet = Sheet(pd.DataFrame(), layout, source.origin, headings=headings, preamble=preamble, separator=separator)
    _fill(sheet, numbered_rows(chain(top[place + 1 :], lines), separator, place + 2, sheet.reject_line))
    return sheet


def _workbook(source: Source, layouts: Sequence[Layout]) -> list[Sheet]:
    sheets, faults = [], []
    books = list(worksheets(source.read()))
    for title, rows in books:
        try:
            place, layout = find_header(rows[:HEADER_SEARCH_ROWS], layouts)
        except InputError as fault:
            faults.append((len(rows), fault))
            continue
        origin = f"{source.origin}/{title}" if len(books) > 1 else source.origin
        sheets.append(
            Sheet(pd.DataFrame(), layout, origin, worksheet=title, headings=rows[place], preamble=rows[:place])
        )
        _fill(sheets[-1], enumerate(rows[place + 1 :], place + 2))
    if not sheets:
        raise max(faults, key=lambda fault: fault[0])[1] if faults else InputError("It has no worksheet.")
    if len(sheets) == 1:
        sheets[0].worksheet = None
    return sheets


def _parquet(source: Source, layouts: Sequence[Layout]) -> Sheet:
    import pyarrow.parquet as pq

    content = source.read()
    try:
        file = pq.ParquetFile(io.BytesIO(content))
        stored = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        check_expansion(max(stored, file.metadata.num_rows), len(content))
        headings = file.schema_arrow.names
        _, layout = find_header([headings], layouts)
        wanted = _wanted(layout, headings)
        parts, size = [], 0
        for part in file.iter_batches(_PARQUET_ROWS_AT_ONCE, columns=[headings[place] for place in wanted]):
            parts.append(part)
            size += part.nbytes
            check_size(size)
            check_expansion(size, len(content))
        table = pa.Table.from_batches(parts) if parts else file.schema_arrow.empty_table().select(wanted)
        del file, content, parts
        table = table.combine_chunks().replace_schema_metadata().rename_columns(list(map(str, wanted)))
        grid = table.to_pandas(date_as_object=False, integer_object_nulls=True).set_axis(wanted, axis="columns")
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"It is a damaged Parquet file: {error}. Download it again.") from None
    return _place(Sheet(pd.DataFrame(), layout, source.origin, headings=headings), grid, range(1, len(grid) + 1))


def _records(source: Source, layouts: Sequence[Layout]) -> Sheet:
    records = source.json
    if isinstance(records, dict):
        # An envelope, such as {"articles": [...]}, or else a single record.
        lists = [
            value for value in records.values() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        records = lists[0] if len(lists) == 1 and not match_layout(layouts, list(records)) else [records]
    if not records:
        raise InputError("It holds no records. Export or download it again.")
    numbered = {number: record for number, record in enumerate(records, 1) if isinstance(record, dict)}
    if not numbered:
        raise InputError("It is JSON, but not a list of records. Save one object for each row.")
    # Keys are folded, since records typed by hand may spell one column in several ways.
    headings = list({fold(key): key for record in numbered.values() for key in record}.values())
    _, layout = find_header([headings], layouts)
    sheet = Sheet(pd.DataFrame(), layout, source.origin, headings=headings)
    for number, record in enumerate(records, 1):
        if number not in numbered:
            sheet.reject_line(number, "not a JSON object", str(record))
    folded = [{fold(key): value for key, value in record.items()} for record in numbered.values()]
    keys = {place: fold(headings[place]) for place in _wanted(layout, headings)}
    grid = pd.DataFrame({place: [record.get(key) for record in folded] for place, key in keys.items()}, dtype=object)
    return _place(sheet, grid, list(numbered))


def _wanted(layout: Layout, headings: Sequence[str]) -> list[int]:
    return list(range(len(headings))) if layout.whole else sorted(set(layout.positions(headings).values()))


def _fill(sheet: Sheet, rows: Iterable[tuple[int, list[str]]]) -> None:
    """Gathers rows of text a block at a time, so that only the wanted columns of a large file are ever held."""
    wanted = _wanted(sheet.layout, sheet.headings)
    numbers: list[int] = []
    columns: dict[int, list[Any]] = {place: [] for place in wanted}
    fitting = _fitting_rows(sheet, rows, numbers)
    while block := list(islice(fitting, _ROWS_AT_ONCE)):
        for place, parts in columns.items():
            parts.append(pa.array([row[place] for row in block], pa.large_string()))
    arrays = {place: pa.chunked_array(parts, pa.large_string()) for place, parts in columns.items()}
    _place(sheet, pd.DataFrame({place: pd.Series(array, dtype="str") for place, array in arrays.items()}), numbers)


def _fitting_rows(sheet: Sheet, rows: Iterable[tuple[int, list[str]]], numbers: list[int]) -> Iterator[list[str]]:
    headings = list(sheet.headings)
    width, least = len(headings), max(sheet.layout.positions(headings).values()) + 1
    for number, row in rows:
        # The headings recur where files were joined end to end.
        if not any(row) or row == headings:
            continue
        if len(row) != width:
            if not "".join(row).strip("` \t"):
                continue
            if len(row) < least or any(map(str.strip, row[width:])):
                sheet.reject_line(
                    number, f"{len(row)} fields under {width} headings", (sheet.separator or ",").join(row)
                )
                continue
            row += [""] * (width - len(row))
        numbers.append(number)
        yield row


def _place(sheet: Sheet, grid: pd.DataFrame, numbers: Sequence[int]) -> Sheet:
    places = sheet.layout.positions(sheet.headings)
    columns = {name: grid[place] for name, place in places.items()}
    sheet.used = set(places.values())
    sheet.cells = pd.DataFrame(columns).assign(line=pd.array(numbers, dtype="int64"))
    sheet.grid = grid if sheet.layout.whole else None
    return sheet
