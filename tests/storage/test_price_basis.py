"""Downloads are put on one basis only from evidence. All data here is made up."""

import numpy as np
import pandas as pd
import pytest

from techtrend.analysis.prices.history import history_of
from techtrend.sources.files.kinds.prices import price_batch
from techtrend.storage.loads import store_batch

DAYS = pd.bdate_range("2024-01-01", periods=30)
CLOSE = (100 * np.exp(np.random.default_rng(1).normal(0, 0.01, 30).cumsum())).round(2)
TRUTH = pd.DataFrame({"date": DAYS, "close": CLOSE})
RICH = TRUTH.assign(open=CLOSE - 0.5, adj_close=CLOSE * 0.9, volume=1000)


def load(store, days, name):
    return store.load("prices", days.to_csv(index=False), name, ticker="ACME")


def scaled(days, factor, rows=slice(None)):
    days = days.copy()
    days.loc[rows, "close"] *= factor
    return days


def seams(store):
    return [f"{day:%F}" for day in store.view("prices").query("seam")["date"]]


def test_no_split_is_invented_across_a_gap(store):
    store.load("prices", "gap/ACME_2022.csv", "ACME_2022.csv")
    [note] = store.load("prices", "gap/ACME_2024.csv", "ACME_2024.csv").notes
    assert store.column("prices", "close") == [14, 15, 48, 47]
    assert seams(store) == ["2024-01-02"]
    assert "ACME" in note and "2024-01-02" in note


def test_a_corrected_last_day_rescales_nothing(store):
    store.load("prices", "last-day-1.csv", "a.csv", ticker="ACME")
    fix = store.load("prices", "last-day-2.csv", "b.csv", ticker="ACME")
    assert store.column("prices", "close") == list(range(100, 130))
    assert (fix.rows_new, fix.rows_changed, seams(store)) == (0, 1, [])


def test_several_last_days_in_the_wrong_unit_rescale_nothing(store):
    load(store, scaled(TRUTH, 100, slice(26, 30)), "a.csv")
    load(store, TRUTH[26:], "b.csv")
    assert store.column("prices", "close") == pytest.approx(CLOSE)


@pytest.mark.parametrize(("shared", "joined"), [(0, False), (1, False), (2, False), (3, True), (8, True)])
def test_a_split_needs_several_shared_days(store, shared, joined):
    load(store, scaled(TRUTH[: 15 + shared], 4), "a.csv")
    load(store, TRUTH[15:], "b.csv")
    assert store.column("prices", "close") == pytest.approx([*CLOSE[:15] * (1 if joined else 4), *CLOSE[15:]])
    assert seams(store) == ([] if joined else ["2024-01-22"])


@pytest.mark.parametrize("factor", [4, 1])
def test_a_stated_split_is_applied_only_to_a_download_from_before_it(store, factor):
    load(store, scaled(TRUTH[:15], factor), "a.csv")
    later = TRUTH[15:].assign(ticker="ACME", split_ratio=[1.0] * 5 + [4.0] + [1.0] * 9)
    store_batch(store.warehouse, price_batch(later, "test", "table"))
    assert store.column("prices", "close") == pytest.approx(CLOSE)
    assert seams(store) == []


def test_days_added_one_by_one_make_no_seams(store):
    for first, last in ((0, 28), (28, 29), (29, 30)):
        added = load(store, TRUTH[first:last], f"{first}.csv")
    assert (added.rows_new, seams(store)) == (1, [])


@pytest.mark.parametrize(("name", "wrong"), [("good.csv", [10]), ("wrong.csv", [10]), ("wrong.csv", [3, 7, 10, 15])])
def test_the_good_file_again_wins_back_its_close(store, name, wrong):
    load(store, TRUTH[:25], "good.csv")
    load(store, scaled(RICH, 1.3, wrong), name)
    again = load(store, TRUTH[:25], "good.csv")
    assert (again.repeated, again.rows_changed, again.rows_already_there) == (False, len(wrong), 25 - len(wrong))
    view = store.view("prices")
    np.testing.assert_allclose(view[["close", "adj_close", "volume"]], RICH[["close", "adj_close", "volume"]])
    assert load(store, TRUTH[:25], "good.csv").repeated


def test_one_row_corrects_a_day_in_the_middle_until_it_is_undone(store):
    load(store, scaled(RICH, 10, 12), "a.csv")
    fix = load(store, TRUTH[12:13], "b.csv")
    assert store.column("prices", "close") == pytest.approx(CLOSE)
    store.undo(fix)
    assert store.column("prices", "close")[12] == pytest.approx(CLOSE[12] * 10)


def test_a_rolling_window_keeps_its_early_days_and_follows_a_split(store):
    load(store, scaled(TRUTH[:20], 2), "ACME.csv")
    rolled = load(store, TRUTH[7:27], "ACME.csv")
    assert store.column("prices", "close") == pytest.approx(CLOSE[:27])
    assert (rolled.rows_new, rolled.rows_withdrawn) == (7, 0)


def test_another_ticker_for_the_same_file_replaces_the_first(store):
    for ticker in ("ACME", "BOLT"):
        store.load("prices", TRUTH.to_csv(index=False), "HistoricalData.csv", ticker=ticker)
    assert set(store.column("prices", "ticker")) == {"BOLT"}
    store.load("prices", scaled(TRUTH, 3).to_csv(index=False), "HistoricalData.csv", ticker="ACME")
    assert store.column("prices", "close") == pytest.approx([*CLOSE * 3, *CLOSE])


@pytest.mark.parametrize(("shared", "first"), [(1, 4.0), (3, 1.0)])
def test_earnings_are_rescaled_only_by_several_shared_quarters(store, shared, first):
    quarters = pd.DataFrame({"period_end": pd.date_range("2020-03-31", periods=8, freq="QE")})
    quarters["eps"] = [1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7]
    store.load("earnings", quarters[: 2 + shared].eval("eps = eps * 4").to_csv(index=False), "a.csv", ticker="ACME")
    store.load("earnings", quarters[2:].to_csv(index=False), "b.csv", ticker="ACME")
    assert store.column("earnings", "eps")[0] == first
    store.load("earnings", "period_end,eps\n2021-03-31,9\n", "c.csv", ticker="ACME")
    assert store.column("earnings", "eps")[3:6] == [1.3, 9, 1.5]


def test_only_the_return_at_a_seam_is_kept_out_of_the_models(store):
    load(store, scaled(TRUTH[:15], 1.25), "a.csv")
    load(store, TRUTH[15:], "b.csv")
    history = history_of(store.view("prices"))
    assert np.flatnonzero(np.isnan(history.returns)).tolist() == [0, 15]
    assert history.set_aside["reason"].tolist() == ["downloads do not overlap"]
