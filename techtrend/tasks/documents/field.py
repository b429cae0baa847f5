"""Which news and patents a field takes in. Outside a field, that is all of them."""

import pandas as pd

from techtrend.analysis.fields.membership import edges, judge_families, judge_stories
from techtrend.core.step import Step
from techtrend.core.tables.fields import FIELD_EDGES
from techtrend.tasks.runtime.context import Context


def news_in_scope(context: Context, stories: pd.DataFrame, step: Step | None = None) -> pd.DataFrame:
    """Takes rows of the `news` view. Given a `step`, it also records what fell just inside and just outside."""
    if not context.field:
        return stories
    field = context.settings.fields[context.field]
    fed = context.read("feed_stories", where="feed IN $feeds", feeds=list(field.feeds))["title"] if field.feeds else ()
    judged = judge_stories(stories, stories["title"].isin(fed), field, context.encoder)
    return _inside(stories, judged, "news", step).reset_index(drop=True)


def families_in_field(context: Context, families: pd.DataFrame, step: Step | None = None) -> pd.DataFrame:
    """As `news_in_scope`, for rows of the `families` view with their `text`. The index is kept."""
    if not context.field:
        return families
    judged = judge_families(families, context.settings.fields[context.field], context.encoder)
    return _inside(families, judged, "patents", step)


def _inside(rows: pd.DataFrame, judged: pd.DataFrame, kind: str, step: Step | None) -> pd.DataFrame:
    if step:
        step.frames[FIELD_EDGES], step.parts[FIELD_EDGES] = edges(rows, judged, kind), [kind]
    return rows[judged["inside"]]
