"""The two periods that are compared, and the documents that can be compared across them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ENOUGH_PER_PERIOD = 300
"""With this many documents in each period, a rise from 1% to 5% of them can be told from chance."""
FEWEST_PER_PERIOD = 30
_YEARS = (3, 4, 5)
_SHORTEST_DAYS = 180
# A source must have this part of its documents, and of its time, in each period.
_IN_BOTH = 0.02
_ABSTRACTS_CHANGE = 0.3
_DAY = pd.Timedelta(days=1)


@dataclass(frozen=True)
class Periods:
    """Two periods of equal length, one straight after the other. Each bound is a day inside them."""

    before_start: pd.Timestamp
    recent_start: pd.Timestamp
    end: pd.Timestamp

    @classmethod
    def of_years(cls, years: int, end: pd.Timestamp) -> Periods:
        return cls(end + _DAY - pd.DateOffset(years=2 * years), end + _DAY - pd.DateOffset(years=years), end)

    def before(self, dates: pd.Series) -> NDArray[np.bool_]:
        return dates.between(self.before_start, self.recent_start, inclusive="left").to_numpy()

    def recent(self, dates: pd.Series) -> NDArray[np.bool_]:
        return dates.between(self.recent_start, self.end).to_numpy()

    @property
    def too_short(self) -> bool:
        return (self.end - self.recent_start).days < _SHORTEST_DAYS


def choose_periods(documents: pd.DataFrame, end: pd.Timestamp) -> Periods:
    """Three years each, or four or five where documents are few. A history of under six years is cut in half."""
    dates = documents["publication_date"]
    if by_year := bool(dated_by_year(documents).any()):
        end = _last_year_end(documents, end)
    first = _data_start(dates)
    if by_year:
        first = pd.Timestamp(first.year, 1, 1)
    # Documents come out weekly or yearly, so the first may be a little after the day that an export starts on.
    fitting = [Periods.of_years(years, end) for years in _YEARS]
    fitting = [periods for periods in fitting if periods.before_start >= first - pd.Timedelta(days=90)]
    if not fitting and by_year:
        return Periods.of_years(max((end.year - first.year + 1) // 2, 1), end)
    if not fitting:
        return Periods(first, first + pd.Timedelta(days=(end - first).days // 2 + 1), end)

    def smaller(periods: Periods) -> int:
        return min(int(periods.before(dates).sum()), int(periods.recent(dates).sum()), ENOUGH_PER_PERIOD)

    # Longer periods blur a change, so they must bring a good many more documents.
    return next(periods for periods in fitting if smaller(periods) >= 0.75 * max(map(smaller, fitting)))


def dated_by_year(documents: pd.DataFrame) -> NDArray[np.bool_]:
    return documents.get("dated_by_year", pd.Series(False, documents.index)).to_numpy(bool)


def abstracts_start_or_stop(documents: pd.DataFrame, periods: Periods) -> bool:
    """An abstract holds more phrases than a title, so every technology would seem to gain when abstracts start."""
    has_abstract, dates = documents["abstract"].notna(), documents["publication_date"]
    before, recent = has_abstract[periods.before(dates)].mean(), has_abstract[periods.recent(dates)].mean()
    return bool(abs(recent - before) > _ABSTRACTS_CHANGE)


def comparable(members: pd.DataFrame, periods: Periods) -> NDArray[np.bool_]:
    """The counted documents of the two periods, in the strata that cover both."""
    dates = members["publication_date"]
    recent = periods.recent(dates)
    inside = (periods.before(dates) | recent) & members["counted"].to_numpy()
    strata = members["stratum"].to_numpy()
    part = np.bincount(strata, inside & recent) / np.maximum(np.bincount(strata, inside), 1)
    return inside & (np.minimum(part, 1 - part) >= _IN_BOTH)[strata]


def overall_growth(members: pd.DataFrame, compared: NDArray[np.bool_], periods: Periods) -> float | None:
    """Of the number of documents, in the strata that run from the first day to the last. None if most do not."""
    dates, slack = members["publication_date"], pd.Timedelta(days=120)
    spans = covered_spans(members)
    throughout = (spans["min"] <= periods.before_start + slack) & (spans["max"] >= periods.end - slack)
    whole = compared & throughout[members["stratum"]].to_numpy()
    weights, recent = weights_of(members), periods.recent(dates)
    before = weights[whole & ~recent].sum()
    if not before or whole.sum() < compared.sum() / 2:
        return None
    return float(weights[whole & recent].sum() / before - 1)


def covered_spans(members: pd.DataFrame) -> pd.DataFrame:
    """By stratum, the `min` and `max` day that it covers. A document dated by its year covers all of that year."""
    dates = members["publication_date"]
    starts = dates.mask(dated_by_year(members), dates - pd.offsets.YearBegin())
    return pd.DataFrame(
        {"min": starts.groupby(members["stratum"]).min(), "max": dates.groupby(members["stratum"]).max()}
    )


def weights_of(documents: pd.DataFrame) -> NDArray[np.float64]:
    """How many documents each stands for. More than one where only a sample was fetched."""
    return documents.get("weight", pd.Series(1.0, documents.index)).to_numpy(float)


def _last_year_end(documents: pd.DataFrame, end: pd.Timestamp) -> pd.Timestamp:
    """Documents dated by their year count only in whole years."""
    if end + pd.Timedelta(days=31) >= (year_end := pd.Timestamp(end.year, 12, 31)):
        return year_end
    return pd.Timestamp(end.year - 1, 12, 31) if dated_by_year(documents).mean() > _IN_BOTH else end


def _data_start(dates: pd.Series) -> pd.Timestamp:
    """The first publication, passing over a few strays that come long before all the others."""
    days = dates.sort_values().to_numpy()
    in_year_after = np.searchsorted(days, days + np.timedelta64(365, "D")) - np.arange(len(days))
    return pd.Timestamp(days[in_year_after >= min(10, in_year_after.max() / 10)][0])
