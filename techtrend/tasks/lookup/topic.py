"""News, patents and papers on any subject."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from techtrend.analysis.fields.topic import on_topic, yearly_share
from techtrend.analysis.news.mentions import company_mentions
from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.analysis.trends.ranking import as_shown
from techtrend.core.companies import known_companies
from techtrend.core.documents import DOCUMENT_KINDS, PAPERS, PATENTS, DocumentKind
from techtrend.core.tables.trends import TREND_PATENTS, TRENDS
from techtrend.storage.runs import newest_writer
from techtrend.tasks.runtime.context import Context

_FEWEST_TEXTS = 5
_SHOWN_COMPANIES, _SHOWN_EXAMPLES, _SHOWN_TRENDS = 10, 5, 3
_NEAR_TREND = 0.35


@dataclass(frozen=True)
class Topic:
    text: str
    as_of: date
    headlines: int
    families: int
    papers: int
    shares: pd.DataFrame
    """kind (news, patents or papers), year, matches, total and share."""
    companies: pd.DataFrame
    """company, families, papers and headlines."""
    trends: pd.DataFrame
    """The nearest stored trends, the topic's documents in each (`families`), and whether `outdated`."""
    examples: pd.DataFrame
    """kind, date, title and url, the closest first."""
    synthetic: bool

    @property
    def too_little_evidence(self) -> bool:
        return max(self.headlines, self.families, self.papers) < _FEWEST_TEXTS


def look_up(context: Context, text: str) -> Topic:
    news = context.read("news", ("published_at", "title", "url")).rename(columns={"published_at": "date"})
    stories = news.loc[on_topic(news["title"], text, context.encoder).index]
    kinds = {"news": (news, stories)} | {name: _documents(context, kind, text) for name, kind in DOCUMENT_KINDS.items()}
    families, papers = kinds[PATENTS.name][1], kinds[PAPERS.name][1]
    shares = [yearly_share(every["date"], own.index).assign(kind=kind) for kind, (every, own) in kinds.items()]
    examples = [
        own.drop_duplicates("title").head(_SHOWN_EXAMPLES).assign(kind=kind) for kind, (_, own) in kinds.items()
    ]
    return Topic(
        text,
        context.run.as_of,
        len(stories),
        len(families),
        len(papers),
        pd.concat(shares, ignore_index=True),
        _companies(context, stories, families, papers),
        _nearest_trends(context, text, pd.concat([families["document_id"], papers["document_id"]])),
        pd.concat(examples, ignore_index=True)[["kind", "date", "title", "url"]],
        context.settings.synthetic,
    )


def _documents(context: Context, kind: DocumentKind, text: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All of the kind, and those on the topic."""
    every = context.documents(kind).rename(columns={"publication_date": "date"})
    every = every[every["left_out"].isna()].reset_index(drop=True)
    if every.empty:
        return every, every
    prose = every["title"].astype("str") + ". " + every["abstract"].astype("str").fillna("")
    return every, every.loc[on_topic(prose, text, context.encoder).index]


def _companies(context: Context, stories: pd.DataFrame, families: pd.DataFrame, papers: pd.DataFrame) -> pd.DataFrame:
    known = known_companies(context.settings)
    rollup = ApplicantRollup(known)
    filers, authors = (pd.Series(rollup.of_documents(own), dtype=object).explode() for own in (families, papers))
    named = company_mentions(stories["title"], known)["company"] if len(stories) else filers[:0]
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
    share = trends["families"] / max(held.sum(), _FEWEST_TEXTS)
    nearness = (trends["closeness"] + share).loc[lambda value: value >= _NEAR_TREND]
    return trends.loc[nearness.nlargest(_SHOWN_TRENDS).index, columns]
