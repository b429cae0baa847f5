"""News attention beside document activity: for each trend, and for news themes that have no documents yet."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from techtrend.analysis.news.mentions import company_mentions
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.matching import holds
from techtrend.core.companies import Company
from techtrend.core.interfaces import Encoder
from techtrend.core.tables import Table
from techtrend.core.tables.trends import NEWS_ONLY_THEMES, TREND_HEADLINES, TREND_NEWS, TRENDS

NEWS_YEARS = 4
"""How far back the headlines are needed."""
_QUARTER_DAYS = 91
_SEARCHED_PHRASES = 5
_SHOWN_HEADLINES = 10
_MOST_CHECKED = 60
# Cosines: of a headline to the key phrases that it is about, and of two names for one thing.
_ON_TOPIC, _SAME_MEANING = 0.3, 0.65
_CLEARLY_TECHNOLOGY, _MOST_THEMES = 0.65, 30
_FEWEST_HEADLINES = 10
_FEW_DOCUMENTS, _FEW_OF_ALL = 10, 0.005


def news_beside_trends(
    trends: pd.DataFrame, stories: pd.DataFrame, acronyms: Mapping[str, str], news_terms: list[str], encoder: Encoder
) -> dict[Table, pd.DataFrame]:
    """`trends` with its news columns filled, and the rows of `trend_news` and `trend_headlines`."""
    last = stories["published_at"].max().normalize()
    quarter = (last - stories["published_at"].dt.normalize()).dt.days // _QUARTER_DAYS
    totals = np.bincount(quarter, minlength=4 * NEWS_YEARS)[: 4 * NEWS_YEARS]
    searches = list(_search_terms(trends, acronyms, news_terms, encoder))
    named = stories[holds(stories["title"], (term for terms in searches for term in terms))]

    series, headlines, readings = [], [], []
    for trend, terms in zip(trends.itertuples(), searches, strict=True):
        own = _on_topic(named, terms, ", ".join(trend.key_phrases), encoder)
        counts = np.bincount(quarter[own.index], minlength=len(totals))[: len(totals)]
        starts = last - pd.to_timedelta(np.arange(1, len(totals) + 1) * _QUARTER_DAYS - 1, "D")
        rows = {"trend_id": trend.trend_id, "period_start": starts, "headlines": counts, "all_headlines": totals}
        series.append(pd.DataFrame(rows)[np.flatnonzero(totals).max() :: -1])
        headlines.append(own[quarter[own.index] < 4].tail(_SHOWN_HEADLINES).assign(trend_id=trend.trend_id))
        growth, direction = _news_growth(counts, totals)
        readings.append((counts[:4].sum(), growth, _reading(direction, trend.status)))
    return {
        TRENDS: trends.join(pd.DataFrame(readings, trends.index, ["headlines", "news_growth", "reading"])),
        TREND_NEWS: pd.concat(series, ignore_index=True),
        TREND_HEADLINES: pd.concat(headlines, ignore_index=True)[TREND_HEADLINES.column_names],
    }


def news_only_themes(
    themes: pd.DataFrame,
    stories: pd.DataFrame,
    texts: pd.Series,
    trend_names: list[str],
    companies: Sequence[Company],
    encoder: Encoder,
) -> pd.DataFrame:
    """The technologies still bursting in the news that are like no trend, and in almost none of the documents' `texts`.

    A theme led by a company or its product is that company's news, not a technology.
    """
    current = themes[themes["technology_rank"].notna() & (themes["state"] != "over")].sort_values("technology_rank")
    year = stories[stories["published_at"] > stories["published_at"].max() - pd.Timedelta(days=365)]
    rows: list[tuple] = []
    for theme in current[current["technology"] >= _CLEARLY_TECHNOLOGY].head(_MOST_THEMES).itertuples():
        terms = list(dict.fromkeys([theme.terms[0], *theme.name.split(", ")]))
        naming = set(company_mentions([terms[0], *theme.headlines], companies)["story"])
        if 0 in naming or len(naming) > len(theme.headlines) * 2 / 3:
            continue
        alike = (encoder(trend_names) @ encoder(terms).T > _SAME_MEANING).any()
        if alike or holds(pd.Series(trend_names, dtype="str"), terms).any():
            continue
        headlines, documents = year[holds(year["title"], terms)], int(holds(texts, terms).sum())
        if len(headlines) >= _FEWEST_HEADLINES and documents < max(_FEW_DOCUMENTS, _FEW_OF_ALL * len(texts)):
            typical = headlines[headlines["title"].isin(theme.headlines)]
            example = (typical if len(typical) else headlines).iloc[-1]
            counts = (len(headlines), documents, example["title"], example["url"])
            rows.append((len(rows) + 1, theme.theme_id, theme.name, terms, theme.weight, *counts))
    return pd.DataFrame(rows, columns=NEWS_ONLY_THEMES.analysed_names)


def _search_terms(
    trends: pd.DataFrame, acronyms: Mapping[str, str], news_terms: list[str], encoder: Encoder
) -> Iterator[list[str]]:
    """Headlines have words of their own: "GPU" for a graphics processing unit, "driverless" for autonomous."""
    short = {phrase_key(meaning): acronym for acronym, meaning in acronyms.items() if len(acronym) > 2}
    news_terms = [term for term in dict.fromkeys(news_terms) if len(term) > 4]
    likeness = encoder([name.lower() for name in trends["name"]]) @ encoder([term.lower() for term in news_terms]).T
    for trend, alike in zip(trends.itertuples(), likeness, strict=True):
        phrases = [trend.name, *trend.key_phrases[:_SEARCHED_PHRASES]]
        # One word alone is seldom specific enough, unless it is the very subject.
        terms = [phrase for place, phrase in enumerate(phrases) if " " in phrase or place < 2]
        terms += [short[phrase_key(phrase)] for phrase in phrases if phrase_key(phrase) in short]
        synonyms = (news_terms[place] for place in np.flatnonzero(alike > _SAME_MEANING))
        yield [*terms, *(term for term in synonyms if phrase_key(term) not in phrase_key(" ".join(phrases)).split())]


def _on_topic(stories: pd.DataFrame, terms: list[str], subject: str, encoder: Encoder) -> pd.DataFrame:
    """The stories that hold a term, with that term. A term whose headlines mostly mean something else is dropped."""
    stories = stories[holds(stories["title"], terms)]
    phrase = pd.Series(None, stories.index, dtype=object)
    for term in terms if len(stories) else ():
        titles = stories["title"][holds(stories["title"], [term])]
        sample = titles.iloc[:: len(titles) // _MOST_CHECKED + 1].tolist()
        if sample:
            vectors = encoder([subject, *sample])
            if np.median(vectors[1:] @ vectors[0]) >= _ON_TOPIC * (1 if " " in term else 1.2):
                phrase[titles.index] = phrase[titles.index].fillna(term)
    return stories.assign(phrase=phrase)[phrase.notna()]


def _news_growth(counts: np.ndarray, totals: np.ndarray) -> tuple[float, int]:
    """The last year's share of headlines over the year before's, less 1; and +1 or -1 if that is beyond chance."""
    now, before, all_now, all_before = counts[:4].sum(), counts[4:8].sum(), totals[:4].sum(), totals[4:8].sum()
    if not all_before or now + before < _FEWEST_HEADLINES:
        return np.nan, 0
    log_ratio = np.log((now + 0.5) / all_now * all_before / (before + 0.5))
    beyond_chance = abs(log_ratio) > max(1.645 * np.sqrt(1 / (now + 0.5) + 1 / (before + 0.5)), np.log(1.2))
    return float(np.expm1(log_ratio)), int(np.sign(log_ratio)) * beyond_chance


def _reading(news: int, status: str) -> str:
    if status == "rising":
        return "both rising" if news > 0 else "quiet building"
    if news > 0:
        return "talk only"
    return "both fading" if news < 0 and status == "fading" else "no clear signal"
