"""The news step from end to end: stories in, result tables out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING

import pandas as pd

from techtrend.analysis.news.bursts import Bursts, collect_bursts
from techtrend.analysis.news.corpus import Corpus
from techtrend.analysis.news.mentions import find_mentions
from techtrend.analysis.news.ranking import add_followed, rank_companies, weekly_attention
from techtrend.analysis.news.review import unknown_organisations
from techtrend.analysis.news.themes import describe_themes, group_bursts
from techtrend.core.companies import Company
from techtrend.core.interfaces import Encoder
from techtrend.core.settings.news import NewsSettings
from techtrend.core.tables import Table
from techtrend.core.tables.news import (
    BURST_HEADLINES,
    BURSTS,
    COMPANY_ATTENTION,
    COMPANY_REVIEW,
    COMPANY_SIGNALS,
    THEMES,
)

if TYPE_CHECKING:
    from spacy.language import Language

_HEADLINES_KEPT = {"company": 20, "theme": 8, "other": 3}


def analyse_news(
    stories: pd.DataFrame,
    companies: Sequence[Company],
    settings: NewsSettings,
    *,
    since: date | None,
    followed: Mapping[str, str],
    dismissed: Collection[str],
    encoder: Encoder,
    tagger: Callable[[], Language],
) -> dict[Table, pd.DataFrame]:
    """`followed` companies are selected for the reason given, and `dismissed` names stay off the review list."""
    tables = (BURSTS, THEMES, COMPANY_SIGNALS, BURST_HEADLINES, COMPANY_ATTENTION, COMPANY_REVIEW)
    frames = {table: pd.DataFrame(columns=table.column_names) for table in tables}
    corpus = Corpus.of(stories, settings)
    if corpus is None:
        return frames | {COMPANY_SIGNALS: add_followed(frames[COMPANY_SIGNALS], companies, followed)}

    names = [company.name for company in companies]
    mentions = find_mentions(corpus.tokens, corpus.terms.headline, companies)
    bursts = collect_bursts(corpus, mentions, companies, since, settings)
    ranked = rank_companies(corpus, bursts, mentions, companies, since, settings, encoder)
    signals = add_followed(ranked, companies, followed)
    frames[COMPANY_SIGNALS] = signals
    frames[COMPANY_ATTENTION] = weekly_attention(corpus, bursts, mentions, names, signals, since)
    if len(bursts.table):
        groups = group_bursts(corpus, bursts, encoder)
        themed = bursts.table.assign(theme_id=groups.theme_id.astype("Int64"))
        known = [*names, *(alias for company in companies for alias in company.aliases), *dismissed]
        frames[BURSTS] = themed.reset_index()
        frames[THEMES] = describe_themes(corpus, bursts, groups, mentions, names)
        frames[BURST_HEADLINES] = _headlines(corpus, bursts, themed)
        frames[COMPANY_REVIEW] = unknown_organisations(corpus, bursts, mentions, known, tagger)
    return {table: frame.reindex(columns=table.column_names) for table, frame in frames.items()}


def bursting_companies(
    stories: pd.DataFrame,
    companies: Sequence[Company],
    settings: NewsSettings,
    since: date | None = None,
    encoder: Encoder | None = None,
) -> pd.DataFrame:
    """`company_signals` from the news alone, for replays. With no `encoder`, the heaviest are selected."""
    corpus = Corpus.of(stories, settings)
    ranked = pd.DataFrame(columns=COMPANY_SIGNALS.column_names)
    if corpus is not None:
        mentions = find_mentions(corpus.tokens, corpus.terms.headline, companies)
        bursts = collect_bursts(corpus, mentions, companies, since, settings)
        ranked = rank_companies(corpus, bursts, mentions, companies, since, settings, encoder)
    return add_followed(ranked, companies, {})


def _headlines(corpus: Corpus, bursts: Bursts, themed: pd.DataFrame) -> pd.DataFrame:
    rows = bursts.evidence.assign(rank=bursts.evidence.groupby("burst_id").cumcount() + 1)
    kept = pd.Series(_HEADLINES_KEPT["other"], themed.index)
    kept[themed.theme_id.notna()] = _HEADLINES_KEPT["theme"]
    kept[themed.company.notna()] = _HEADLINES_KEPT["company"]
    rows = rows[rows["rank"] <= rows.burst_id.map(kept)]
    rows = rows.join(themed[["theme_id", "company"]], on="burst_id").reset_index(drop=True)
    return rows.join(corpus.stories.iloc[rows.story].reset_index(drop=True))
