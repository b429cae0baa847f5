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

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")


def worksheets(content: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _check_limits(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for title in book.sheet_names:
            rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            yield title, [[cell_text(cell) or "" for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"It is a damaged or protected workbook: {error}. Save it again, or as CSV.") from None


def _check_limits(content: bytes) -> None:
    """Once read, a worksheet is a full rectangle with every shared text copied out, however small its file is."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_expansion(size, len(content))
        check_size(size)
        parts = {name.lower(): archive.read(name) for name in archive.namelist() if name.lower().endswith(".xml")}
    texts = dict(enumerate(map(len, re.split(rb"</(?:\w+:)?si>", parts.pop("xl/sharedstrings.xml", b"")))))
    for xml in parts.values():
        cells = _FILLED_CELL.findall(xml)
        columns = max(map(_column_number, {letters for letters, _ in cells}), default=0)
        if columns * max((int(row) for _, row in cells), default=0) > limits.MAX_SHEET_CELLS:
            raise InputError(
                f"A worksheet spans more than {limits.MAX_SHEET_CELLS:,} cells, the limit."
                " Delete stray cells far from the table, or save it as CSV."
            )
        size += sum(texts.get(int(number), 0) for number in _SHARED_TEXT.findall(xml))
    check_expansion(size, len(content))
    check_size(size)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:6])))
