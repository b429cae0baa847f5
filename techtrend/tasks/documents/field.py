"""Which news and documents a field takes in. Outside a field, that is all of them."""

import pandas as pd

from techtrend.analysis.fields.membership import edges, judge_documents, judge_stories
from techtrend.analysis.fields.search import search_name
from techtrend.core.documents import DocumentKind
from techtrend.core.privacy import feed_name
from techtrend.core.step import Step
from techtrend.core.tables.fields import FIELD_EDGES
from techtrend.tasks.runtime.context import Context


def news_in_scope(context: Context, stories: pd.DataFrame, step: Step | None = None) -> pd.DataFrame:
    """Takes rows of the `news` view. Given a `step`, it also records what fell just inside and just outside."""
    if not context.field:
        return stories
    field = context.settings.fields[context.field]
    feeds = [feed_name(url) for url in field.feeds]
    fed = context.read("feed_stories", among={"feed": feeds})["title"] if feeds else ()
    judged = judge_stories(stories, stories["title"].isin(fed), field, context.encoder)
    return _inside(stories, judged, "news", step).reset_index(drop=True)


def documents_in_field(
    context: Context, documents: pd.DataFrame, kind: DocumentKind, step: Step | None = None
) -> pd.DataFrame:
    """As `news_in_scope`, for rows of the `documents` view with their `text`. The index is kept."""
    if not context.field:
        return documents
    field = context.settings.fields[context.field]
    search, found_by = search_name(context.field, field), documents.get("found_by")
    searched = found_by is not None and [any(search in name for name in names) for names in found_by]
    judged = judge_documents(documents, field, context.encoder, searched)
    return _inside(documents, judged, kind.name, step)


def _inside(rows: pd.DataFrame, judged: pd.DataFrame, kind: str, step: Step | None) -> pd.DataFrame:
    if step:
        step.frames[FIELD_EDGES], step.parts[FIELD_EDGES] = edges(rows, judged, kind), [kind]
    return rows[judged["inside"]]
