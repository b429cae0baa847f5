"""Reading the feeds between runs, since a busy one holds only a few hours of stories."""

from dataclasses import replace
from datetime import datetime

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.privacy import feed_name
from techtrend.core.progress import log
from techtrend.core.tables.inputs import NEWS
from techtrend.sources.budget import Budget
from techtrend.sources.services.feeds import Contents
from techtrend.storage.loads import Load, read_watermarks, store_batch
from techtrend.storage.sources import read_sources, record_sources
from techtrend.tasks.ingest.fetchers.news import contents_mark, feed_job, feed_urls
from techtrend.tasks.ingest.jobs import Fetch
from techtrend.tasks.ingest.visits import visit_all
from techtrend.tasks.runtime.context import Context


def read_due_feeds(context: Context) -> list[Load]:
    """Store the new stories of each feed whose interval has passed. Call it every five minutes or more often.

    It records no run, analyses nothing and leaves the snapshot as it is, and it may be called while a run is under way.
    A feed that fails is logged and marked in `sources`. Only a broken warehouse raises.
    """
    if context.settings.offline:
        return []
    warehouse = context.warehouse
    fetching = Fetch(context, Budget(context.settings.sources.news_seconds), read_watermarks(warehouse), [])
    before = {row.source: row for row in read_sources(warehouse) if row.kind == NEWS.name}
    paused = {name for name, row in before.items() if row.paused}
    due = [url for url in feed_urls(context.settings) if feed_name(url) not in paused and _is_due(fetching, url)]
    if not due:
        return []
    # Noted first, so that a feed that fails or is unchanged waits for its interval too.
    tried = {_tried_name(url): fetching.now.isoformat() for url in due}
    store_batch(warehouse, Batch(NEWS, pd.DataFrame(), "feeds", "feed", watermarks=tried))
    visits = visit_all(fetching, NEWS.name, [feed_job(fetching, url) for url in due])
    # A brief lists the sources that were asked by the time of its run, so that time stays.
    rows = [replace(visit.row, asked_at=before.get(visit.row.source, visit.row).asked_at) for visit in visits]
    record_sources(warehouse, rows)
    for row in rows:
        if row.problem:
            log.warning("%s", row.problem)
    return [load for visit in visits for load in visit.loads]


def _is_due(fetching: Fetch, url: str) -> bool:
    contents, tried = Contents.of(contents_mark(fetching, url)), fetching.mark(_tried_name(url)).value
    last = max(contents.read_at, datetime.fromisoformat(tried) if tried else datetime.min)
    # A little early, or a call that comes a second too soon would double the wait.
    return fetching.now - last >= 0.9 * contents.interval


def _tried_name(url: str) -> str:
    return f"last try of {feed_name(url)}"
