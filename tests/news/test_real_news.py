"""The cheaper measures of benchmarks/news.py."""

from datetime import date

import pandas as pd
import pytest

import techtrend
from benchmarks import news
from techtrend.analysis.news.pipeline import bursting_companies
from techtrend.core.companies import shipped_companies


@pytest.fixture(scope="module")
def hacker_news(real_data):
    return news.stories_of(*news.HACKER_NEWS)


def test_the_published_studys_companies(hacker_news):
    stories = news.until(hacker_news, "2020-01-31")
    ranked = list(bursting_companies(stories, shipped_companies(), news.DEFAULT, date(2016, 1, 1)).company)
    assert set(news.STUDY) <= set(ranked)
    assert "Huawei" in ranked[:15] and len(set(news.STUDY) & set(ranked[:15])) >= 5
    assert not {"Google", "Amazon", "Microsoft"} & set(ranked[:10])


def test_bursts_cover_known_stories_and_hardly_arise_by_chance(hacker_news):
    bursts = news.bursts_of(hacker_news)
    assert [term for term, broke, _ in news.CASES if not news.covered(bursts, term, pd.Timestamp(broke))] == []
    assert len(news.bursts_of(news.shuffled(hacker_news))) <= 0.02 * len(bursts)


def test_march_2024(hacker_news):
    found = techtrend.bursts(home=news.home_with(*news.HACKER_NEWS), as_of="2024-03-08")
    assert found.themes.query("technology_rank <= 3").name.str.contains("language model", case=False).any()
    assert {"Nvidia", "OpenAI"} <= set(found.companies.company[found.companies.selected])


def test_matching_on_model_labelled_headlines(real_data):
    precision, recall, _ = news.matching_scores(real_data / "news")["techtrend"]
    assert precision >= 0.95
    assert recall >= 0.8
