"""A paper's date, which is often only a month or a year. Such a paper is dated to the end of that period."""

import calendar
import re

import pandas as pd

from techtrend.sources.files import dates
from techtrend.sources.files.values import as_value

DAY, MONTH, YEAR = "day", "month", "year"
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_SEASON = r"(?:spr|sum|fal|aut|win)[a-z]*"
_YEAR_ALONE = re.compile(rf"(?:{_SEASON} )?(\d{{4}})(?:\.0+|/+|-00-00| {_SEASON}(?:-{_SEASON})?)?")
# Of an issue's two months, as in "Mar-Apr", the later is taken.
_NAMED = r"(?:[a-z]{3,9}\.? ?[-/] ?)?(?P<month>[a-z]{3})[a-z]*\.?"
_MONTH_ALONE = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)(?:/+|-00)?",
        r"(?P<month>\d\d?)[-/.](?P<year>\d{4})",
        rf"(?P<year>\d{{4}})[ -]{_NAMED}",
        rf"{_NAMED},?[ -](?P<year>\d{{4}})",
    )
]
# By chance, one date in 365 is a 1 January.
_TOO_MANY_NEW_YEARS = 0.05


def read_periods(cells: pd.Series, day_first: bool | None) -> pd.DataFrame:
    """For each cell, a `day` inside its period and the `precision`. Both are null where it is no date."""
    if dates.is_dated(cells):
        days = dates.as_dates(cells, day_first=False)
        return pd.DataFrame({"day": days, "precision": pd.Series(DAY, cells.index, dtype="str").where(days.notna())})
    text = as_value(cells)
    periods = {cell: period for cell in text.dropna().unique() if (period := _period(cell.lower()))}
    text_of_days = text.map(lambda cell: periods[cell][0] if cell in periods else cell).astype("str").str.rstrip("/")
    days = dates.as_dates(text_of_days, day_first=dates.settle_day_first([text_of_days], day_first))
    precision = text.map(lambda cell: periods[cell][1] if cell in periods else DAY).astype("str")
    return pd.DataFrame({"day": days, "precision": precision.where(days.notna())})


def _period(text: str) -> tuple[str, str] | None:
    """The second day stands for the period, since a 1 January could be taken for a placeholder."""
    if year := _YEAR_ALONE.fullmatch(text):
        return f"{year[1]}-01-02", YEAR
    for pattern in _MONTH_ALONE:
        if found := pattern.fullmatch(text):
            month = int(found["month"]) if found["month"].isdecimal() else _MONTHS.get(found["month"])
            return (f"{found['year']}-{month:02}-02", MONTH) if month else None
    return None


def period_ends(days: pd.Series, precision: pd.Series) -> pd.Series:
    ends = days.mask(precision == MONTH, days + pd.offsets.MonthEnd(0))
    return ends.mask(precision == YEAR, days + pd.offsets.YearEnd(0))


def earliest(candidates: list[pd.DataFrame]) -> pd.DataFrame:
    """Row by row, the period that ends first. So a day wins over the year that it lies in."""
    best = candidates[0]
    for other in candidates[1:]:
        ends, other_ends = (period_ends(one["day"], one["precision"]) for one in (best, other))
        better = other_ends.notna() & ~(ends <= other_ends)
        best = pd.DataFrame({name: best[name].mask(better, other[name]) for name in best})
    return best


def unpadded(days: pd.Series, precision: pd.Series, *, vendor_pads: bool) -> pd.Series:
    """The true precision, where a year was written as its 1 January, or by some vendors a month as its first day."""
    first = (precision == DAY) & (days.dt.day == 1)
    new_year = first & (days.dt.month == 1)
    if vendor_pads:
        return precision.mask(first, MONTH).mask(new_year, YEAR)
    return precision.mask(new_year, YEAR) if new_year.mean() >= _TOO_MANY_NEW_YEARS else precision
