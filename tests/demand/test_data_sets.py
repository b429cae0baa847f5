"""Shares stay right whatever is loaded together."""

import pandas as pd
import pytest

from techtrend.core.run import utc_now
from tests.demand.synthetic import load, monthly_counts, said, tagged_posts

EVEN = {"c": 0.5, "go": 0.5}


def test_exports_of_one_site_are_joined_and_another_site_is_not(home, data_sets):
    site = tagged_posts("2020-01-01", "2020-07-01", 10, EVEN, first_id=5_000_000)
    load(home, site[:1000], "first.csv")
    load(home, site[900:], "second.csv")
    load(home, tagged_posts("2020-01-01", "2020-07-01", 5, {"c": 1.0}), "other.csv")
    joined, other = data_sets()
    assert joined.totals.sum() == len(site)
    assert joined.complete.all()
    assert joined.shares["c"].mean() == pytest.approx(0.5, abs=0.05)
    assert set(other.shares["c"]) == {1}


def test_a_sample_is_kept_apart_and_called_one(home, data_sets):
    load(home, tagged_posts("2020-01-01", "2020-04-01", 10, EVEN), "full.csv")
    load(home, tagged_posts("2020-04-01", "2020-07-01", 1, {"c": 1.0}, first_id=3000, id_step=60), "sample.csv")
    full, sample = data_sets()
    assert "sample or a search" in said(sample)
    assert not full.notices


@pytest.mark.parametrize(("period", "periods", "finished"), [("month", 3, 2), ("week", 11, 9), ("day", 70, 69)])
def test_periods_at_the_edges_are_unfinished(home, data_sets, period, periods, finished):
    load(home, tagged_posts("2020-01-01", "2020-03-10 08:00", 50, EVEN))
    [data_set] = data_sets(period=period)
    assert (len(data_set.counts), len(data_set.finished().counts)) == (periods, finished)


def test_a_replay_leaves_out_the_month_that_it_falls_in(home, data_sets):
    load(home, tagged_posts("2020-01-01", "2020-06-01", 1, EVEN))
    assert list(data_sets("2020-03-29")[0].complete) == [True, True, False]
    assert data_sets("2020-03-31")[0].complete.all()


def test_a_last_month_that_was_exported_halfway_is_recognised(home, data_sets):
    counts = monthly_counts()
    counts.loc[counts["date"] == "2023-12-01", "posts"] //= 2
    load(home, counts)
    assert list(data_sets()[0].complete[-2:]) == [True, False]
    assert data_sets("2023-11-30")[0].complete.all()


def test_the_running_month_stays_unfinished_once_it_is_over(home, data_sets, monkeypatch):
    months = pd.period_range(end=utc_now(), periods=2, freq="M")
    load(home, pd.DataFrame({"date": months.start_time, "technology": "c", "posts": 100}))
    monkeypatch.setattr("techtrend.tasks.runtime.context.utc_now", lambda: (months[-1] + 2).start_time)
    assert not data_sets()[0].complete.iloc[-1]


def test_a_daily_total_serves_monthly_counts_and_is_carried_on_where_it_ends(home, data_sets):
    months = pd.date_range("2020-01-01", periods=6, freq="MS")
    load(home, pd.DataFrame({"date": months, "technology": "c", "posts": 10 * months.days_in_month}), "tags.csv")
    assert data_sets()[0].share_of == "the 1 technologies counted in tags"
    load(home, pd.DataFrame({"day": pd.date_range("2020-01-01", "2020-04-15"), "questions": 100}), "total.csv")
    [data_set] = data_sets()
    assert list(data_set.shares["c"]) == pytest.approx([0.1] * 6)
    assert "lacks 3 of the months" in said(data_set)


@pytest.mark.parametrize("total", [{"posts": 5}, {"posts": 5000, "site": "superuser.com"}])
def test_another_sites_total_is_not_used(home, data_sets, total):
    months = pd.date_range("2020-01-01", periods=6, freq="MS")
    load(home, pd.DataFrame({"date": months, "technology": "c", "posts": 50, "site": "askubuntu"}), "tags.csv")
    load(home, pd.DataFrame({"date": months} | total), "total.csv")
    assert "No loaded total fits" in said(data_sets()[0])


def test_a_technology_that_joins_later_is_no_fall_of_the_others(home, data_sets):
    months = pd.date_range("2020-01-01", periods=8, freq="MS")
    load(home, pd.DataFrame({"date": months, "technology": "c", "posts": 100}), "c.csv")
    load(home, pd.DataFrame({"date": months[4:], "technology": "go", "posts": 300}), "go.csv")
    [data_set] = data_sets()
    assert list(data_set.shares["c"]) == pytest.approx([0.25] * 8)
    assert data_set.counts["go"].count() == 4


def test_counts_are_restated_by_a_like_file_but_not_by_an_unlike_one(home, data_sets):
    months = pd.date_range("2020-01-01", periods=6, freq="MS")
    for posts in (1000, 980, 40):
        load(home, pd.DataFrame({"date": months, "technology": "c", "posts": posts}), f"{posts}.csv")
    assert [set(data_set.counts["c"]) for data_set in data_sets()] == [{980}, {40}]
