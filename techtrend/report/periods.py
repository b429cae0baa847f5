"""The two periods that are compared, and the years of a chart."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import dropwhile

from techtrend.core.documents import DocumentKind
from techtrend.report.results import Row
from techtrend.report.wording import month

_YEARS_DRAWN = 12
_STRAY_YEAR = 0.1
# Documents come out weekly, so a year that is loaded whole may start or end this far inside it.
_SLACK = timedelta(days=14)


@dataclass(frozen=True)
class Periods:
    """Each as a reader would name it: by years if they are whole, else by months."""

    before: str
    recent: str

    @classmethod
    def of(cls, window: Row | None) -> "Periods | None":
        """From a row of `trend_windows`. None where no periods were compared."""
        days = [(window or {}).get(name) for name in ("period_before_start", "period_recent_start", "period_end")]
        start, middle, end = days
        if not (start and middle and end):
            return None
        return cls(span(start, middle - timedelta(days=1)), span(middle, end))


def period_headings(periods: Periods | None, kind: DocumentKind) -> list[str]:
    """Of the columns that the macro `period_cells` fills."""
    names = [periods.before, periods.recent] if periods else ["lately"]
    counts = [f"{kind.many.capitalize()} {name}|n wide dated" for name in names]
    return [f"Share {name}|n dated" for name in names] + counts


def span(first: date, last: date) -> str:
    if (first - _SLACK).year < first.year and (last + _SLACK).year > last.year:
        return str(first.year) if first.year == last.year else f"{first.year}–{last.year}"
    return f"{month(first)} – {month(last)}"


def years_drawn(series: list[Row], window: Row | None) -> list[Row]:
    """Rows of `finding_series`, or the like, each with its `year` and whether it lies mostly in the `recent` period.

    The stray years before the data starts are left out, since their few documents would set the chart's scale.
    """
    start = (window or {}).get("period_recent_start") or (window or {}).get("recent_start")
    first_recent = (start + timedelta(days=182)).year if start else 0
    years = [
        {**row, "year": row["period_start"].year, "recent": row["period_start"].year >= first_recent}
        for row in series[-_YEARS_DRAWN:]
    ]
    most = max((year["all_documents"] for year in years), default=0)
    return list(dropwhile(lambda year: not year["complete"] and year["all_documents"] < _STRAY_YEAR * most, years))
