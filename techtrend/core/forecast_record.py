"""How the trend forecast did in fields that it was not trained on. `benchmarks.forecast --write` stores the figures."""

import json
from dataclasses import dataclass
from importlib.resources import files

from techtrend.core.documents import DocumentKind

RECORD = files(__package__) / "forecast_record.json"


@dataclass(frozen=True)
class ForecastRecord:
    """Each rate is the mean of the histories' own."""

    histories: int
    calls: int
    """The top five trends at each replayed year-end."""
    hit_rate: float
    """The part of those calls that reached a new high."""
    random_rate: float
    """The same for trends picked at random."""
    range_coverage: float
    """The part of all graded trends whose outcome fell inside the 90% range."""


def forecast_record(kind: DocumentKind) -> ForecastRecord:
    """Over the histories of this kind of document, or over all where there were none of it."""
    records = json.loads(RECORD.read_text(encoding="utf-8"))
    return ForecastRecord(**records.get(kind.name, records["all"]))
