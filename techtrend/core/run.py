"""The identity that every result carries."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import StrEnum

from techtrend.core.scope import Scope


def utc_now() -> datetime:
    """Timestamps are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def is_live(as_of: date) -> bool:
    """By the earlier of the two todays, so that neither the user's date nor UTC's counts as a replay."""
    return as_of >= min(date.today(), utc_now().date())


class RunKind(StrEnum):
    STEP = "step"
    CHAIN = "chain"
    """Every step, ending with the brief."""
    BACKTEST = "backtest"
    """It adds a record to the results, but is never itself the subject of a brief."""


@dataclass(frozen=True)
class Run:
    run_id: int
    as_of: date
    preset: str
    scope: Scope
    live: bool
    """False for a replay: a run as of an earlier date, which changes nothing that live runs see."""
    command: str = ""
    kind: RunKind = RunKind.STEP

    def scope_of(self, label: str) -> Scope:
        """The scope of a row that this run can see, which is its own or else the standing one."""
        return self.scope if label == self.scope.label else self.scope.standing
