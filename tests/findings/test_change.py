"""The periods and the test of change, on made-up dates and vectors."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import binomtest

from techtrend.analysis.findings.change import compare, measure_change, q_values
from techtrend.analysis.findings.novelty import novelty
from techtrend.analysis.findings.periods import Periods, choose_periods, overall_growth
from techtrend.analysis.trends.space import unit
from tests.trends.portfolios import spread

END = pd.Timestamp("2023-12-31")
PERIODS = Periods.of_years(3, END)


def members(*groups):
    """Each group is its documents per year, and any columns in which they differ from the plain ones."""
    parts = [
        pd.DataFrame({"publication_date": pd.to_datetime(spread(counts)), "group": number})
        .assign(abstract="text", company=None, label=0, stratum=0, counted=True)
        .assign(**columns)
        for number, (counts, columns) in enumerate(groups)
    ]
    return pd.concat(parts, ignore_index=True)


def change_of_first(rows, *, copies=False):
    vectors = unit(np.random.default_rng(0).normal(size=(len(rows), 64)).astype(np.float32))
    first = (rows["group"] == 0).to_numpy()
    if copies:
        vectors[first] = vectors[0]
    return measure_change(csr_array([first.astype(float)]), compare(rows, vectors, PERIODS)).iloc[0]


@pytest.mark.parametrize(
    ("per_year", "before_start", "recent_start"),
    [
        ([200] * 12, "2018-01-01", "2021-01-01"),
        ([30] * 12, "2016-01-01", "2020-01-01"),
        ([30] * 6, "2018-01-01", "2021-01-01"),
        ([100] * 2, "2022-01-03", "2023-01-02"),
    ],
)
def test_periods_are_longer_where_documents_are_few_and_halves_where_the_history_is_short(
    per_year, before_start, recent_start
):
    periods = choose_periods(members((per_year, {})), END)
    assert periods == Periods(pd.Timestamp(before_start), pd.Timestamp(recent_start), END)


def test_documents_dated_by_year_are_compared_in_whole_years():
    dates = pd.to_datetime([f"{year}-12-31" for year in range(2019, 2024) for _ in range(50)] + ["2024-05-01"] * 20)
    rows = pd.DataFrame({"publication_date": dates, "dated_by_year": dates.month == 12})
    assert choose_periods(rows, dates.max()) == Periods.of_years(2, END)


def test_the_counts_shares_and_p_value_are_those_of_a_binomial_test():
    change = change_of_first(members(([1, 0, 1, 4, 6, 8], {}), ([99, 100, 99, 96, 94, 92], {})))
    assert (change.documents_before, change.documents_recent, change.gained) == (2, 18, True)
    assert (change.share_before, change.share_recent) == pytest.approx((2 / 300, 18 / 300))
    assert change.p_value == pytest.approx(binomtest(18, 20, 0.5).pvalue)


@pytest.mark.parametrize(
    ("first", "copies"),
    [
        pytest.param(([0, 0, 0, 0, 0, 30], {"company": "Acme"}), True, id="one filer's near-copies"),
        pytest.param(([0] * 5 + [30], {"company": "Acme", "publication_date": END}), False, id="one filer's one day"),
        pytest.param(([0, 0, 0, 0, 30, 30], {"stratum": 1}), False, id="an export that starts late"),
        pytest.param(([0, 0, 0, 20, 20, 20], {"abstract": None}), False, id="abstracts that stop"),
    ],
)
def test_what_is_no_change_of_subject_is_no_strong_evidence(first, copies):
    rest = ([100] * 6, {})
    assert change_of_first(members(first, rest), copies=copies).p_value > 0.05
    assert change_of_first(members((first[0], {}), rest)).p_value < 1e-6


def test_a_sample_is_weighted_in_the_shares_but_not_in_the_test():
    rows = members(([0, 0, 0, 0, 0, 10], {}), ([100] * 5 + [90], {}))
    weighted = change_of_first(rows.assign(weight=np.where(rows["publication_date"].dt.year == 2023, 8, 1)))
    assert weighted.share_recent == pytest.approx(80 / 1000)
    assert weighted.p_value == change_of_first(rows).p_value


def test_the_whole_grows_only_by_the_exports_that_cover_both_periods():
    rows = members(([100] * 3 + [150] * 3, {}), ([0, 0, 20, 50, 50, 50], {"stratum": 1}))
    assert overall_growth(rows, np.ones(len(rows), bool), PERIODS) == pytest.approx(0.5)


def test_many_phrases_do_not_take_a_trends_power():
    p_values, kinds = pd.Series([0.001, 0.5, *[0.5] * 998]), pd.Series(["trend"] * 2 + ["phrase"] * 998)
    assert q_values(p_values, kinds)[0] == pytest.approx(0.004)


def test_a_finding_is_new_once_and_a_renamed_one_is_not():
    def run(**findings):
        rows = pd.DataFrame([(name, "gained", own[0]) for name, own in findings.items()])
        documents = [(name, document) for name, own in findings.items() for document in own[1]]
        return rows.set_axis(["finding_id", "direction", "confidence"], axis=1), pd.DataFrame(
            documents, columns=["finding_id", "document_id"]
        )

    earlier = run(a=("clear", "123"), b=("possible", "456"))
    now = run(renamed=("clear", "1239"), b=("clear", "456"), c=("clear", "78"), d=("possible", "x"))
    assert novelty(*now, *earlier) == [None, "newly clear", "new", None]
    assert novelty(*now, *now) == [None] * 4
