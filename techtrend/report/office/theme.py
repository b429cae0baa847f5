"""An empty widescreen presentation in the brief's colours.

Colours and fonts are the theme's, so slides that are pasted into a company's template take on its look.
"""

from typing import Any, NamedTuple

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.oxml import serialize_part_xml
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.presentation import Presentation
from pptx.util import Length, Pt


class Box(NamedTuple):
    """In points, from the top left of the slide."""

    left: float
    top: float
    width: float
    height: float

    @property
    def lengths(self) -> list[Length]:
        return [Pt(side) for side in self]

    def columns(self, *weights: float, gap: float = 32) -> list[Box]:
        unit = (self.width - gap * (len(weights) - 1)) / sum(weights)
        starts = (self.left + unit * sum(weights[:place]) + gap * place for place in range(len(weights)))
        return [self._replace(left=left, width=unit * weight) for left, weight in zip(starts, weights, strict=True)]

    def split(self, height: float) -> tuple[Box, Box]:
        """The top `height` points, and the rest. A negative height is measured from the bottom."""
        height = height if height >= 0 else self.height + height
        return self._replace(height=height), self._replace(top=self.top + height, height=self.height - height)


SLIDE = Box(0, 0, 960, 540)
TITLE, BODY, NOTE = Box(48, 26, 864, 64), Box(48, 106, 864, 362), Box(48, 470, 864, 30)
FOOTER, NUMBER = Box(48, 512, 810, 16), Box(862, 512, 50, 16)
COVER_TITLE, COVER_TEXT = Box(48, 104, 820, 188), Box(48, 314, 780, 180)
TITLE_SIZE = 26
COVER, TITLE_ONLY = "Title Slide", "Title Only"

INK, PAPER = MSO_THEME_COLOR.TEXT_1, MSO_THEME_COLOR.BACKGROUND_1
QUIET, WASH = MSO_THEME_COLOR.TEXT_2, MSO_THEME_COLOR.BACKGROUND_2
RISING, FADING, PLAIN = MSO_THEME_COLOR.ACCENT_1, MSO_THEME_COLOR.ACCENT_2, MSO_THEME_COLOR.ACCENT_3
FORECAST, AMBER, FAINT = MSO_THEME_COLOR.ACCENT_4, MSO_THEME_COLOR.ACCENT_5, MSO_THEME_COLOR.ACCENT_6
TONES = {"rising": RISING, "fading": FADING, "plain": PLAIN}
# In the order of a theme's colour scheme: two pairs of text and background, six accents, and a link before and after.
_COLOURS = "1D2126 FFFFFF 5D646D F2F0EA 0A6E62 B24A2B 41618A 6A4FA3 855600 CFCEC9 2A62A8 2A62A8".split()  # noqa: SIM905
_LEFT_BY_THE_TEMPLATE = (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.PRINTER_SETTINGS)


def empty_presentation() -> Presentation:
    """python-pptx's own template, which is 4:3, with its master rearranged."""
    deck = pptx.Presentation()
    deck.slide_width, deck.slide_height = SLIDE.lengths[2:]
    del deck.element.sldSz.attrib["type"]
    for relationships in (deck.part.package._rels, deck.part.rels):
        for key in [key for key, one in relationships.items() if one.reltype in _LEFT_BY_THE_TEMPLATE]:
            relationships.pop(key)
    for layout in list(deck.slide_layouts):
        if layout.name not in (COVER, TITLE_ONLY, "Title and Content"):
            deck.slide_layouts.remove(layout)
    master = deck.slide_master
    _set_theme(master.part.part_related_by(RELATIONSHIP_TYPE.THEME))
    _place(master, TITLE, BODY, NOTE, FOOTER, NUMBER)
    _place(deck.slide_layouts.get_by_name(COVER), COVER_TITLE, COVER_TEXT)
    (title,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    title.find(qn("a:defRPr")).attrib.update({"sz": str(TITLE_SIZE * 100), "b": "1"})
    for level, text in enumerate(master.element.xpath("p:txStyles/p:bodyStyle/*/a:defRPr")):
        text.set("sz", "1400" if level else "1800")
    return deck


def _place(layout: Any, *boxes: Box) -> None:
    for shape, box in zip(layout.placeholders, boxes, strict=False):
        shape.left, shape.top, shape.width, shape.height = box.lengths
        shape.text_frame.margin_left = shape.text_frame.margin_right = 0


def _set_theme(part: Any) -> None:
    """python-pptx has no interface for a theme."""
    theme = parse_xml(part.blob)
    for slot, colour in zip(next(theme.iter(qn("a:clrScheme"))), _COLOURS, strict=True):
        slot[:] = [slot.makeelement(qn("a:srgbClr"), {"val": colour})]
    for font in theme.iter(qn("a:latin")):
        font.set("typeface", "Arial")
    for effects in theme.iter(qn("a:effectStyle")):
        effects[:] = [effects.makeelement(qn("a:effectLst"), {})]
    part.blob = serialize_part_xml(theme)
