"""News: the feeds, and the archives of Hacker News and of WordPress sites."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import partial

from techtrend.core.notice import Notice
from techtrend.core.privacy import feed_name, outlet
from techtrend.core.settings import Settings
from techtrend.sources.budget import Budget
from techtrend.sources.http import Http
from techtrend.sources.marks import Covered, Mark, Span
from techtrend.sources.services import feeds, hacker_news, wordpress
from techtrend.storage.loads import read_watermarks
from techtrend.storage.sources import read_sources
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe
from techtrend.tasks.runtime.context import Context

_ENOUGH_OF_AN_ARCHIVE = 0.9
_ENOUGH_DAYS_WITHOUT_ONE = 365


def jobs(fetch: Fetch) -> Iterator[Job]:
    context, sources, wanted = fetch.context, fetch.context.settings.sources, _wanted(fetch)
    urls = feed_urls(context.settings, context.field)
    if not (urls or sources.wordpress or sources.hacker_news):
        fetch.notices.append(Notice("info", None, "No source of news is set. Add feeds under [sources]."))
    # A feed holds only the newest stories, which a replay may not see.
    for url in urls if context.run.live else ():
        yield feed_job(fetch, url)
    archives = _archives(fetch)
    if sources.hacker_news:
        name = hacker_news.NAME
        clients = [fetch.http(name, n, gap_seconds=hacker_news.GAP_SECONDS) for n in range(hacker_news.CONNECTIONS)]
        batches = hacker_news.stories(clients, sources.hacker_news_url, archives[name], wanted)
        yield Job(name, None, batches, chosen=sources.chose("hacker_news", "hacker_news_url"))
    for site in dict.fromkeys(sources.wordpress):
        http = _archive_client(fetch, site)
        batches = wordpress.stories(http, site, archives[http.source], wanted)
        yield Job(http.source, None, batches, chosen=sources.chose("wordpress"))


def probes(fetch: Fetch) -> Iterator[Probe]:
    sources = fetch.context.settings.sources
    for url in feed_urls(fetch.context.settings):
        yield Probe(feed_name(url), partial(iter, feed_job(fetch, url).batches))
    if sources.hacker_news:
        http = fetch.http(hacker_news.NAME)
        yield Probe(http.source, partial(hacker_news.last_day, http, sources.hacker_news_url, fetch.now))
    for site in dict.fromkeys(sources.wordpress):
        http = _archive_client(fetch, site)
        yield Probe(http.source, partial(wordpress.newest, http, site))


def review(context: Context) -> Iterator[Notice]:
    """A burst is measured against a term's usual share, so too little history selects other companies."""
    fetch = Fetch(context, Budget(0), read_watermarks(context.warehouse), [])
    days, wanted = context.settings.sources.news_days, _wanted(fetch)
    shares = {name: covered.share_of(*wanted) for name, covered in _archives(fetch).items() if covered.spans}
    short = {name: share for name, share in shares.items() if share < _ENOUGH_OF_AN_ARCHIVE}
    if len(short) < len(shares):
        # One archive is enough, so another that has stopped answering is not waited for.
        stale = {row.source for row in read_sources(context.warehouse) if row.state == "stale"}
        short = {name: share for name, share in short.items() if name not in stale}
    if short:
        parts = " and ".join(f"{share:.0%} for {name}" for name, share in short.items())
        reason = (
            f"of the {days} days of news that it rests on, only {parts} are fetched so far."
            " Each run fetches more, and so does `techtrend ingest news`."
        )
    elif not (shares or context.settings.offline) and 0 < (span := _days_stored(context)) < min(
        days, _ENOUGH_DAYS_WITHOUT_ONE
    ):
        reason = f"the news spans only {span} of the {days} days wanted. Load older news, or fetch an archive."
    else:
        return
    yield Notice("warning", None, f"The choice of companies is provisional: {reason}")


def feed_urls(settings: Settings, field: str | None = None) -> list[str]:
    """The general feeds, and those of this field or else of all fields."""
    fields = [each for name, each in settings.fields.items() if field in (None, name)]
    return list(dict.fromkeys([*settings.sources.feeds, *(url for each in fields for url in each.feeds)]))


def feed_job(fetch: Fetch, url: str) -> Job:
    settings, name = fetch.context.settings, feed_name(url)
    http = fetch.http(name, private_address=url)
    chosen = settings.sources.chose("feeds") or any(url in field.feeds for field in settings.fields.values())
    batches = feeds.stories(http, url, fetch.mark(f"feed {name}"), contents_mark(fetch, url), fetch.now)
    return Job(name, None, batches, chosen=chosen)


def contents_mark(fetch: Fetch, url: str) -> Mark:
    return fetch.mark(f"contents of {feed_name(url)}")


def _wanted(fetch: Fetch) -> Span:
    until = fetch.until.replace(microsecond=0)
    return datetime.combine(until - timedelta(days=fetch.context.settings.sources.news_days), time()), until


def _archives(fetch: Fetch) -> dict[str, Covered]:
    sources = fetch.context.settings.sources
    sites = {_archive_name(site): fetch.covered(f"wordpress {feed_name(site)}") for site in sources.wordpress}
    return ({hacker_news.NAME: fetch.covered("hacker news")} if sources.hacker_news else {}) | sites


def _archive_name(site: str) -> str:
    return f"The archive of {outlet(site)}"


def _archive_client(fetch: Fetch, site: str) -> Http:
    return fetch.http(_archive_name(site), gap_seconds=wordpress.GAP_SECONDS, private_address=site)


def _days_stored(context: Context) -> int:
    published = context.read("news", ["published_at"])["published_at"]
    return (published.max() - published.min()).days + 1 if len(published) else 0
