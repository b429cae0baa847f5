"""The news step: bursts, their themes, and the companies to follow."""

from collections.abc import Iterator
from datetime import date
from functools import partial

import pandas as pd

from techtrend.analysis.news.pipeline import analyse_news
from techtrend.core.companies import known_companies
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.notice import Notice
from techtrend.core.tables import declared_tables
from techtrend.core.tables.inputs import NEWS
from techtrend.core.tables.news import BURSTS, COMPANY_SIGNALS, WATCHED
from techtrend.tasks.documents.field import news_in_scope
from techtrend.tasks.documents.filers import field_companies
from techtrend.tasks.runtime.context import Context, Step

_STALE_DAYS = 14
_SHORTEST_HISTORY_DAYS = 60


def find_bursts(context: Context, since: date | None = None) -> Step:
    """With `since`, the ranking covers that whole span. Earlier stories still set each term's usual share."""
    with context.step("bursts") as step:
        settings, step.fingerprint = context.settings, _fingerprint(context, since)
        companies = known_companies(settings)
        followed = {company.name: WATCHED for company in companies if company.always}
        columns = () if context.field else ("published_at", "title", "url", "source")
        stories = news_in_scope(context, context.read("news", columns), step)
        step.frames |= analyse_news(
            stories,
            companies,
            settings.news,
            since=since,
            followed=field_companies(context) | followed,
            dismissed=[entry.name for entry in settings.watchlist],
            encoder=context.encoder,
            tagger=partial(context.tagger, entities=True),
        )
        step.notices.extend(_notices(context, stories, step))
    return step


def bursts_are_current(context: Context) -> bool:
    return context.is_current("bursts", _fingerprint(context, None))


def _fingerprint(context: Context, since: date | None) -> str:
    # A field also follows its leading filers, so there the documents count too.
    inputs = [table for table in declared_tables() if table.name in DOCUMENT_KINDS and table.schema == "observed"]
    return context.fingerprint(
        context.run.as_of,
        since,
        context.settings.fields.get(context.field or ""),
        settings=("news", "watchlist", "encoder", "tagger", *["patents"] * bool(context.field)),
        inputs=[NEWS, *(inputs if context.field else ())],
        code=("analysis/news", "analysis/fields", "core/companies.csv"),
    )


def _notices(context: Context, stories: pd.DataFrame, step: Step) -> Iterator[Notice]:
    as_of = context.run.as_of
    if stories.empty:
        message = f"No news up to {as_of} is loaded, so nothing can burst. Load news with `techtrend ingest news`."
        if context.field and (loaded := len(context.read("news", ("published_at",)))):
            message = f"No story is about {context.field}, of the {loaded:,} loaded. Widen it, or add a feed."
        yield Notice("warning", "news", message)
        return
    first, last = stories.published_at.min().date(), stories.published_at.max().date()
    if (as_of - last).days > _STALE_DAYS:
        yield Notice(
            "warning",
            "news",
            f"The newest story{' in the field' * bool(context.field)} is from {last}, so bursts are ranked, and called "
            "under way or over, as of that day. Load newer news with `techtrend ingest news`.",
        )
    if (last - first).days < _SHORTEST_HISTORY_DAYS:
        yield Notice(
            "warning",
            "news",
            f"The news covers only {first} to {last}, too short to know each term's usual share, so bursts are missed. "
            "Load a few months of older news with `techtrend ingest news`.",
        )
    if step.frames[BURSTS].empty:
        yield Notice("info", "news", f"Nothing bursts in the {len(stories):,} stories from {first} to {last}.")
    if not step.frames[COMPANY_SIGNALS].selected.any():
        yield Notice("info", "news", "No company is selected. Name some in the watchlist of techtrend.toml.")
