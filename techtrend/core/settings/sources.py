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
    "https://www.engadget.com/rss.xml",
    "https://www.theregister.com/headlines.atom",
    "https://www.zdnet.com/news/rss.xml",
    "https://www.cnet.com/rss/news/",
    "https://thenextweb.com/feed/",
    "https://feeds.bbci.co.uk/news/technology/rss.xml",
    "https://www.theguardian.com/technology/rss",
    "https://rss.nytimes.com/services/xml/rss/nyt/Technology.xml",
)
# Model-compiled: long-listed technology shares. Laggards are among them, but none that has been delisted can be.
_REFERENCE = (
    *("AAPL", "MSFT", "GOOGL", "AMZN", "META", "NVDA", "INTC", "AMD", "QCOM", "AVGO", "MU", "IBM", "ORCL", "CSCO"),
    *("HPQ", "TXN", "ADI", "AMAT", "LRCX", "ADBE", "CRM", "INTU", "ADSK", "EBAY", "NFLX", "TSLA", "AKAM", "WDC"),
    *("GLW", "XRX", "NOK", "ERIC", "BB", "DDD", "GRPN", "FSLR", "SONY", "TSM", "SAP", "ASML"),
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
    """What is fetched, and for how long. Patent keys go in .env: LENS_TOKEN, or EPO_OPS_KEY and EPO_OPS_SECRET."""

    feeds: tuple[Address, ...] = _FEEDS
    """RSS or Atom feeds. They hold only the newest stories."""
    wordpress: tuple[BaseAddress, ...] = ("https://techcrunch.com",)
    """Outlets that run on WordPress, whose archives are fetched too."""
    hacker_news: bool = True
    """Fetch the stories of Hacker News."""
    news_days: int = Field(730, ge=1, le=20_000)
    """How far back the archives are fetched, over as many runs as that takes."""
    reference_tickers: tuple[str, ...] = _REFERENCE
    """Shares that are fetched besides those of the selected companies, for the outlook to learn from."""
    price_years: int = Field(20, ge=1, le=90)
    """How far back a share's prices are fetched."""
    patent_years: int = Field(10, ge=1, le=100)
    """How far back patents are fetched, by publication date, newest first."""
    openalex: bool = True
    """Fetch a sample of each field's papers from OpenAlex. OPENALEX_KEY in .env gives ten times the daily quota."""
    paper_years: int = Field(10, ge=1, le=100)
    """How many whole years of papers are fetched."""
    papers_per_fetch: int = Field(8000, ge=100, le=1_000_000)
    """How many papers one run adds to a field's sample. Without a key, OpenAlex gives about 10,000 a day."""
    most_papers: int = Field(30_000, ge=100, le=1_000_000)
    """The size at which a field's sample stops growing."""
    news_seconds: float = Field(90, gt=0, le=86_400)
    """The time that one run may spend fetching news."""
    prices_seconds: float = Field(60, gt=0, le=86_400)
    """The same for prices."""
    patents_seconds: float = Field(300, gt=0, le=86_400)
    """The same for patents."""
    scheduled_patents_seconds: float = Field(7200, gt=0, le=86_400)
    """The same in a scheduled run, for which nobody waits."""
    papers_seconds: float = Field(90, gt=0, le=86_400)
    """The same for papers."""
    other_seconds: float = Field(120, gt=0, le=86_400)
    """The same for each other kind of input."""
    hacker_news_url: BaseAddress = "https://hn.algolia.com/api/v1"
    """Change this and the addresses below only for a mirror."""
    yahoo_url: BaseAddress | None = None
    """https://HOST/PATH is then asked for as <yahoo_url>/HOST/PATH."""
    lens_url: BaseAddress = "https://api.lens.org"
    """The Lens API."""
    epo_url: BaseAddress = "https://ops.epo.org/3.2"
    """The EPO's Open Patent Services."""
    openalex_url: BaseAddress = "https://api.openalex.org"
    """The OpenAlex API."""
    arxiv_url: BaseAddress = "https://oaipmh.arxiv.org/oai"
    """arXiv's OAI-PMH service."""

    def chose(self, *keys: str) -> bool:
        """Whether the user set any of these keys. What is there only by default cannot make a run fail."""
        return not self.model_fields_set.isdisjoint(keys)

    def seconds_for(self, kind: str) -> float:
        return getattr(self, f"{kind}_seconds", self.other_seconds)
