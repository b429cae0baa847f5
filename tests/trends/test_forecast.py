"""The learned forecast and its graders, on synthetic documents whose vectors lie around a few subjects."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from techtrend.analysis.forecast.features import FEATURES, feature_table
from techtrend.analysis.forecast.known import Groups, Known
from techtrend.analysis.forecast.model import forecast, shipped
from techtrend.analysis.forecast.outcomes import holding_phrases, nearest_centres, outcomes
from techtrend.analysis.trends.space import one_hot, unit
from techtrend.core.documents import PATENTS

DAY = pd.Timestamp("2020-12-31")
RISING, FALLING, FLAT = [3, 5, 10, 20, 40, 80], [40, 36, 30, 20, 10, 4], [15] * 6
MOVEMENT = ["drift", "latest drift", "momentum", "last change"]
SUBJECTS = np.random.default_rng(0).standard_normal((40, 96))


def documents(plans, last_year=2020, first_label=0, **columns):
    """Each plan is one subject's documents by year, up to `last_year`. They are dated by their year alone."""
    rows = [
        (label, pd.Timestamp(last_year - back, 12, 31))
        for label, plan in enumerate(plans, first_label)
        for back, count in enumerate(reversed(plan))
        for _ in range(count)
    ]
    found = pd.DataFrame(rows, columns=["cluster_id", "publication_date"])
    return found.assign(**{"company": None, "stratum": 0, **columns})


def vectors_of(found):
    noise = np.random.default_rng(1).standard_normal((len(found), SUBJECTS.shape[1]))
    return unit(SUBJECTS[found.cluster_id] + 1.5 * noise).astype(np.float32)


def field():
    return documents([RISING, FALLING, [4] * 6, [80] * 6, *[FLAT] * 16])


def features(found):
    return feature_table(Groups(Known(found, vectors_of(found), DAY), one_hot(found.cluster_id.to_numpy())), FEATURES)


def forecasts(found, kind="trend"):
    known = Known(found.reset_index(drop=True), vectors_of(found), DAY)
    return forecast(known, PATENTS, [(one_hot(found.cluster_id.to_numpy()), kind)])[0]


def test_a_rising_subject_has_the_best_chance_and_a_small_one_the_widest_range():
    result = forecasts(field())
    assert (result.p_new_high.idxmax(), result.p_new_high.idxmin()) == (0, 1)
    assert result.growth[0] > 0 > result.growth[4] > result.growth[1]
    assert (
        (result.growth_low >= -1) & (result.growth_low < result.growth) & (result.growth < result.growth_high)
    ).all()
    width = result.growth_high - result.growth_low
    assert width[2] > width[4] > width[3]


def test_a_phrase_has_a_wider_range_than_a_trend_of_the_same_documents():
    trends, mixed = forecasts(field()), forecasts(field(), pd.Series(["phrase"] + ["subtopic"] * 19))
    assert mixed.growth_low[0] < trends.growth_low[0] < trends.growth_high[0] < mixed.growth_high[0]
    pd.testing.assert_frame_equal(mixed[1:], trends[1:])


def test_an_export_that_starts_late_raises_no_forecast():
    late = documents([[30, 30], [30, 30]], first_label=20, stratum=1)
    apart, pooled = (pd.concat([field(), late.assign(stratum=stratum)], ignore_index=True) for stratum in (1, 0))
    assert features(apart)[MOVEMENT][20:].abs().max(axis=None) < 0.06 < features(pooled)[MOVEMENT][20:].min(axis=None)
    assert forecasts(apart).growth[20:].max() < 0.05


def test_uncounted_documents_raise_no_forecast():
    search = documents([[0, 0, 0, 5, 20, 60]], first_label=4)
    counted, uncounted = (
        forecasts(pd.concat([field().assign(counted=True), search.assign(counted=flag)])) for flag in (True, False)
    )
    assert uncounted.loc[4].isna().all() and counted.growth[4] > 0.05
    assert uncounted.growth[:4].notna().all()


def test_a_sample_is_no_more_evidence_for_standing_for_many():
    found = field()
    weighted = found.assign(weight=10.0 * (found.publication_date.dt.year - 2000))
    pd.testing.assert_frame_equal(forecasts(weighted), forecasts(found))


def test_one_filers_subject_is_trusted_less_but_one_filers_portfolio_is_not():
    found = field()
    many = found.assign(company=[f"Filer {row % 50}" for row in range(len(found))])
    one = many.assign(company=many.company.mask(many.cluster_id == 0, "Acme"))
    assert forecasts(one).growth[0] < forecasts(many).growth[0]
    pd.testing.assert_frame_equal(forecasts(found.assign(company="Acme")), forecasts(found))


def test_a_forecast_depends_on_no_other_group_and_a_vanished_group_has_no_growth():
    found = documents([RISING, [9, 9, 9, 0, 0, 0], *[FLAT] * 5])
    known, groups = Known(found, vectors_of(found), DAY), one_hot(found.cluster_id.to_numpy())
    every, none = forecast(known, PATENTS, [(groups, "trend"), (csr_array((0, len(found))), pd.Series([]))])
    pd.testing.assert_frame_equal(forecast(known, PATENTS, [(groups[:2], "trend")])[0], every[:2])
    assert none.empty
    assert every.loc[1].isna().tolist() == [False, True, True, True]
    assert every.p_new_high[1] < 0.05


def test_one_group_of_one_date_cannot_pass_the_whole():
    [result] = forecasts(documents([[30]])).itertuples()
    assert (result.p_new_high, result.growth_high) == (0, 0)


def test_the_shipped_weights_were_trained_on_every_feature():
    assert list(shipped()[0].bounds) == list(FEATURES)


def test_documents_dated_by_their_year_fall_in_whole_years():
    found = documents([[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1]])
    groups = Groups(Known(found, vectors_of(found), DAY), one_hot(found.cluster_id.to_numpy()))
    assert groups.counts[0, 0, :6].tolist() == [6, 5, 4, 3, 2, 1]
    assert feature_table(groups, ["last change"]).iloc[0, 0] == pytest.approx(np.log(17 / 8))


def test_forecasting_imports_no_pytorch():
    code = "import sys, techtrend.analysis.trends.pipeline; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def graded(found):
    return outcomes(one_hot(found.cluster_id.to_numpy()), found, DAY)


def test_a_rebound_is_no_new_high():
    """Each window has 300 documents."""
    by_window = [[20, 10, 20], [10, 20, 25], [10, 20, 24], [60, 50, 31]]
    result = graded(documents([np.repeat(counts, 3) for counts in by_window], last_year=2023))
    assert result.hit.tolist() == [False, True, False, False]
    assert result.loc[0, "documents_before":"share_after"].tolist() == pytest.approx([30, 0.2, 0.1, 0.2])


def test_with_no_earlier_window_the_last_one_is_the_high():
    result = graded(documents([[5, 5, 5, 9, 9, 9], [9, 9, 9, 5, 5, 5]], last_year=2023))
    assert result.hit.tolist() == [True, False]
    assert result.share_earlier.isna().all()


def test_an_export_that_starts_after_the_call_makes_no_hit():
    steady, late = documents([[10] * 9] * 3, last_year=2023), documents([[40] * 3], last_year=2023, stratum=1)
    assert not graded(pd.concat([steady, late])).hit.any()
    assert graded(pd.concat([steady, late.assign(stratum=0)])).hit[0]


def test_sampled_documents_count_for_those_that_they_stand_for():
    found = documents([[10] * 9] * 2, last_year=2023)
    later = (found.cluster_id == 0) & (found.publication_date > DAY)
    assert graded(found.assign(weight=np.where(later, 3.0, 1.0))).share_after.tolist() == pytest.approx([0.75, 0.25])


def test_a_documents_own_vector_does_not_hold_it_in_its_cluster():
    """Clusters of pure noise keep their own documents no better than they draw later ones."""
    random = np.random.default_rng(0)
    vectors, labels = unit(random.standard_normal((400, 96))).astype(np.float32), random.integers(20, size=400)
    assert np.mean(nearest_centres(vectors, labels) == labels) < 0.1
    found = documents([FLAT] * 4)
    unseen = np.where(np.arange(len(found)) % 2, found.cluster_id, -1)
    assert np.mean(nearest_centres(vectors_of(found), unseen) == found.cluster_id) > 0.98


def test_the_second_grader_counts_the_first_four_key_phrases():
    texts = ["Two wind turbines", "A rotor-blade", "A gearbox", "An old wind turbine"]
    found = pd.DataFrame({"text": texts, "publication_date": pd.to_datetime(["2019", "2022", "2022", "2001"])})
    phrases = [["wind turbine", "rotor blade", "nacelle", "tower", "gearbox"], []]
    assert holding_phrases(found, phrases, DAY).toarray().tolist() == [[1, 1, 0, 0], [0, 0, 0, 0]]
