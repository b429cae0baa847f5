"""Slides, text that fits its box, and tables. All of it is native, and so can be edited."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_CONNECTOR, PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.slide import Slide
from pptx.util import Pt

from techtrend.report.office import theme
from techtrend.report.office.text import line_height, link, one_line, shortened, wrapped
from techtrend.report.office.theme import Box

_SHORT_HEADLINE = 80
_SCALES, _SMALLEST = (1, 0.92, 0.85, 0.78, 0.7), 10
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_CELL_MARGIN, _HEADING, _HEADING_ROW, _TALLEST_ROW = 8, 22, 38, 72


@dataclass(frozen=True)
class Text:
    """One paragraph. Sizes are in points."""

    words: str
    size: float = 14
    bold: bool = False
    colour: MSO_THEME_COLOR = theme.INK
    above: float = 0
    url: str | None = None
    most_lines: int = 12

    def lines(self, room: float) -> int:
        return len(wrapped(self.words, room, self.size, self.bold))

    def cut(self, room: float, lines: int) -> Text:
        return replace(self, words=shortened(self.words, room, self.size, self.bold, lines))


class Deck:
    def __init__(self, title: str, as_of: date, footer: str, warning: str) -> None:
        """The `footer` and any `warning` stand on every slide, since slides are passed on singly."""
        self._deck, self._footer, self._warning = theme.empty_presentation(), footer, warning
        properties = self._deck.core_properties
        properties.title, properties.comments = one_line(title)[:255], ""
        properties.author = properties.last_modified_by = "techtrend"
        properties.created = properties.modified = datetime.combine(as_of, time())

    def cover(self, masthead: str, headline: str, paragraphs: Sequence[str]) -> Slide:
        slide = self._add(theme.COVER, theme.FAINT)
        slide.background.fill.solid()
        slide.background.fill.fore_color.theme_color = theme.INK
        top = theme.TITLE._replace(top=52, height=26)
        write(slide, top, [Text(masthead, 15, bold=True, colour=theme.PAPER)])
        _rule(slide, top, theme.FAINT)
        title = Text(headline, 38 if len(headline) <= _SHORT_HEADLINE else 32, bold=True, colour=theme.PAPER)
        _fill(slide.shapes.title, theme.COVER_TITLE, [title], MSO_ANCHOR.BOTTOM)
        # The narrowest measure that needs no more lines, so that the last word does not stand alone.
        (title,), room = fitted([title], *theme.COVER_TITLE[2:]), theme.COVER_TITLE.width
        margin = max(spare for spare in range(0, 300, 10) if title.lines(room - spare) == title.lines(room))
        slide.shapes.title.text_frame.margin_right = Pt(margin)
        first, *others = paragraphs
        texts = [Text(first, 18, colour=theme.WASH), *(Text(one, 13, colour=theme.FAINT, above=14) for one in others)]
        _fill(slide.placeholders[1], theme.COVER_TEXT, texts)
        return slide

    def slide(self, title: str, note: str = "", spoken: Sequence[str] = ()) -> Slide:
        """`note` is small print under the content, and `spoken` are the speaker's notes."""
        slide = self._add(theme.TITLE_ONLY, theme.QUIET)
        _fill(slide.shapes.title, theme.TITLE, [Text(title, theme.TITLE_SIZE, bold=True)], MSO_ANCHOR.MIDDLE)
        write(slide, theme.NOTE, [Text(note, 11, colour=theme.QUIET)], MSO_ANCHOR.BOTTOM)
        if spoken:
            slide.notes_slide.notes_text_frame.text = "\n".join(map(one_line, spoken))
        return slide

    def _add(self, layout_name: str, small_print: MSO_THEME_COLOR) -> Any:
        layout: Any = self._deck.slide_layouts.get_by_name(layout_name)
        slide = self._deck.slides.add_slide(layout)
        # python-pptx leaves a layout's footer and number off a new slide.
        for shape in layout.placeholders:
            if shape.placeholder_format.type in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
                slide.shapes.element.append(deepcopy(shape.element))
        *_, footer, number = slide.placeholders
        _fill(footer, theme.FOOTER, [Text(self._footer, 10, colour=small_print)], MSO_ANCHOR.MIDDLE)
        number.text_frame.paragraphs[0].font.size = Pt(10)
        if self._warning:
            band = theme.SLIDE._replace(height=24)
            shape = slide.shapes.add_textbox(*band.lengths)
            shape.fill.solid()
            shape.fill.fore_color.theme_color = theme.AMBER
            _fill(shape, band, [Text(self._warning, 11, colour=theme.PAPER)], MSO_ANCHOR.MIDDLE, PP_ALIGN.CENTER)
        return slide

    def saved(self) -> bytes:
        """Packed again without the time of day, so that the same slides are the same bytes."""
        first, second = BytesIO(), BytesIO()
        self._deck.save(first)
        with ZipFile(first) as source, ZipFile(second, "w") as target:
            for name in source.namelist():
                target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
        return second.getvalue()


def write(slide: Slide, box: Box, texts: Sequence[Text], anchor: MSO_ANCHOR = MSO_ANCHOR.TOP) -> None:
    if any(text.words for text in texts):
        _fill(slide.shapes.add_textbox(*box.lengths), box, texts, anchor)


def headed(slide: Slide, box: Box, heading: str, colour: MSO_THEME_COLOR = theme.INK) -> Box:
    """Puts a ruled heading at the top of the box, and returns the room under it."""
    top, rest = box.split(_HEADING)
    two_lines = top._replace(top=top.top + _HEADING - _HEADING_ROW, height=_HEADING_ROW - 4)
    write(slide, two_lines, [Text(heading, 14, bold=True, colour=colour)], MSO_ANCHOR.BOTTOM)
    _rule(slide, top, colour)
    return rest.split(8)[1]


def table(slide: Slide, box: Box, weights: Sequence[float], rows: Sequence[Sequence[Text]], *, numbers: bool) -> None:
    """The first row holds the headings. With `numbers`, all columns but the first are aligned to the right."""
    # The rule under the headings is level with those of `headed`.
    box = box._replace(top=box.top + _HEADING - _HEADING_ROW, height=box.height - _HEADING + _HEADING_ROW)
    row_height = min((box.height - _HEADING_ROW) / (len(rows) - 1), _TALLEST_ROW)
    frame: Any = slide.shapes.add_table(len(rows), len(weights), *box.lengths)
    frame.element.xpath(".//a:tableStyleId")[0].text = _PLAIN_TABLE
    widths = [column.width for column in box.columns(*weights, gap=0)]
    for column, points in zip(frame.table.columns, widths, strict=True):
        column.width = Pt(points)
    for place, (row, texts) in enumerate(zip(frame.table.rows, rows, strict=True)):
        row.height = Pt(height := row_height if place else _HEADING_ROW)
        for column, (cell, text, points) in enumerate(zip(row.cells, texts, widths, strict=True)):
            right = numbers and column > 0
            cell.margin_left, cell.margin_right = Pt(_CELL_MARGIN * right), Pt(_CELL_MARGIN * (not right))
            cell.margin_top, cell.margin_bottom = 0, Pt(0 if place else 4)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE if place else MSO_ANCHOR.BOTTOM
            fitting = fitted([text], points - _CELL_MARGIN, height - 4)
            _set_text(cell.text_frame, fitting, PP_ALIGN.RIGHT if right else PP_ALIGN.LEFT)
            _underline(cell, "accent6" if place else "tx1")


def two_columns(slide: Slide, box: Box, headings: Sequence[str], rows: Sequence[tuple[str, str]]) -> None:
    cells = [[Text(name, 13, bold=True, most_lines=3), Text(words, 12, most_lines=3)] for name, words in rows]
    table(slide, box, (2, 3), [[Text(heading, bold=True) for heading in headings], *cells], numbers=False)


def fitted(texts: Sequence[Text], width: float, height: float) -> list[Text]:
    """In smaller type if need be, down to a size that can still be read. Then the longest paragraphs are cut."""

    def too_tall() -> bool:
        return sum(text.above + text.lines(width) * line_height(text.words, text.size) for text in fitting) > height

    for scale in _SCALES:
        fitting = [replace(text, size=max(round(text.size * scale), _SMALLEST)) for text in texts if text.words]
        fitting = [text.cut(width, text.most_lines) for text in fitting]
        if not too_tall():
            return fitting
    while too_tall():
        lines, place = max((text.lines(width), place) for place, text in enumerate(fitting))
        fitting[place : place + 1] = [fitting[place].cut(width, lines - 1)] if lines > 1 else []
    return fitting


def _fill(
    shape: Any, box: Box, texts: Sequence[Text], anchor: MSO_ANCHOR = MSO_ANCHOR.TOP, side: PP_ALIGN = PP_ALIGN.LEFT
) -> None:
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, anchor
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    _set_text(frame, fitted(texts, box.width, box.height), side)


def _set_text(frame: Any, texts: Sequence[Text], side: PP_ALIGN) -> None:
    for place, text in enumerate(texts):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before = side, Pt(text.above if place else 0)
        run = paragraph.add_run()
        run.text = text.words
        run.font.size, run.font.bold, run.font.color.theme_color = Pt(text.size), text.bold, text.colour
        run.hyperlink.address = link(text.url)


def _rule(slide: Slide, box: Box, colour: MSO_THEME_COLOR) -> None:
    """Along the bottom of the box."""
    left, right, level = Pt(box.left), Pt(box.left + box.width), Pt(box.top + box.height)
    line = slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, left, level, right, level).line
    line.color.theme_color, line.width = colour, Pt(1)


def _underline(cell: Any, colour: str) -> None:
    """python-pptx has no interface for a cell's borders."""
    parent = cell._tc.get_or_add_tcPr()
    for tag, attributes in (("a:lnB", {"w": str(Pt(0.75))}), ("a:solidFill", {}), ("a:schemeClr", {"val": colour})):
        parent.append(child := parent.makeelement(qn(tag), attributes))
        parent = child
