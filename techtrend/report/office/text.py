"""Outside text made fit for an Office file, and how much room it takes there."""

import re
from unicodedata import east_asian_width
from urllib.parse import quote

from techtrend.core.text import printable
from techtrend.report.wording import web_address

_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_LONGEST_LINK = 2000
# Arial's widths, in ems, rounded up by class. Any other letter counts as _USUAL, and an East Asian one as a whole em.
_WIDTHS = {
    letter: width
    for letters, width in (
        (" \N{NO-BREAK SPACE}ijlftI.,:;'!/|[]", 0.28),
        ('r()-·"“”', 0.35),
        ("cksvxyzJ", 0.5),
        ("ABEFKLPSTVXYZ&", 0.67),
        ("CDGHNOQRUw", 0.78),
        ("mMW%@→—…", 0.95),
    )
    for letter in letters
}
_USUAL, _OTHER_SCRIPT, _BOLDER = 0.56, 0.68, 1.09


def clean(text: str) -> str:
    """Without the characters that would make the file unreadable."""
    return text if text.isprintable() else _NOT_IN_XML.sub("", printable(text))


def one_line(text: str) -> str:
    """Also without the backticks that messages put around commands."""
    return re.sub(r"[^\S\xa0]+", " ", clean(text).replace("`", "")).strip()


def link(url: str | None) -> str | None:
    """A web address that Office will open, or None."""
    address = web_address(url and clean(url))
    address = address and quote(address, safe="%/:?#@!$&'()*+,;=")
    return address if address and len(address) <= _LONGEST_LINK else None


def width(text: str, size: float, bold: bool = False) -> float:
    """In points. An estimate, since the reader's program sets the type."""
    return sum(_ems(letter) for letter in text) * size * (_BOLDER if bold else 1)


def line_height(text: str, size: float) -> float:
    """East Asian fonts need taller lines."""
    return size * (1.45 if any(east_asian_width(letter) in "WF" for letter in text) else 1.2)


def _ems(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1.03
    return _WIDTHS.get(letter, _USUAL if letter < "\u0250" else _OTHER_SCRIPT)


def wrapped(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    """Its lines at a width of `room` points, each with its trailing space. A word that is too long is split."""
    lines = [""]
    for word in re.findall("[^ ]+ *", text):
        for piece in [word] if width(word.rstrip(), size, bold) <= room else word:
            if lines[-1] and width(lines[-1] + piece.rstrip(), size, bold) > room:
                lines.append("")
            lines[-1] += piece
    return lines


def shortened(text: str, room: float, size: float, bold: bool = False, lines: int = 1) -> str:
    """Cut to that many lines, with an ellipsis."""
    # No letter is narrower than a quarter of an em, so the rest need not be measured.
    text = one_line(text)[: int(4 * lines * room / size) + 2]
    found = wrapped(text, room, size, bold)
    if len(found) <= lines:
        return text
    last = wrapped("".join(found[lines - 1 :]), room - width("…", size, bold), size, bold)[0]
    return "".join(found[: lines - 1]) + last.rstrip(" ,;:.") + "…"
