"""The identity that every result carries."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

DEFAULT_SCOPE = "default"


def utc_now() -> datetime:
    """Timestamps are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def is_live(as_of: date) -> bool:
    """By the earlier of the two todays, so that neither the user's date nor UTC's counts as a replay."""
    return as_of >= min(date.today(), utc_now().date())


@dataclass(frozen=True)
class Run:
    run_id: int
    as_of: date
    preset: str
    scope: str
    live: bool
    """False for a replay: a run as of an earlier date, which changes nothing that live runs see."""
