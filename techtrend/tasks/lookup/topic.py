"""The dossier on any subject: its patents, papers and headlines."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from techtrend.analysis.dossier.headlines import headlines_on, last_year
from techtrend.analysis.dossier.hype import news_sentence
from techtrend.analysis.dossier.index import Index, follow, yearly_course
from techtrend.analysis.dossier.matching import Matches, find_matches
from techtrend.analysis.dossier.parts import MATCH_COLUMNS, describe_organisations, listed_matches
from techtrend.analysis.dossier.reading import choose_reading
from techtrend.analysis.dossier.stage import VERDICT_COLUMNS, verdict
from techtrend.analysis.dossier.subtopics import find_subtopics
from techtrend.analysis.findings.periods import Periods
from techtrend.analysis.news.mentions import company_mentions
from techtrend.analysis.trends import timelines
from techtrend.analysis.trends.naming import as_name
from techtrend.analysis.trends.ranking import as_shown
from techtrend.core.companies import known_companies
from techtrend.core.documents import DOCUMENT_KINDS, PAPERS, PATENTS, DocumentKind
from techtrend.core.dossier import FEWEST_TEXTS, Stage, Topic
from techtrend.core.tables.trends import TREND_PATENTS, TRENDS
from techtrend.storage.lookup import public_loads
from techtrend.storage.runs import newest_writer
from techtrend.tasks.documents.index import open_index
from techtrend.tasks.runtime.context import Context

_SHOWN_COMPANIES, _SHOWN_EXAMPLES, _SHOWN_TRENDS = 10, 5, 3
_NEAR_TREND = 0.35
_WHOLE_YEAR = 11
"""Months with any headline."""


@dataclass(frozen=True)
class _Search:
    """The subject among one kind's documents."""

    kind: DocumentKind
    index: Index
    matches: Matches
    periods: Periods
    members: pd.DataFrame
    """The documents that match, each with its `period`."""
    verdict: dict[str, object]


def look_up(context: Context, text: str, kind: DocumentKind | None = None) -> Topic:
    """`kind` is that of the verdict. Without it, patents, unless only the papers give a stage or more of them match."""
    loads = {name: public_loads(context.warehouse, name, context.run.as_of) for name in (*DOCUMENT_KINDS, "news")}
    news = context.read("news", ("published_at", "title", "url"))
    stories = news.loc[headlines_on(news["title"], text, context.encoder).index]
    indexes = {own: index for own in DOCUMENT_KINDS.values() if (index := open_index(context, own, loads[own.name]))}
    subject, searches = _search(context, indexes, text, may_stand_in=len(stories) < FEWEST_TEXTS)
    if subject != text:
        stories = news.loc[headlines_on(news["title"], subject, context.encoder).index]
    searches.sort(key=lambda search: _preference(search, kind))

    listed = [
        listed_matches(search.index.documents, search.matches, search.members, search.kind) for search in searches
    ]
    documents = pd.concat([own for own, _ in listed] or [pd.DataFrame(columns=MATCH_COLUMNS)], ignore_index=True)
    families, papers = (documents[documents["kind"] == own.name] for own in (PATENTS, PAPERS))
    shares = _shares(searches, news, stories)
    examples = [rows.rename(columns={"publication_date": "date"}) for rows in (families, papers)]
    examples.insert(0, stories.rename(columns={"published_at": "date"}).assign(kind="news"))
    examples = [
        rows.drop_duplicates("title").head(_SHOWN_EXAMPLES)[["kind", "date", "title", "url"]] for rows in examples
    ]
    used = pd.concat(loads.values(), ignore_index=True)
    return Topic(
        text=text,
        as_of=context.run.as_of,
        headlines=len(stories),
        families=len(families),
        papers=len(papers),
        shares=shares,
        companies=_companies(context, stories, families, papers),
        trends=_nearest_trends(context, subject, documents["document_id"]),
        examples=pd.concat([rows for rows in examples if len(rows)] or examples, ignore_index=True),
        synthetic=context.settings.synthetic,
        subject=subject,
        verdicts=_verdicts(searches, news, stories),
        documents=documents,
        near_misses=listed[0][1] if listed else documents,
        stories=stories.sort_values("published_at", ascending=False, kind="stable", ignore_index=True),
        lead=_lead(shares, searches),
        loads=used[used["rows_public"] > 0],
        **_in_depth(context, searches[0] if searches else None, kind or PATENTS),
    )


def _search(
    context: Context, indexes: dict[DocumentKind, Index], text: str, *, may_stand_in: bool
) -> tuple[str, list[_Search]]:
    """The subject that was followed, and its course in each kind. A term stands in only if all sources need it."""

    def match(subject: str) -> list[Matches]:
        return [find_matches(index.documents, index.vectors, subject, context.encoder) for index in indexes.values()]

    subject, found = text, match(text)
    stand_ins = [matches.stand_in for matches in found if matches.stand_in]
    if may_stand_in and stand_ins and all(matches.hardly_named for matches in found):
        subject = stand_ins[0]
        found = match(subject)
    searches = []
    for (kind, index), matches in zip(indexes.items(), found, strict=True):
        comparison, course = follow(index, matches.inside)
        members = index.documents[matches.inside].assign(period=comparison.period[matches.inside])
        said = verdict(as_name(subject), course, kind)
        searches.append(_Search(kind, index, matches, comparison.periods, members, said))
    return subject, searches


def _preference(search: _Search, asked: DocumentKind | None) -> tuple[bool, bool, int]:
    unjudged = search.verdict["stage"] == Stage.TOO_LITTLE
    return search.kind is not asked, unjudged, -len(search.members) * unjudged


def _in_depth(context: Context, search: _Search | None, otherwise: DocumentKind) -> dict[str, Any]:
    """The fields of a `Topic` that describe one kind."""
    if search is None:
        frames = dict.fromkeys(("window", "reading", "subtopics", "leaders", "concentration", "countries"))
        return {"kind": otherwise, "other_names": [], "related": [], **{name: pd.DataFrame() for name in frames}}
    members, matches, searched = search.members, search.matches, search.index.documents
    subtopics = find_subtopics(members, [matches.subject, *matches.other_names])
    vectors, named = search.index.vectors[matches.inside], matches.in_title[matches.inside]
    window = {
        "period_before_start": search.periods.before_start,
        "period_recent_start": search.periods.recent_start,
        "period_end": search.periods.end,
        "documents": len(searched),
        "by_title": int((searched["by_title"] | searched["abstract"].isna()).sum()),
        "sources": searched["stratum"].nunique(),
        "filers": members["companies"].explode().nunique(),
    }
    return {
        "kind": search.kind,
        "other_names": matches.other_names,
        "related": matches.related,
        "window": pd.DataFrame([window]),
        "subtopics": subtopics,
        "reading": choose_reading(members, vectors, named, subtopics, pd.Timestamp(context.run.as_of)),
        **describe_organisations(members),
    }


def _verdicts(searches: list[_Search], news: pd.DataFrame, stories: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for search in searches:
        rows.append({"kind": search.kind.name, **search.verdict, "news_sentence": None})
        if len(news):
            apart = news["published_at"].max() - search.periods.end
            counted = last_year(news["published_at"], stories["published_at"])
            stage = str(search.verdict["stage"])
            rows[-1]["news_sentence"] = news_sentence(*counted, stage, search.kind, apart)
    return pd.DataFrame(rows, columns=["kind", *VERDICT_COLUMNS, "news_sentence"])


def _shares(searches: list[_Search], news: pd.DataFrame, stories: pd.DataFrame) -> pd.DataFrame:
    dated = pd.DataFrame({"year": news["published_at"].dt.year, "weight": 1.0})
    months = news["published_at"].dt.month.groupby(dated["year"]).nunique()
    parts = [
        timelines.yearly_shares(dated, stories.index).assign(kind="news", complete=months.to_numpy() >= _WHOLE_YEAR)
    ]
    parts += [yearly_course(own.index, own.matches.inside).assign(kind=own.kind.name) for own in searches]
    shares = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    # Each source by itself, so that today's news does not push an older export off the axis.
    drawn = [timelines.shown_years(years.assign(source=kind)).index for kind, years in shares.groupby("kind")]
    return shares.assign(drawn=shares.index.isin(np.concatenate([[], *drawn])))


def _lead(shares: pd.DataFrame, searches: list[_Search]) -> str:
    stage = searches[0].verdict["stage"] if searches else Stage.TOO_LITTLE
    if stage in (Stage.MATURE, Stage.TOO_LITTLE) or not shares["drawn"].any():
        return ""
    timeline = shares[shares["drawn"]].assign(source=shares["kind"].replace("news", "headlines"))
    lead = timelines.which_leads(timeline, gained=stage != Stage.DECLINING)
    return lead.sentence if lead.lead_years is not None else ""


def _companies(context: Context, stories: pd.DataFrame, families: pd.DataFrame, papers: pd.DataFrame) -> pd.DataFrame:
    filers, authors = (own["companies"].explode() for own in (families, papers))
    named = (
        company_mentions(stories["title"], known_companies(context.settings))["company"] if len(stories) else filers[:0]
    )
    found = {"families": filers.value_counts(), "papers": authors.value_counts(), "headlines": named.value_counts()}
    counts = pd.DataFrame(found).fillna(0).astype(int)
    counts = counts[counts.sum(axis=1) > 1]
    # Each kind counts by its own total, so that a company that leads any is shown.
    prominence = (counts / [max(len(own), 1) for own in (families, papers, stories)]).sum(axis=1)
    return counts.loc[prominence.sort_index().nlargest(_SHOWN_COMPANIES).index].rename_axis("company").reset_index()


def _nearest_trends(context: Context, text: str, document_ids: pd.Series) -> pd.DataFrame:
    columns = ["trend_id", "name", "status", "growth", "families", "closeness", "outdated"]
    run = newest_writer(context.warehouse, TRENDS, context.run)
    trends = as_shown(replace(context, run=run).results(TRENDS)) if run else pd.DataFrame()
    if run is None or trends.empty:
        return pd.DataFrame(columns=columns)
    members = replace(context, run=run).results(TREND_PATENTS)
    held = members["trend_id"][members["family_id"].isin(document_ids)].value_counts()
    described = (
        ", ".join([name, *phrases]) for name, phrases in zip(trends["name"], trends["key_phrases"], strict=True)
    )
    vectors = context.encoder([text, *described])
    trends = trends.assign(
        families=held.reindex(trends["trend_id"], fill_value=0).to_numpy(), closeness=vectors[1:] @ vectors[0]
    )
    share = trends["families"] / max(held.sum(), FEWEST_TEXTS)
    nearness = (trends["closeness"] + share).loc[lambda value: value >= _NEAR_TREND]
    return trends.loc[nearness.nlargest(_SHOWN_TRENDS).index, columns]
