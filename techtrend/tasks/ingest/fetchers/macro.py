"""Economic series: those named in the settings, from FRED."""

from collections.abc import Iterator
from functools import partial

from techtrend.core.notice import Notice
from techtrend.sources.services import fred
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe


def jobs(fetch: Fetch) -> Iterator[Job]:
    settings, key = fetch.context.settings.next_day, fetch.context.home.secret("FRED_API_KEY")
    if not settings.fred_series:
        message = 'No series is named. To fetch from FRED, set next_day.fred_series, such as ["UMCSENT", "PERMIT"].'
        fetch.notices.append(Notice("info", None, message))
    for series in dict.fromkeys(map(str.upper, settings.fred_series)):
        http = fetch.http(fred.NAME, secrets=[key], judge=fred.judge, gap_seconds=fred.GAP_SECONDS)
        if key:
            yield Job(fred.NAME, series, fred.releases(http, settings.fred_url, series, key))
        else:
            yield Job(fred.NAME, series, fred.revised(http, settings.fred_keyless_url, series))


def probes(fetch: Fetch) -> Iterator[Probe]:
    if first := next(jobs(fetch), None):
        yield Probe(fred.NAME, partial(iter, first.batches))
