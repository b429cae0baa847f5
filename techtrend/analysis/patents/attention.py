"""News attention beside patent activity: for each trend, and for news themes that have no patents yet."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from techtrend.analysis.patents.candidates import phrase_key
from techtrend.analysis.patents.vocabulary import GENERIC_HEADS
from techtrend.core.interfaces import Encoder
from techtrend.core.tables import Table
from techtrend.core.tables.patents import NEWS_ONLY_THEMES, TREND_HEADLINES, TREND_NEWS, TRENDS

NEWS_YEARS = 4
"""How far back the headlines are needed."""
_QUARTER_DAYS = 91
_SEARCHED_PHRASES = 5
_SHOWN_HEADLINES = 10
_MOST_CHECKED = 60
_ON_TOPIC = 0.25
_FEWEST_HEADLINES = 10
_FEW_FAMILIES, _FEW_OF_ALL = 10, 0.005


def news_beside_trends(
    trends: pd.DataFrame, stories: pd.DataFrame, acronyms: Mapping[str, str], encoder: Encoder
) -> dict[Table, pd.DataFrame]:
    """`trends` with its news columns filled, and the rows of `trend_news` and `trend_headlines`."""
    last = stories["published_at"].max().normalize()
    quarter = (last - stories["published_at"].dt.normalize()).dt.days // _QUARTER_DAYS
    totals = np.bincount(quarter, minlength=4 * NEWS_YEARS)[: 4 * NEWS_YEARS]
    searches = [_search_terms(phrases, acronyms) for phrases in trends["key_phrases"]]
    named = stories[_holds(stories["title"], (term for terms in searches for term in terms))]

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
    themes: pd.DataFrame, company_terms: Iterable[str], stories: pd.DataFrame, texts: pd.Series
) -> pd.DataFrame:
    """The technology themes still bursting whose leading terms are in almost none of the patents' `texts`."""
    current = themes[themes["technology_rank"].notna() & (themes["state"] != "over")].sort_values("technology_rank")
    year = stories[stories["published_at"] > stories["published_at"].max() - pd.Timedelta(days=365)]
    companies, rows = set(company_terms), []
    for theme in current.itertuples():
        if theme.terms[0] in companies and not theme.terms[1:].size:
            continue
        terms = [term for term in theme.terms if term not in companies][:3]
        headlines = year[_holds(year["title"], terms)]
        families = int(_holds(texts, terms).sum())
        if len(headlines) >= _FEWEST_HEADLINES and families < max(_FEW_FAMILIES, _FEW_OF_ALL * len(texts)):
            typical = headlines[headlines["title"].isin(theme.headlines)]
            example = (typical if len(typical) else headlines).iloc[-1]
            counts = (len(headlines), families, example["title"], example["url"])
            rows.append((len(rows) + 1, theme.theme_id, theme.name, terms, theme.weight, *counts))
    return pd.DataFrame(rows, columns=NEWS_ONLY_THEMES.column_names)


def _search_terms(phrases: list[str], acronyms: Mapping[str, str]) -> list[str]:
    """Headlines say "GPU" and "ray tracing" where patents say "graphics processing unit" and "ray tracing system"."""
    short = {phrase_key(meaning): acronym for acronym, meaning in acronyms.items() if len(acronym) > 2}
    leading = phrases[:_SEARCHED_PHRASES]
    return [*leading, *(short[phrase_key(phrase)] for phrase in leading if phrase_key(phrase) in short)]


def _on_topic(stories: pd.DataFrame, terms: list[str], subject: str, encoder: Encoder) -> pd.DataFrame:
    """The stories that hold a term, with that term. A term whose headlines mostly mean something else is dropped."""
    stories = stories[_holds(stories["title"], terms)]
    phrase = pd.Series(None, stories.index, dtype=object)
    for term in terms if len(stories) else ():
        titles = stories["title"][_holds(stories["title"], [term])]
        sample = titles.iloc[:: len(titles) // _MOST_CHECKED + 1].tolist()
        if sample:
            vectors = encoder([subject, *sample])
            if np.median(vectors[1:] @ vectors[0]) >= _ON_TOPIC * (1 if " " in term else 1.4):
                phrase[titles.index] = phrase[titles.index].fillna(term)
    return stories.assign(phrase=phrase)[phrase.notna()]


def _holds(texts: pd.Series, terms: Iterable[str]) -> pd.Series:
    """Whole words, in any case, singular or plural, with a space, a hyphen or nothing between them."""

    def pattern(term: str) -> str:
        words = [re.sub(r"y$", "(?:y|ie)", re.escape(word)) + "(?:e?s)?" for word in phrase_key(term).split()]
        return "[ -]?".join(words)

    patterns = "|".join(pattern(term) for term in dict.fromkeys(terms) if term not in GENERIC_HEADS)
    if not patterns or texts.empty:
        return pd.Series(False, texts.index)
    return texts.str.contains(rf"\b(?:{patterns})\b", case=False)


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
