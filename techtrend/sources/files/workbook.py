"""Worksheets as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from techtrend.core import limits
from techtrend.core.errors import InputError
from techtrend.sources.files.source import check_expansion, check_size
from techtrend.sources.files.values import cell_text

_CELL_COLUMN = re.compile(rb"""\sr=["']([A-Z]+)\d""")
_CELL_ROW = re.compile(rb"""\sr=["'][A-Z]+(\d{1,12})["'][^<>]*[^/<>]>|\sr=["'][A-Z]+(\d{1,12})["']>""")


def worksheets(content: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _check_limits(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content), load_merged_cells=False)
        for title in book.sheet_names:
            rows = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            yield title, [[cell_text(cell) or "" for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"It is a damaged or protected workbook: {error}. Save it again, or as CSV.") from None


def _check_limits(content: bytes) -> None:
    """A worksheet is held as a full rectangle, so one far-off cell in a tiny file could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_expansion(size, len(content))
        check_size(size)
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                xml = archive.read(name)
                columns = max(map(_column_number, set(_CELL_COLUMN.findall(xml))), default=0)
                rows = max((int(first or second) for first, second in set(_CELL_ROW.findall(xml))), default=0)
                if rows * columns > limits.MAX_SHEET_CELLS:
                    raise InputError(
                        f"A worksheet spans more than {limits.MAX_SHEET_CELLS:,} cells, the limit."
                        " Delete stray cells far from the table, or save it as CSV."
                    )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:6])))
