"""Patents beside papers: each finding in both, and what research has that the patents lack."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.trends import timelines
from techtrend.analysis.trends.attention import stories_on
from techtrend.analysis.trends.pipeline import FEWEST_DOCUMENTS, Ranking
from techtrend.core.documents import PAPERS, PATENTS
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.step import Step
from techtrend.core.tables.findings import FINDING_DOCUMENTS, FINDING_SERIES, FINDINGS
from techtrend.core.tables.research import FINDING_LEADS, FINDING_TIMELINES, RESEARCH_GAPS, RESEARCH_TABLES
from techtrend.core.tables.trends import TREND_WINDOWS
from techtrend.storage.inputs import has_documents
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import Context

Rank = Callable[[pd.DataFrame], Ranking]
_MOST_PAPERS_READ = 6_000
"""For the gaps alone, so that a large set of papers does not hold up the patents' brief."""
_YEARS_READ = 7


def add_research(context: Context, step: Step, selection: Selection, used: pd.DataFrame, rank_papers: Rank) -> None:
    """Adds to the trends step, once that has its findings. `used` are the documents that it analysed."""
    step.frames |= {table: pd.DataFrame(columns=table.column_names) for table in RESEARCH_TABLES}
    other = _other_documents(context, selection) if len(used) >= FEWEST_DOCUMENTS else used[:0]
    if len(other) < FEWEST_DOCUMENTS:
        step.notices += [_only_papers(context, used)] if selection.kind is PAPERS and len(used) else []
        return
    _add_timelines(context, step, selection, other)
    if selection.kind is PAPERS:
        found = (step.frames[table] for table in (FINDINGS, FINDING_DOCUMENTS, TREND_WINDOWS))
        step.frames[RESEARCH_GAPS] = _gaps(*found, papers=used, patents=other)
    elif len(papers := _some_recent(other)) >= FEWEST_DOCUMENTS:
        ranking = rank_papers(papers)
        found = (frame for frame in (ranking.findings, ranking.finding_documents, ranking.windows))
        step.frames[RESEARCH_GAPS] = _gaps(*found, papers=papers, patents=used)


def _other_documents(context: Context, selection: Selection) -> pd.DataFrame:
    """Anyone's papers go with a company's patents, but not those that were fetched for some field."""
    kind = PATENTS if selection.kind is PAPERS else PAPERS
    if not has_documents(context.warehouse, kind, context.run.as_of):
        return pd.DataFrame()
    documents = select_documents(context, replace(selection, kind=kind, everyone=selection.everyone or kind is PAPERS))
    documents = documents[documents["used"]]
    if kind is PATENTS or context.field:
        return documents
    loads = context.read("coverage")
    files = set(loads["load_id"][loads["query"].isna()])
    return documents.loc[[not files.isdisjoint(own) for own in documents["load_ids"]]]


def _add_timelines(context: Context, step: Step, selection: Selection, other: pd.DataFrame) -> None:
    findings, series, as_of = step.frames[FINDINGS], step.frames[FINDING_SERIES], context.run.as_of
    if findings.empty:
        return
    texts = timelines.comparable_texts(other, (as_of + timedelta(days=1)).year - 1)
    first_day = date(series["period_end"].max().year - timelines.YEARS, 1, 1)
    news = context.read("news", ("published_at", "title"), since={"published_at": first_day})
    news = news.assign(year=news["published_at"].dt.year, weight=1.0)
    searches = [timelines.search_terms(finding) for finding in findings.itertuples()]
    named = news[holds(news["title"], (term for terms in searches for term in terms))]
    rows, leads = [], []
    for finding, terms in zip(findings.itertuples(), searches, strict=True):
        own = series[series["finding_id"] == finding.finding_id].dropna(subset="share")
        own = own.assign(year=own["period_start"].dt.year, matches=own["documents"], total=own["all_documents"])
        stories = stories_on(named, terms, ", ".join(finding.key_phrases), context.encoder)
        sources = {
            selection.kind.name: own[["year", "matches", "total", "share"]],
            (PATENTS if selection.kind is PAPERS else PAPERS).name: timelines.yearly_shares(
                texts, texts.index[holds(texts["text"], terms)]
            ),
            "headlines": timelines.yearly_shares(news, stories.index),
        }
        timeline = pd.concat(years.assign(source=source) for source, years in sources.items())
        rows.append(timelines.shown_years(timeline).assign(finding_id=finding.finding_id))
        leads.append((finding.finding_id, *timelines.which_leads(rows[-1], gained=finding.direction == "gained")))
    step.frames[FINDING_TIMELINES] = pd.concat(rows, ignore_index=True)
    step.frames[FINDING_LEADS] = pd.DataFrame(leads, columns=FINDING_LEADS.column_names)


def _some_recent(papers: pd.DataFrame) -> pd.DataFrame:
    """A sample by a hash of the id, which changes little as papers are added."""
    years = papers["publication_date"].dt.year
    recent = papers[years > years.max() - _YEARS_READ]
    hashes = pd.util.hash_pandas_object(recent["document_id"], index=False)
    return recent[hashes.rank(method="first") <= _MOST_PAPERS_READ]


def _gaps(
    findings: pd.DataFrame, counted: pd.DataFrame, windows: pd.DataFrame, *, papers: pd.DataFrame, patents: pd.DataFrame
) -> pd.DataFrame:
    gains = findings[(findings["direction"] == "gained") & (findings["confidence"] == "clear")]
    rows: list[dict[str, object]] = []
    for finding in gains.itertuples():
        if not timelines.is_named_in(patents["text"], terms := timelines.search_terms(finding)):
            own = papers[
                papers["document_id"].isin(counted["document_id"][counted["finding_id"] == finding.finding_id])
            ]
            example = own.loc[holds(own["title"], terms).iloc[::-1].idxmax()]
            counts = {"papers_before": finding.documents_before, "papers_recent": finding.documents_recent}
            shown = {"rank": len(rows) + 1, "example": example["title"], "url": example["url"]}
            rows.append({**windows.iloc[0].to_dict(), **finding._asdict(), **counts, **shown})
    gaps = pd.DataFrame(rows).assign(families_searched=len(patents), patents_end=patents["publication_date"].max())
    return RESEARCH_GAPS.as_stored(gaps)


def _only_papers(context: Context, papers: pd.DataFrame) -> Notice:
    sample = f", of which it counts a random sample of about one in {papers['weight'].mean():,.0f}"
    route = "load an export with `techtrend ingest patents FILE`"
    if context.field:
        command = f"`techtrend init --field {shlex.quote(context.field)}`"
        route = f"open the Lens search that {command} prints, and save its export in the home's inbox/patents"
    message = f"This rests on papers alone{sample * bool(papers['weight'].mean() >= 1.5)}. To add patents, {route}."
    return Notice("info", PATENTS.name, message, NoticeCode.ONLY_PAPERS)
