"""The news beside trends and findings."""

import pandas as pd
import pytest

from techtrend.analysis.trends.attention import news_beside, news_only_themes
from techtrend.core.tables.attention import FINDING_HEADLINES, FINDING_NEWS
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.trends import TREND_CLUSTERS, TRENDS
from techtrend.tasks.runtime.context import reading

CLUSTERS = {
    "Neural network": ["neural network", "artificial intelligence", "training data"],
    "Datacenter cooling": ["datacenter cooling", "heat exchanger", "air flow"],
    "Ray tracing": ["ray tracing", "global illumination"],
}
TITLES = {
    "A tiny neural net in C": 12,
    "Why neural networks generalise": 20,
    "A cycling mask with a heat exchanger": 3,
    "Ray tracing in a weekend": 2,
    "Artificial intelligence writes a novel": 15,
}


@pytest.fixture
def encoder(home):
    return reading(home=home.root, even_if_empty=True).encoder


@pytest.fixture
def stories():
    titles = ["Council debates parking"] * 50 + [title for title, count in TITLES.items() for _ in range(count)]
    days = [pd.Timestamp("2022-06-01")] * 50 + [pd.Timestamp("2024-01-01")] * (len(titles) - 50)
    return pd.DataFrame({"published_at": days, "title": titles, "url": None})


def found(trend_ids, names):
    clusters = pd.DataFrame({"trend_id": trend_ids, "name": list(CLUSTERS), "key_phrases": list(CLUSTERS.values())})
    trends = pd.DataFrame({"trend_id": list(dict.fromkeys(trend_ids)), "name": names, "status": "rising"})
    finding = {"finding_id": "f", "name": "Ray tracing", "key_phrases": ["ray tracing"]}
    return {TREND_CLUSTERS: clusters, TRENDS: trends, FINDINGS: pd.DataFrame([finding])}


def test_headlines_are_of_the_subject_itself_and_too_few_say_nothing(stories, encoder):
    news = news_beside(found(["a", "b", "c"], list(CLUSTERS)), stories, {}, [], encoder)
    assert news[TRENDS].headlines.tolist() == [32, 0, 2]
    assert news[TRENDS].reading.tolist() == ["both rising", "no clear signal", "no clear signal"]
    assert news[TRENDS].news_growth.isna().tolist() == [False, True, True]
    assert news[FINDING_NEWS].headlines.tolist() == [2]
    assert set(news[FINDING_HEADLINES].title) == {"Ray tracing in a weekend"}


def test_a_merge_and_a_rename_lose_no_headline_and_make_no_theme_new(stories, encoder):
    edited = found(["a", "b", "a"], ["Our own name", "Chillers"])
    assert news_beside(edited, stories, {}, [], encoder)[TRENDS].headlines.tolist() == [34, 0]
    theme = {"theme_id": 1, "technology_rank": 1, "technology": 0.9, "state": "under way", "weight": 9.0}
    themes = pd.DataFrame([theme | {"name": "artificial intelligence", "terms": ["AI"], "headlines": ["A novel"]}])
    texts = pd.Series(["A pump"] * 30)
    assert news_only_themes(themes, stories, texts, edited, [], encoder).empty
    unrelated = edited | {TREND_CLUSTERS: edited[TREND_CLUSTERS][1:]}
    assert news_only_themes(themes, stories, texts, unrelated, [], encoder).headlines.tolist() == [15]
