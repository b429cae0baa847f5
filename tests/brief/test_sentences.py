"""What the first screen says of a trend must not mislead."""

from dataclasses import replace

import pandas as pd
import pytest

from techtrend.core.home import Home
from techtrend.core.tables.trends import COMPANY_TRENDS, TREND_SERIES, TRENDS
from techtrend.report.trends import Trends
from techtrend.tasks.brief.results import gather_results
from tests.brief.sample import store_results


@pytest.fixture(scope="module")
def first_trend(tmp_path_factory):
    """The first trend, once its rows of a table have these columns."""
    results = gather_results(store_results(Home(tmp_path_factory.mktemp("home")), families=24, trends=4))
    first = results[TRENDS].sort_values("rank").trend_id.iloc[0]

    def changed(table, **columns):
        own = results[table][results[table].trend_id == first]
        rows = own.iloc[[0] * len(next(iter(columns.values())))].reset_index(drop=True).assign(**columns)
        return Trends(replace(results, tables={**results.tables, table: rows})).all[0]

    return changed


@pytest.mark.parametrize(
    ("counts", "behind"), [([1, 1], "A and B"), ([1, 1, 1], "3 filers with one each"), ([4, 1, 1], "A and 2 others")]
)
def test_a_filer_with_one_patent_among_many_is_no_leader(first_trend, counts, behind):
    assert first_trend(COMPANY_TRENDS, recent_families=counts, company=list("ABC")[: len(counts)])["behind"] == behind


def test_a_rise_that_shows_only_in_an_incomplete_year_is_told(first_trend):
    trend = first_trend(
        TREND_SERIES,
        period_start=pd.date_range("2018", periods=6, freq="YS"),
        share=[0.5, 0.03, 0.02, 0.01, 0.06, 0],
        all_families=[2, 100, 100, 100, 90, 3],
        complete=[False, True, True, True, False, False],
    )
    assert trend["sentence"].startswith("Its share of new patents was 2% in 2020, 1% in 2021 and 6% in part of 2022.")
    assert trend["series"][0]["year"] == 2019


def test_too_little_evidence_has_no_forecast(first_trend):
    assert first_trend(TRENDS, status=["too little evidence"])["growth"] is None
