"""The [sources] section."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from techtrend.core.settings.section import Section

TOKENS = {"Lens": ("LENS_TOKEN",), "EPO OPS": ("EPO_OPS_KEY", "EPO_OPS_SECRET")}
"""What each patent service needs, in the home's .env file or the environment."""

# Model-compiled, from public lists of feeds.
_FEEDS = (
    "https://techcrunch.com/feed/",
    "https://www.theverge.com/rss/index.xml",
    "https://feeds.arstechnica.com/arstechnica/index",
    "https://www.wired.com/feed/rss",
    "https://www.technologyreview.com/feed/",
    "https://venturebeat.com/feed/",
    "https://www.engadget.com/rss.xml",
    "https://www.theregister.com/headlines.atom",
    "https://www.zdnet.com/news/rss.xml",
    "https://www.cnet.com/rss/news/",
    "https://thenextweb.com/feed/",
    "https://feeds.bbci.co.uk/news/technology/rss.xml",
    "https://www.theguardian.com/technology/rss",
    "https://rss.nytimes.com/services/xml/rss/nyt/Technology.xml",
)


def _check_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write a whole address, starting with https://")
    if parts.username:
        raise ValueError("an address may hold no password, since settings are stored with every run")
    return url


Address = Annotated[str, AfterValidator(_check_address)]
BaseAddress = Annotated[Address, AfterValidator(lambda url: url.rstrip("/"))]


class SourceSettings(Section):
    """Where inputs are fetched from, and for how long. Keys go in .env: LENS_TOKEN, or EPO_OPS_KEY and EPO_OPS_SECRET."""

    feeds: tuple[Address, ...] = _FEEDS
    """RSS or Atom feeds. They hold only the newest stories."""
    wordpress: tuple[BaseAddress, ...] = ("https://techcrunch.com",)
    """Outlets that run on WordPress, whose archives are fetched too."""
    hacker_news: bool = True
    """Fetch the stories of Hacker News."""
    news_days: int = Field(730, ge=1, le=20_000)
    """How far back the archives are fetched, newest first, over as many runs as that takes."""
    news_seconds: float = Field(90, gt=0, le=86_400)
    """The time that one run may spend fetching news."""
    prices_seconds: float = Field(60, gt=0, le=86_400)
    """The same for prices."""
    patents_seconds: float = Field(600, gt=0, le=86_400)
    """The same for patents."""
    other_seconds: float = Field(120, gt=0, le=86_400)
    """The same for each other kind of input."""
    hacker_news_url: BaseAddress = "https://hn.algolia.com/api/v1"
    """Change this and the next three only for a mirror."""
    yahoo_url: BaseAddress | None = None
    """https://HOST/PATH is then asked for as <yahoo_url>/HOST/PATH."""
    lens_url: BaseAddress = "https://api.lens.org"
    """The Lens API."""
    epo_url: BaseAddress = "https://ops.epo.org/3.2"
    """The EPO's Open Patent Services."""

    def seconds_for(self, kind: str) -> float:
        return getattr(self, f"{kind}_seconds", self.other_seconds)
