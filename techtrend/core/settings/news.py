"""The [news] section."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from techtrend.core.settings.section import Section


class NewsSettings(Section):
    """How bursts are found in the headlines, and how many bursting companies are followed."""

    method: Literal["kleinberg", "macd"] = "kleinberg"
    """The burst detector: kleinberg or macd."""
    companies: int = Field(15, ge=0)
    """How many of the most bursting companies are selected, besides the watchlist."""
    prefer_technology: bool = True
    """Select companies that burst for their technology ahead of those in a scandal, a lawsuit or an outage."""
    half_life_days: float = Field(120, ge=1)
    """In the ranking, a story this old counts half. With --since, the whole span counts alike."""
    period_days: int | None = Field(None, ge=1, le=366)
    """The length of a period. By default a day, a week or four weeks, as the number of stories allows."""
    ratios: tuple[Annotated[float, Field(gt=1, le=1000)], ...] = Field((2, 6, 24), min_length=1)
    """Kleinberg's s: how many times its usual share a bursting term takes. Each is tried."""
    gamma: float = Field(1, ge=0, le=100)
    """Kleinberg's gamma: the higher, the more it takes to start a burst."""
    chance_share: float = Field(0.02, gt=0, le=1)
    """The share of bursts that may be due to chance, at most. Higher finds more, and sooner; 1 keeps every one."""

    PAPER: ClassVar[dict[str, Any]] = {"ratios": (2,), "period_days": 7, "chance_share": 1, "prefer_technology": False}
