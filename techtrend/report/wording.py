"""Numbers, dates and lists as a reader would say them, and outside text made safe to show."""

import re
from calendar import month_abbr
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any

MISSING = "–"
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LINE_LETTERS = 68
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)
_PATENT_NUMBER = re.compile(r"[A-Z]{2,4}\d{5,}(?:[A-Z]\d?)?")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]|~$]|&(?=#?\w+;)|^#")


def number(value: float | None, places: int = 0) -> str:
    return MISSING if value is None else f"{value:z,.{places}f}".replace("-", "−")


def percent(value: float | None) -> str:
    """A decimal only where the whole number would say too little."""
    if value is None:
        return MISSING
    if 0 < value < 0.0005:
        return "<0.1%"
    return f"{value:.1%}".replace(".0%", "%") if value < 0.0995 else f"{value:.0%}"


def change(value: float | None, unit: str = "%") -> str:
    if value is None:
        return MISSING
    whole = round(value * 100)
    return f"{whole:+,}{unit}".replace("-", "−") if whole else f"0{unit}"


def forecast_shares(trend: Mapping[str, Any]) -> list[str | None]:
    """The forecast's middle, low and high as shares, since "+10%" beside a share reads as ten points."""
    now = trend["share"]
    return [
        percent(min(now * (1 + trend[name]), 1)) if now and trend[name] is not None else None
        for name in ("growth", "growth_low", "growth_high")
    ]


def forecast_words(trend: Mapping[str, Any]) -> str:
    """A row of `trends` that has a forecast."""
    now = trend["share"]
    middle, low, high = forecast_shares(trend)
    words = f"share from {percent(now)} to about {middle}" if middle else f"share {change(trend['growth'])}"
    if low and high:
        words += f" ({low} to {high})"
    if trend["status"] == "fading" and trend["growth"] > 0:
        words += ", after a fall"
    chance = trend["p_new_high"]
    return words if chance is None else f"{percent(chance)} chance of a new high; {words}"


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day} {value:%B %Y}"


def short_day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day} {value:%b %Y}"


def month(value: date | None) -> str:
    return MISSING if value is None else f"{value:%b %Y}"


def days_between(earlier: datetime, later: date) -> int:
    return (later - earlier.date()).days


def age(days: int) -> str:
    if days < 1:
        return "up to date"
    if days < 60:
        return f"{counted(days, 'day')} old"
    return f"{round(days / 30.4)} months old" if days < 730 else f"{days // 365} years old"


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def spelled(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else f"{count:,}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """The first few, and a count of the others."""
    words = list(names[:most])
    if (others := len(names) - len(words)) > 0:
        words.append(counted(others, "other"))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(text: str | None) -> str:
    """Leaves alone a word with capitals of its own, such as mRNA."""
    text = text or ""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def unshouted(title: str) -> str:
    """Some offices publish titles in capitals."""
    return title.capitalize() if title.isupper() else capital(title)


def phrases_beside(name: str, phrases: Iterable[str]) -> tuple[str, list[str]]:
    """The name as it is written inside a sentence, and the phrases that add a word to it and to those before them."""
    spellings = {phrase.casefold(): phrase for phrase in phrases}
    first, _, rest = name.partition(" ")
    # A proper name shows by a second capital, or by keeping its own inside another phrase.
    proper = rest.istitle() or any(first in phrase.split() for phrase in spellings.values() if phrase != name)
    plain = name[:1].lower() + name[1:] if first[1:].islower() and first[1:2].isalpha() and not proper else name
    said, kept = set(_stems(name)), []
    for phrase in spellings.values():
        words = _stems(phrase)
        if not said.issuperset(words) and "".join(words) != "".join(_stems(name)):
            said.update(words)
            kept.append(phrase)
    return plain, kept


def fitting(phrases: Sequence[str]) -> list[str]:
    """As many of the first three as fit on a line of the first screen."""
    return [phrase for count, phrase in enumerate(phrases[:3], 1) if len(" · ".join(phrases[:count])) <= _LINE_LETTERS]


def _stems(phrase: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"\w+", phrase.casefold())]


def web_address(url: str | None) -> str | None:
    """Anything else, such as javascript: or file:, is never made a link."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def document_address(url: str | None, number: str | None, real_patent: bool) -> str | None:
    """Its page at the source or, failing that, a patent's at Google Patents, whose addresses follow from numbers."""
    real = real_patent and number and _PATENT_NUMBER.fullmatch(number)
    return web_address(url) or (f"https://patents.google.com/patent/{number}" if real else None)


def with_plain_dates(sentence: str) -> str:
    return _ISO_DATE.sub(lambda found: f"{int(found[3])} {month_abbr[int(found[2])]} {found[1]}", sentence)


def markdown_text(text: object) -> str:
    """One line that Markdown shows as it is: no tag, link, image, emphasis or table cell can start in it."""
    escaped = _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(str(text).split()))
    return escaped.replace("<", "&lt;").replace(">", "&gt;")
