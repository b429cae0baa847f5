"""Posts: Stack Exchange's counts of the configured tags, then its questions."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from techtrend.core.notice import Notice
from techtrend.core.tables.posts import ALL_POSTS
from techtrend.sources.services.stack_exchange import GAP_SECONDS, KEY, NAME, StackExchange, judge
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe


def jobs(fetch: Fetch) -> Iterator[Job]:
    settings, until = fetch.context.settings.demand, fetch.until.replace(microsecond=0)
    if not settings.fetches:
        fetch.notices.append(Notice("info", NAME, f"To fetch posts from {NAME}, set demand.tags in techtrend.toml."))
        return
    service = _service(fetch)
    if settings.tags:
        covered = {tag: fetch.covered(f"{NAME} {settings.site} tag {tag}") for tag in (ALL_POSTS, *settings.tags)}
        months = (datetime(until.year - settings.years, until.month, 1), datetime(until.year, until.month, 1))
        yield Job(NAME, "counts", service.monthly_counts(covered, months))
    if settings.question_days:
        days = (until - timedelta(days=settings.question_days), until)
        yield Job(NAME, "questions", service.questions(fetch.covered(f"{NAME} {settings.site} questions"), days))


def probes(fetch: Fetch) -> Iterator[Probe]:
    if fetch.context.settings.demand.fetches:
        yield Probe(NAME, lambda: _service(fetch).total(ALL_POSTS, fetch.now - timedelta(days=1), fetch.now))


def _service(fetch: Fetch) -> StackExchange:
    settings, key = fetch.context.settings.demand, fetch.context.home.secret(KEY)
    http = fetch.http(NAME, secrets=[key], judge=judge, gap_seconds=GAP_SECONDS)
    return StackExchange(http, settings.api_url, settings.site, key)
