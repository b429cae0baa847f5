"""News: the feeds, and the archives of Hacker News and of WordPress sites."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from techtrend.core.notice import Notice
from techtrend.sources.services import feeds, hacker_news, wordpress
from techtrend.tasks.ingest.jobs import Fetch, Job


def jobs(fetch: Fetch) -> Iterator[Job]:
    context, sources = fetch.context, fetch.context.settings.sources
    until = fetch.until.replace(microsecond=0)
    wanted = (datetime.combine(until - timedelta(days=sources.news_days), time()), until)
    fields = [field for name, field in context.settings.fields.items() if context.field in (None, name)]
    urls = dict.fromkeys([*sources.feeds, *(url for field in fields for url in field.feeds)])
    if not (urls or sources.wordpress or sources.hacker_news):
        fetch.notices.append(Notice("info", None, "No source of news is set. Add feeds under [sources]."))
    # A feed holds only the newest stories, which a replay may not see.
    for url in urls if context.run.live else ():
        yield Job(url, None, feeds.stories(fetch.http(url), url, fetch.mark(f"feed {url}")))
    if sources.hacker_news:
        http = fetch.http(hacker_news.NAME, gap_seconds=hacker_news.GAP_SECONDS)
        covered = fetch.covered("hacker news")
        yield Job(http.source, None, hacker_news.stories(http, sources.hacker_news_url, covered, wanted))
    for site in dict.fromkeys(sources.wordpress):
        http = fetch.http(f"The archive of {feeds.outlet(site)}", gap_seconds=wordpress.GAP_SECONDS)
        yield Job(http.source, None, wordpress.stories(http, site, fetch.covered(f"wordpress {site}"), wanted))
