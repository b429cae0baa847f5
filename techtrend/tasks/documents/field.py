"""Which news and documents a field takes in. Outside a field, that is all of them."""

import pandas as pd

from techtrend.analysis.fields.membership import edges, judge_documents, judge_stories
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
    judged = judge_documents(documents, context.settings.fields[context.field], context.encoder)
    return _inside(documents, judged, kind.name, step)


def _inside(rows: pd.DataFrame, judged: pd.DataFrame, kind: str, step: Step | None) -> pd.DataFrame:
    if step:
        step.frames[FIELD_EDGES], step.parts[FIELD_EDGES] = edges(rows, judged, kind), [kind]
    return rows[judged["inside"]]
