"""The [brief] section."""

from pathlib import Path

from pydantic import Field

from techtrend.core.settings.section import Section


class BriefSettings(Section):
    """The page that each run writes."""

    title: str = "Technology brief"
    """The name at the top of the page."""
    max_megabytes: float = Field(9.0, gt=0)
    """The largest file. Past it, the list of patent families keeps each trend's most typical ones, and says so."""
    stale_days: dict[str, int] = Field({"news": 14, "prices": 10, "patents": 90})
    """An input whose newest row is older than this, on the as-of date, is marked stale."""
    lens_logo: Path | None = None
    """A PNG of the Lens logo, which Lens's terms ask for beside its data. It is not ours to ship."""
