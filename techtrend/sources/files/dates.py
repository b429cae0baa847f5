"""Dates in any common spelling. The order of day and month is settled once for a whole file, or not at all."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

import pandas as pd
from dateutil import parser

from techtrend.core.errors import InputError
from techtrend.core.run import utc_now
from techtrend.sources.files.values import as_value, blank, extract, holds, mend, replace
from techtrend.sources.files.zones import zone_of

_NUMERIC = r"^(?P<first>\d{1,2})(?P<mark>[/.-]) ?(?P<second>\d{1,2})[/.-] ?(?P<year>\d{4}|\d{2}),?(?P<time>$|[ T].*)"
_ISO = r"^\d{4}-\d\d?-\d\d?($|[ T])"
_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
# A weekday in any language, before a date that starts with its day or its year.
_WEEKDAY = r"^\pL{2,10}\.?,? +(\d\d?[ -]\pL{3}|\d{1,4}[/.-]\d)"
# What programs write for no date: day zero of Unix and of spreadsheets, in any zone, and SQL Server's first day.
_PLACEHOLDERS = pd.to_datetime(
    ["1969-12-31", "1970-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1753-01-01"]
)
_NEIGHBOURHOOD = pd.Timedelta(days=400)
# For time zones and slow clocks.
_LEEWAY = pd.Timedelta(days=7)
_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30")
_PLAUSIBLE = (pd.Timestamp("1700-01-01"), pd.Timestamp("2200-01-01"))
_TYPE = "datetime64[us]"


def is_dated(column: pd.Series) -> bool:
    return pd.api.types.is_datetime64_any_dtype(column)


def settle_day_first(columns: Iterable[pd.Series], stated: bool | None) -> bool:
    """Whether 01/02/2024 is in February, judged from every date in the file, else as `stated`."""
    texts = [_undressed(as_value(column).drop_duplicates()) for column in columns if not is_dated(column)]
    numeric = [text[holds(text, _NUMERIC)] for text in texts]
    if not any(map(len, numeric)):
        return False
    cells = pd.concat(numeric, ignore_index=True).drop_duplicates()
    parts = extract(cells, _NUMERIC)
    first, second = parts["first"].astype(int), parts["second"].astype(int)
    day_first = cells[first.between(13, 31) & (second <= 12)]
    month_first = cells[second.between(13, 31) & (first <= 12)]
    _refuse_year_first(cells, parts)
    if stated is not None and bool(len(day_first)) == bool(len(month_first)):
        return stated
    if len(day_first) and len(month_first):
        raise InputError(
            f"Its dates mix day first ({day_first.iloc[0]}) with month first ({month_first.iloc[0]}). Correct them,"
            " or give --day-first or --month-first to have the others rejected."
        )
    # Nobody writes the month first with points.
    doubtful = cells[(first != second) & (first <= 12) & (second <= 12) & (parts["mark"] != ".")]
    if len(doubtful) and not len(day_first) and not len(month_first):
        raise InputError(
            f"Nothing in it tells whether {doubtful.iloc[0]} has the day or the month first."
            " Load it with `techtrend ingest` and --day-first or --month-first."
        )
    return not len(month_first)


def _refuse_year_first(cells: pd.Series, parts: pd.DataFrame) -> None:
    """24/01/31 would pass for 24 January 1931. It shows in a supposed day that hardly varies, and a year that does."""
    first, last = parts["first"].astype(int), parts["year"].astype(int)
    if first.min() > 12 and last.between(1, 31).all() and last.nunique() > 3 * first.nunique():
        raise InputError(
            f"Its dates, such as {cells.iloc[0]}, seem to start with the year. Save them with four digits."
        )


def without_doubtful_order(column: pd.Series) -> pd.Series:
    """Null where a date can be read only once the order of day and month is settled."""
    return column if is_dated(column) else blank(as_value(column), holds(_undressed(as_value(column)), _NUMERIC))


def in_future(moments: pd.Series) -> pd.Series:
    return moments > utc_now() + _LEEWAY


def is_placeholder(moments: pd.Series) -> pd.Series:
    """1 January 1970 is a true date in a series that has others around it, and else stands for none."""
    days = moments.dt.normalize()
    # Unix seconds that were taken for milliseconds give times of day in January 1970.
    suspect = days.isin(_PLACEHOLDERS) | (moments.between("1970-01-01", "1970-02-01") & (moments != days))
    others = days[~suspect]
    alone = [day for day in days[suspect].unique() if not ((others - day).abs() <= _NEIGHBOURHOOD).any()]
    return days.isin(alone)


def as_dates(column: pd.Series, *, day_first: bool) -> pd.Series:
    """The calendar day where the time was taken: in UTC, a day on the Seoul exchange would start the day before."""
    return _moments(column, day_first, local=True).dt.normalize()


def as_timestamps(column: pd.Series, *, day_first: bool) -> pd.Series:
    """In UTC, without a zone. A time that names no zone is taken as UTC."""
    return _moments(column, day_first, local=False)


def _moments(column: pd.Series, day_first: bool, *, local: bool) -> pd.Series:
    if is_dated(column):
        moments = (
            column if column.dt.tz is None else column.dt.tz_localize(None) if local else column.dt.tz_convert(None)
        )
    else:
        codes, spellings = as_value(column).factorize(use_na_sentinel=False)
        moments = _parse(pd.Series(spellings, dtype="str"), day_first, local).take(codes).set_axis(column.index)
    moments = moments.astype(_TYPE)
    return moments.where(moments.between(*_PLAUSIBLE))


def _parse(text: pd.Series, day_first: bool, local: bool) -> pd.Series:
    text = mend(_undressed(text), _NUMERIC, lambda cells: _year_first(cells, day_first))
    year_first = r"^(\d{4})[/.年년] ?(\d\d?)[/.月월] ?(\d\d?)[.日일]?"
    text = mend(text, year_first, lambda cells: replace(cells, year_first, r"\1-\2-\3"))
    text = mend(text, r"^\d{8}(\.0+)?$", lambda cells: replace(cells, r"^(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3"))
    iso = text[holds(text, _ISO)]
    iso = replace(iso, _ZONE, r"\1") if local else iso
    moments = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None).astype(_TYPE)
    moments = moments.reindex(text.index)
    rest = text[moments.isna() & text.notna()]
    if len(rest):
        counted = holds(rest, r"^(\d{5}|\d{9,10}|\d{12,13})(\.\d+)?$")
        moments = moments.fillna(_from_counts(rest[counted].astype(float)))
        # A month's name and two numbers at the least, or else the parser would make up the missing day.
        worded = holds(rest, r"[A-Za-z]{3}") & holds(rest, r"\d\D+\d")
        spelt = rest[(worded | holds(rest, rf"{_ISO}|^\d{{8}}T?\d{{6}}Z?$")) & (rest.str.len() < 80)]
        moments = moments.fillna(pd.Series([_spelt(cell, local) for cell in spelt], spelt.index, dtype=_TYPE))
    return moments


def _undressed(text: pd.Series) -> pd.Series:
    """Thu, 06/13/2024 - 14:05 becomes 06/13/2024 14:05."""
    text = mend(text, r"[^ -~]", lambda cells: cells.str.normalize("NFKC"))
    text = mend(text, _WEEKDAY, lambda cells: replace(cells, _WEEKDAY, r"\1"))
    return mend(text, r" [-|@] \d\d?:", lambda cells: replace(cells, r" [-|@] (\d\d?:)", r" \1"))


def _year_first(cells: pd.Series, day_first: bool) -> pd.Series:
    parts = extract(cells, _NUMERIC)
    year = mend(parts["year"], r"^\d\d$", lambda short: short.astype(int).map(_full_year))
    day, month = (parts["first"], parts["second"]) if day_first else (parts["second"], parts["first"])
    return year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts["time"]


def _full_year(short: int) -> int:
    """What is loaded has happened, so a two-digit year is the latest such year that is not in the future."""
    this_year = date.today().year
    return this_year - (this_year - short) % 100


class _PastYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified or year >= 100 else _full_year(year)


_WORDED = parser.parser(_PastYears())


def _spelt(text: str, local: bool) -> datetime | None:
    # WordPress and Hugo write the year 0001 for no date, which dateutil would take for 2001.
    if re.search(r"(?<![\d+])000[01](?!\d)", text.partition(":")[0]):
        return None
    # dateutil takes GMT+0100 the POSIX way, as an hour behind, and fails on a zone's name after its offset.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    text = re.sub(r"(:\d\d(?:\.\d+)? ?[+-]\d\d:?\d\d) (?:[A-Z]{2,5}|\(.*\))$", r"\1", text)
    text = re.sub(r"\(([A-Z]{2,5})\)$", r"\1", text)
    try:
        moment = _WORDED.parse(text, default=datetime.min, ignoretz=local, tzinfos=zone_of)
        if moment.day == 1 and _WORDED.parse(text, default=datetime(1, 1, 2), ignoretz=True).day == 2:
            return None  # It names no day.
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None)
    except ValueError, ArithmeticError:
        return None


def _from_counts(counts: pd.Series) -> pd.Series:
    """A spreadsheet's days, or Unix seconds or milliseconds. Their ranges do not meet."""
    days = (counts * 86_400).round() + _SPREADSHEET_EPOCH.timestamp()
    seconds = days.where(counts < 1e5, counts.where(counts < 1e10, counts / 1000))
    return (seconds * 1e6).round().astype("int64").astype(_TYPE)
