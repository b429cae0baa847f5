"""Features of a trend, each of which is a way to rank the trends.

A feature is one function, listed in `FEATURES`. `backtest trends` grades the top five of each beside the ranking.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.analysis.trends.space import Labels
from techtrend.core.interfaces import Vectors


@dataclass(frozen=True)
class Known:
    """What was public on `day`: the documents, and for each its vector and its trend, numbered from 0."""

    documents: pd.DataFrame
    vectors: Vectors
    labels: Labels
    day: pd.Timestamp

    def published(self, years: int) -> NDArray[np.intp]:
        """Each trend's documents of the last so many years."""
        recent = self.documents["publication_date"] > self.day - pd.DateOffset(years=years)
        return np.bincount(self.labels[recent], minlength=self.labels.max() + 1)


def size(known: Known) -> NDArray:
    return known.published(WINDOW_YEARS)


def yearly_growth(known: Known) -> NDArray:
    """Last year's documents over the year before's, each plus one."""
    last_year, two_years = known.published(1), known.published(2)
    return (last_year + 1) / (two_years - last_year + 1)


FEATURES: dict[str, Callable[[Known], NDArray]] = {
    "biggest": size,
    "smallest": lambda known: -size(known),
    "last year's growth": yearly_growth,
}
"""By the name under which it is graded. Each gives one number for each trend, and the highest ranks first."""
