"""How many of the companies selected on two whole years of headlines are selected after a first fetch.

python -m benchmarks.first_run [YYYY-MM-DD ...]

The headlines in $TECHTREND_TEST_DATA/news are about a tenth of Hacker News. A page is scaled down to match, so that two
years take 730 requests, as they do at the service. The requests are planned by the client's own code.
"""

import os
import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from techtrend.analysis.news.pipeline import bursting_companies
from techtrend.core.companies import shipped_companies
from techtrend.core.settings.news import NewsSettings
from techtrend.sources.marks import Covered, Mark
from techtrend.sources.services import hacker_news

DAYS = 730
REQUESTS = (76, 300, 530)
"""The last is what 90 seconds gave against a loopback server that takes half a second to answer."""
DATES = ("2024-11-15", "2025-06-15", "2026-01-15", "2026-08-22")


def headlines(now):
    name = "hn-2016-2020" if now.year <= 2020 else "hn-2022-2026"
    stories = pd.read_parquet(Path(os.environ["TECHTREND_TEST_DATA"]) / "news" / f"{name}.parquet")
    stories["published_at"] = stories.published_at.dt.tz_localize(None)
    stories = stories[stories.published_at.between(now - timedelta(days=DAYS), now, inclusive="left")]
    return stories.sort_values("published_at").reset_index(drop=True).assign(source=hacker_news.NAME)


def sample(stories, now, requests):
    """Which stories the client has after this many requests."""
    times, page = stories.published_at, len(stories) // DAYS
    covered, wanted = Covered(Mark("", None)), (now - timedelta(days=DAYS), now)
    taken, page_length = np.zeros(len(stories), dtype=bool), timedelta(days=1)
    while requests and (gaps := covered.gaps(*wanted)):
        for start, end in hacker_news.next_windows(gaps, now, page_length, min(hacker_news.CONNECTIONS, requests)):
            first, stop = times.searchsorted([start, end])
            if stop - first > page:
                first, start = stop - page, times[stop - page].to_pydatetime()
                page_length = end - start
            taken[first:stop] = True
            covered.add(start, end)
            requests -= 1
    return taken


def selected(stories):
    signals = bursting_companies(stories, shipped_companies(), NewsSettings())
    return set(signals.company[signals.selected]), set(signals.company)


def measure(now):
    stories = headlines(now)
    chosen, bursting = selected(stories)
    # With the titles shuffled nothing bursts, so whoever is selected is so by the uneven density alone.
    shuffled = stories.assign(title=np.random.default_rng(0).permutation(stories.title))
    for requests in REQUESTS:
        newest = np.arange(len(stories)) >= len(stories) - requests * (len(stories) // DAYS)
        for method, taken in (("newest first", newest), ("sample", sample(stories, now, requests))):
            found, _ = selected(stories[taken])
            yield {
                "requests": requests,
                "method": method,
                "on all days": len(chosen),
                "selected": len(found),
                "in both": len(found & chosen),
                "no burst on all days": len(found - bursting),
                "selected when shuffled": len(selected(shuffled[taken])[0]),
            }


if __name__ == "__main__":
    rows = [row for day in sys.argv[1:] or DATES for row in measure(datetime.fromisoformat(day))]
    print(pd.DataFrame(rows).groupby(["requests", "method"]).mean().round(1).to_string())
