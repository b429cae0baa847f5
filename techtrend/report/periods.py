"""The two periods that are compared, and the years of a chart."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import dropwhile

from techtrend.core.documents import DocumentKind
from techtrend.report.results import Row
from techtrend.report.wording import counted, month

_YEARS_DRAWN = 12
_STRAY_YEAR = 0.1
# Documents come out weekly, so a year that is loaded whole may start or end this far inside it.
_SLACK = timedelta(days=14)


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @property
    def _whole_years(self) -> bool:
        return (self.first - _SLACK).year < self.first.year and (self.last + _SLACK).year > self.last.year

    @property
    def short(self) -> str:
        """For a column's heading: its years if they are whole, else its months, unbroken."""
        if not self._whole_years:
            return f"{month(self.first)}–{month(self.last)}".replace(" ", "\N{NO-BREAK SPACE}")
        return str(self.first.year) if self.first.year == self.last.year else f"{self.first.year}–{self.last.year}"

    def __str__(self) -> str:
        """Such as "3 years to Mar 2024"."""
        if self._whole_years:
            return self.short
        months = round((self.last - self.first).days / 30.44)
        length = counted(months, "month") if months % 12 or months <= 12 else f"{months // 12} years"
        return f"{length} to {month(self.last)}"

    @property
    def in_sentence(self) -> str:
        return self.short if self._whole_years else f"the {self}"


@dataclass(frozen=True)
class Periods:
    before: Period
    recent: Period

    @classmethod
    def of(cls, window: Row | None) -> Periods | None:
        """From a row of `trend_windows`. None where no periods were compared."""
        days = [(window or {}).get(name) for name in ("period_before_start", "period_recent_start", "period_end")]
        start, middle, end = days
        if not (start and middle and end):
            return None
        return cls(Period(start, middle - timedelta(days=1)), Period(middle, end))

    @property
    def heading(self) -> str:
        return f"{self.before} → {str(self.recent).rpartition(' to ')[2]}"


def period_headings(periods: Periods | None, kind: DocumentKind) -> list[str]:
    """Of the columns that the macro `period_cells` fills."""
    names = [periods.before.short, periods.recent.short] if periods else ["lately"]
    counts = [f"{kind.many.capitalize()} {name}|n wide dated" for name in names]
    return [f"Share {name}|n dated" for name in names] + counts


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
