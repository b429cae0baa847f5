"""News attention beside document activity: for trends, findings, and news themes that have no documents yet."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from techtrend.analysis.news.mentions import company_mentions
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.matching import holds
from techtrend.core.companies import Company
from techtrend.core.interfaces import Encoder
from techtrend.core.tables import Table
from techtrend.core.tables.attention import FINDING_HEADLINES, FINDING_NEWS
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.trends import NEWS_ONLY_THEMES, TREND_CLUSTERS, TREND_HEADLINES, TREND_NEWS, TRENDS

NEWS_YEARS = 4
"""How far back the headlines are needed."""
_QUARTER_DAYS = 91
_SEARCHED_PHRASES, _NAMING_PHRASES = 8, 3
_SHOWN_HEADLINES = 10
_MOST_CHECKED = 60
# Cosines: of a headline to its subject's key phrases; then of two related subjects, two names and two spellings.
_ON_TOPIC, _NEAR_MEANING, _SAME_MEANING, _SAME_TERM = 0.36, 0.6, 0.7, 0.8
_CLEARLY_TECHNOLOGY, _MOST_THEMES = 0.65, 30
_FEWEST_HEADLINES = 10
_FEW_DOCUMENTS, _FEW_OF_ALL = 10, 0.005


def news_beside(
    found: Mapping[Table, pd.DataFrame],
    stories: pd.DataFrame,
    acronyms: Mapping[str, str],
    news_terms: list[str],
    encoder: Encoder,
) -> dict[Table, pd.DataFrame]:
    """The news on the trends and findings that were `found`: `trends` with its news columns, and the tables of news.

    A trend's headlines are those of its clusters as they were found, so that no merge or rename loses any.
    """
    last = stories["published_at"].max().normalize()
    quarter = (last - stories["published_at"].dt.normalize()).dt.days // _QUARTER_DAYS
    stories = stories.assign(quarter=quarter)[quarter < 4 * NEWS_YEARS]
    totals = np.bincount(stories["quarter"], minlength=4 * NEWS_YEARS)
    starts = last - pd.to_timedelta(np.arange(1, len(totals) + 1) * _QUARTER_DAYS - 1, "D")
    trends, clusters, findings = found[TRENDS], found[TREND_CLUSTERS], found[FINDINGS]
    subjects = [(row.name, list(row.key_phrases)) for rows in (clusters, findings) for row in rows.itertuples()]
    matched = _headlines_on(subjects, stories, acronyms, news_terms, encoder)

    series, headlines, readings = [], [], []
    for trend in trends.itertuples():
        own = pd.concat(matched[place] for place in np.flatnonzero(clusters["trend_id"] == trend.trend_id))
        own = own[~own.index.duplicated()]
        counts = np.bincount(own["quarter"], minlength=len(totals))
        rows = {"trend_id": trend.trend_id, "period_start": starts, "headlines": counts, "all_headlines": totals}
        series.append(pd.DataFrame(rows)[np.flatnonzero(totals).max() :: -1])
        headlines.append(_newest(own).assign(trend_id=trend.trend_id))
        growth, direction = news_growth(counts, totals)
        readings.append((counts[:4].sum(), growth, _reading(growth, direction, trend.status)))

    measures, examples = [], [pd.DataFrame(columns=FINDING_HEADLINES.column_names)]
    for key, own in zip(findings["finding_id"], matched[len(clusters) :], strict=True):
        counts = np.bincount(own["quarter"], minlength=len(totals))
        measures.append((key, counts[:4].sum(), news_growth(counts, totals)[0]))
        examples.append(_newest(own).assign(finding_id=key))
    measured = pd.DataFrame(readings, trends.index, ["headlines", "news_growth", "reading"])
    return {
        TRENDS: trends.assign(**measured),
        TREND_NEWS: pd.concat(series, ignore_index=True),
        TREND_HEADLINES: pd.concat(headlines, ignore_index=True)[TREND_HEADLINES.column_names],
        FINDING_NEWS: pd.DataFrame(measures, columns=FINDING_NEWS.column_names),
        FINDING_HEADLINES: pd.concat(examples[1:] or examples, ignore_index=True)[FINDING_HEADLINES.column_names],
    }


def news_only_themes(
    themes: pd.DataFrame,
    stories: pd.DataFrame,
    texts: pd.Series,
    found: Mapping[Table, pd.DataFrame],
    companies: Sequence[Company],
    encoder: Encoder,
) -> pd.DataFrame:
    """The technologies still bursting in the news that are like no trend, and in almost none of the documents' `texts`.

    A theme led by a company or its product is that company's news, not a technology. Trends go by their clusters'
    own names and first key phrases, so that an edit changes nothing here.
    """
    subjects = (row for table in (TREND_CLUSTERS, FINDINGS) for row in found[table].itertuples())
    trend_names = [name for row in subjects for name in (row.name, *row.key_phrases[:_NAMING_PHRASES])]
    current = themes[themes["technology_rank"].notna() & (themes["state"] != "over")].sort_values("technology_rank")
    year = stories[stories["published_at"] > stories["published_at"].max() - pd.Timedelta(days=365)]
    rows: list[tuple] = []
    for theme in current[current["technology"] >= _CLEARLY_TECHNOLOGY].head(_MOST_THEMES).itertuples():
        terms = list(dict.fromkeys([theme.terms[0], *theme.name.split(", ")]))
        naming = set(company_mentions([terms[0], *theme.headlines], companies)["story"])
        if 0 in naming or len(naming) > len(theme.headlines) * 2 / 3:
            continue
        alike = bool(trend_names) and (encoder(trend_names) @ encoder(terms).T > _NEAR_MEANING).any()
        if alike or holds(pd.Series(trend_names, dtype="str"), terms).any():
            continue
        headlines, documents = year[holds(year["title"], terms)], int(holds(texts, terms).sum())
        if len(headlines) >= _FEWEST_HEADLINES and documents < max(_FEW_DOCUMENTS, _FEW_OF_ALL * len(texts)):
            typical = headlines[headlines["title"].isin(theme.headlines)]
            example = (typical if len(typical) else headlines).iloc[-1]
            counts = (len(headlines), documents, example["title"], example["url"])
            rows.append((len(rows) + 1, theme.theme_id, theme.name, terms, theme.weight, *counts))
    return pd.DataFrame(rows, columns=NEWS_ONLY_THEMES.analysed_names)


def _headlines_on(
    subjects: Sequence[tuple[str, list[str]]],
    stories: pd.DataFrame,
    acronyms: Mapping[str, str],
    news_terms: list[str],
    encoder: Encoder,
) -> list[pd.DataFrame]:
    """For each name and its key phrases, the stories on it, each with the `phrase` that it holds."""
    short = {phrase_key(meaning): acronym for acronym, meaning in acronyms.items() if len(acronym) > 2}
    news_terms = [term for term in dict.fromkeys(news_terms) if len(term) > 4]
    searches = [_search_terms(name, phrases, short, news_terms, encoder) for name, phrases in subjects]
    named = stories[holds(stories["title"], (term for terms in searches for term in terms))]
    return [
        stories_on(named, terms, ", ".join([name, *phrases]), encoder)
        for (name, phrases), terms in zip(subjects, searches, strict=True)
    ]


def _search_terms(
    name: str, phrases: list[str], acronyms: Mapping[str, str], news_terms: list[str], encoder: Encoder
) -> list[str]:
    """The name, and what means the same: "GPU" for a graphics processing unit, "neural net" for a neural network.

    A key phrase that only goes with it, as "heat exchanger" does with datacenter cooling, finds other news. So does a
    part of the name, which is more general.
    """
    others = [*(phrase for phrase in phrases[:_SEARCHED_PHRASES] if " " in phrase), *news_terms]
    words = set(phrase_key(name).split())
    others = [term for term in others if not words > set(phrase_key(term).split())]
    clipped = [name[:end] for end in range(name.rfind(" ") + 4, len(name) - 2)] if " " in name else []
    vectors = encoder([term.lower() for term in (name, *others, *clipped)])
    least = [_SAME_MEANING] * len(others) + [_SAME_TERM] * len(clipped)
    terms = [name, *compress([*others, *clipped], vectors[1:] @ vectors[0] > least)]
    return [*terms, *(acronyms[key] for term in terms if (key := phrase_key(term)) in acronyms)]


def stories_on(stories: pd.DataFrame, terms: list[str], subject: str, encoder: Encoder) -> pd.DataFrame:
    """The stories that hold a term. A single word is dropped if its headlines mostly mean something else."""
    stories = stories[holds(stories["title"], terms)]
    phrase = pd.Series(None, stories.index, dtype=object)
    for term in terms if len(stories) else ():
        titles = stories["title"][holds(stories["title"], [term])]
        if " " not in term and len(titles):
            vectors = encoder([subject, *titles.iloc[:: len(titles) // _MOST_CHECKED + 1]])
            if np.median(vectors[1:] @ vectors[0]) < _ON_TOPIC:
                continue
        phrase[titles.index] = phrase[titles.index].fillna(term)
    return stories.assign(phrase=phrase)[phrase.notna()]


def _newest(stories: pd.DataFrame) -> pd.DataFrame:
    return stories[stories["quarter"] < 4].sort_values("published_at", kind="stable").tail(_SHOWN_HEADLINES)


def news_growth(counts: np.ndarray, totals: np.ndarray) -> tuple[float, int]:
    """The last year's share of headlines over the year before's, less 1; and +1 or -1 if that is beyond chance.

    With too few headlines, or no year before, the growth is unknown.
    """
    now, before, all_now, all_before = counts[:4].sum(), counts[4:8].sum(), totals[:4].sum(), totals[4:8].sum()
    if not all_before or now + before < _FEWEST_HEADLINES:
        return np.nan, 0
    log_ratio = np.log((now + 0.5) / all_now * all_before / (before + 0.5))
    beyond_chance = abs(log_ratio) > max(1.645 * np.sqrt(1 / (now + 0.5) + 1 / (before + 0.5)), np.log(1.2))
    return float(np.expm1(log_ratio)), int(np.sign(log_ratio)) * beyond_chance


def _reading(growth: float, news: int, status: str) -> str:
    if news > 0:
        return "both rising" if status == "rising" else "talk only"
    if status == "rising" and growth <= 0:
        return "quiet building"
    return "both fading" if news < 0 and status == "fading" else "no clear signal"
