"""Reading the workbooks and decks back, with other code than wrote them."""

from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pptx

import techtrend


def workbook_of(home, **options):
    return openpyxl.load_workbook(techtrend.brief(home=home.root, format="xlsx", **options))


def deck_of(home, **options):
    return pptx.Presentation(techtrend.brief(home=home.root, format="pptx", **options))


def rows_of(sheet):
    headings, *rows = sheet.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def cells_of(book):
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value is not None]


def about(book):
    return " ".join(value for row in book["About"].values for value in row if value)


def frames_of(slide):
    frames = [shape.text_frame for shape in slide.shapes if shape.has_text_frame]
    tables = [shape.table for shape in slide.shapes if getattr(shape, "has_table", False)]
    return frames + [cell.text_frame for table in tables for cell in table.iter_cells()]


def words_on(slide):
    return " ".join(frame.text for frame in frames_of(slide))


def charts_on(slide):
    return [shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False)]


def titles(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def unpacked(content):
    """All the text in an Office file, and in those within it."""
    with ZipFile(BytesIO(content)) as file:
        parts = ((name, file.read(name)) for name in file.namelist())
        return " ".join(
            unpacked(part) if name.endswith(".xlsx") else part.decode(errors="ignore") for name, part in parts
        )
