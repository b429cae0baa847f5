"""Patent trends, and the replay that grades them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Unpack

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.run import RunKind
from techtrend.core.scope import document_scope
from techtrend.core.tables import declared_tables
from techtrend.core.tables import trends as tables
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.runtime.context import RunOptions, open_run, parse_date
from techtrend.tasks.trends.rank import rank_trends


@dataclass(frozen=True)
class Trends:
    """Each frame holds this run's rows of the view of that name."""

    as_of: date
    synthetic: bool
    findings: pd.DataFrame
    finding_documents: pd.DataFrame
    finding_series: pd.DataFrame
    finding_timelines: pd.DataFrame
    finding_leads: pd.DataFrame
    research_gaps: pd.DataFrame
    trends: pd.DataFrame
    subtopics: pd.DataFrame
    trend_windows: pd.DataFrame
    trend_patents: pd.DataFrame
    patent_phrases: pd.DataFrame
    trend_series: pd.DataFrame
    trend_changes: pd.DataFrame
    company_trends: pd.DataFrame
    company_patents: pd.DataFrame
    news_only_themes: pd.DataFrame
    family_accounting: pd.DataFrame
    top_cpc: pd.DataFrame
    cluster_sweep: pd.DataFrame
    field_edges: pd.DataFrame
    filing_gaps: pd.DataFrame
    new_entrants: pd.DataFrame
    organisations: pd.DataFrame
    organisation_merges: pd.DataFrame
    leaders: pd.DataFrame
    concentration: pd.DataFrame
    countries: pd.DataFrame
    notices: list[Notice]


def trends(
    companies: Sequence[str] | str = (),
    *,
    all: bool = False,
    since: date | str | None = None,
    documents: str | None = None,
    **options: Unpack[RunOptions],
) -> Trends:
    """Rank the technologies in the patents of the named companies, of `all`, or else of the selected companies.

    `since` leaves out what was first published before it. `documents` is "patents" or "papers": by default patents,
    or papers where the scope has too few patents.
    """
    with open_run("trends", scope=document_scope(companies, all, parse_date(since), documents), **options) as context:
        step = rank_trends(context)
    shown = (table for table in declared_tables() if Trends.__annotations__.get(table.name) is pd.DataFrame)
    frames = {table.name: step.frames.get(table, pd.DataFrame()).reindex(columns=table.column_names) for table in shown}
    return Trends(context.run.as_of, context.settings.synthetic, **frames, notices=step.notices)


@dataclass(frozen=True)
class TrendBacktest:
    synthetic: bool
    trend_calls: pd.DataFrame
    trend_outcomes: pd.DataFrame
    scores: pd.DataFrame
    notices: list[Notice]


def backtest_trends(
    companies: Sequence[str] | str = (),
    *,
    all: bool = False,
    since: int | None = None,
    until: int | None = None,
    documents: str | None = None,
    **options: Unpack[RunOptions],
) -> TrendBacktest:
    """Replay the trends at the year-ends `since` to `until`, by default the last ten that can be graded.

    It takes the named companies' patents, or else all, since the news filter is one of the things that it tests. It
    also grades the scope's earlier live runs, and `all` says that those are the runs of `trends(all=True)`.
    """
    from techtrend.tasks.trends.backtest import grade_past_calls, replay_trends

    with open_run(
        "backtest trends", None, document_scope(companies, all, documents=documents), RunKind.BACKTEST, **options
    ) as context:
        steps = replay_trends(context, since=since, until=until or context.run.as_of.year), grade_past_calls(context)
    calls, scores = (
        pd.concat([step.frames[table] for step in steps if len(step.frames[table])] or [steps[0].frames[table]])
        for table in (tables.TREND_CALLS, SCORES)
    )
    outcomes = steps[0].frames[tables.TREND_OUTCOMES]
    return TrendBacktest(context.settings.synthetic, calls, outcomes, scores, steps[0].notices)
