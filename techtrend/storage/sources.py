"""Recording how each data service answered."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

import pandas as pd

from techtrend.core.run import utc_now
from techtrend.core.tables.sources import SOURCES
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append


@dataclass
class SourceState:
    source: str
    state: str = "fresh"
    problem: str | None = None
    quota_left: int | None = None
    paused_until: datetime | None = None


def read_pauses(warehouse: Warehouse, kind: str) -> dict[str, tuple[str, datetime]]:
    """The sources that may not be asked yet, each with the reason and the end of the pause."""
    query = f"SELECT source, problem, paused_until FROM {SOURCES.name} WHERE kind = $kind AND paused_until > $now"
    rows = warehouse.frame(query, {"kind": kind, "now": utc_now()}).itertuples(index=False)
    return {source: (problem, until.to_pydatetime()) for source, problem, until in rows}


def record_sources(warehouse: Warehouse, kind: str, states: Sequence[SourceState], *, only_these: bool) -> None:
    """With `only_these`, the kind's other sources are no longer in the settings, and are forgotten."""
    now = utc_now()
    with warehouse.transaction() as connection:
        earlier = dict(
            connection.execute(f"SELECT source, fresh_at FROM {SOURCES.name} WHERE kind = ?", [kind]).fetchall()
        )
        rows = [
            asdict(state)
            | {"kind": kind, "asked_at": now, "fresh_at": earlier.get(state.source) if state.problem else now}
            for state in states
        ]
        connection.execute(
            f"DELETE FROM {SOURCES.name} WHERE kind = ? AND (? OR source IN (SELECT unnest(?::VARCHAR[])))",
            [kind, only_these, [state.source for state in states]],
        )
        append(connection, SOURCES, pd.DataFrame(rows, dtype=object))
