"""The [demand] section."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from techtrend.core.settings.section import Section
from techtrend.core.settings.sources import BaseAddress

Period = Literal["day", "week", "month"]
# The API takes "a;b" for posts with both tags, which is no technology's count.
_Tag = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[^\s;]+$")]


class DemandSettings(Section):
    """Demand from developers' posts. A STACKEXCHANGE_KEY in .env raises the API's daily quota from 300 to 10,000."""

    tags: tuple[_Tag, ...] = Field((), max_length=100)
    """Tags whose monthly counts are fetched from Stack Exchange, such as ["rust", "c++"]. They are always reported."""
    site: str = "stackoverflow"
    """The Stack Exchange site to ask."""
    years: int = Field(6, ge=1, le=30)
    """How far back the counts are fetched, newest first. Each tag and month costs one request."""
    question_days: int = Field(0, ge=0, le=10_000)
    """Also fetch all of the site's questions of this many past days. Each 100 cost one request."""
    period: Period = "month"
    """Count by day, week or month."""
    months: int = Field(12, ge=1, le=12)
    """How far ahead to forecast."""
    technologies: int = Field(30, ge=1, le=500)
    """How many of each data set's most used tags to report, and how many the classifier learns."""
    trials: int = Field(6, ge=1, le=1000)
    """Tuning trials for the LSTM."""
    tuning_seconds: float = Field(600, gt=0)
    """No tuning goes on after this long, once it has one result. The next run on the same posts resumes it."""
    api_url: BaseAddress = "https://api.stackexchange.com/2.3"
    """Change this only for a mirror."""

    @property
    def fetches(self) -> bool:
        return bool(self.tags or self.question_days)
