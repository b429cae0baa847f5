"""Recording how each data service answered."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

import pandas as pd

from techtrend.core.run import utc_now
from techtrend.core.tables.sources import SOURCES
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append


@dataclass
class SourceState:
    """A row of `sources`."""

    kind: str
    source: str
    state: str = "fresh"
    asked_at: datetime | None = None
    fresh_at: datetime | None = None
    problem: str | None = None
    quota_left: int | None = None
    paused_until: datetime | None = None
    chosen: bool | None = None
    failures: int | None = None
    failing_since: datetime | None = None

    @property
    def paused(self) -> bool:
        return self.paused_until is not None and self.paused_until > utc_now()


def read_sources(warehouse: Warehouse) -> list[SourceState]:
    with warehouse.connection(read_only=True) as connection:
        rows = connection.execute(f"SELECT {', '.join(SOURCES.column_names)} FROM {SOURCES.name}").fetchall()
    return [SourceState(*row) for row in rows]


def record_sources(warehouse: Warehouse, states: Sequence[SourceState], forget: Collection[SourceState] = ()) -> None:
    if states or forget:
        with warehouse.transaction() as connection:
            keys = [(state.kind, state.source) for state in (*states, *forget)]
            connection.executemany(f"DELETE FROM {SOURCES.name} WHERE kind = ? AND source = ?", keys)
            append(connection, SOURCES, pd.DataFrame(list(map(asdict, states)), dtype=object))
