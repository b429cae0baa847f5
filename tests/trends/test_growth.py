import numpy as np
import pandas as pd
import pytest

from techtrend.analysis.trends.clusters import cluster_documents
from techtrend.analysis.trends.growth import level_shares
from techtrend.analysis.trends.lineage import list_changes
from techtrend.analysis.trends.ranking import data_end, rank
from techtrend.analysis.trends.space import unit
from techtrend.core.documents import PATENTS


def test_three_patents_do_not_outrank_three_hundred():
    trends = pd.DataFrame({"p_new_high": [0.6, 0.1, 0.3], "recent_documents": [3, 600, 170], "compared": 900})
    assert rank(trends.assign(documents=trends.recent_documents), "growth").to_dict() == {2: 1, 1: 2, 0: 3}


def test_a_stratum_that_stops_moves_no_share():
    counts = np.array([[[10, 10], [0, 0]], [[10, 10], [80, 0]]], dtype=float)
    shares = level_shares(counts)
    assert shares[0, 1] == pytest.approx(shares[0, 0], rel=0.02)


def test_a_stray_date_does_not_move_the_end():
    dates = pd.Series([*pd.date_range("2015-01-01", "2020-06-30", periods=500), pd.Timestamp("2026-01-01")])
    assert data_end(dates) == pd.Timestamp("2020-06-30")


def blobs(sizes, seed=0):
    random, truth = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    noise = random.standard_normal((len(truth), 128))
    return unit(random.standard_normal((len(sizes), 128))[truth] + noise).astype(np.float32), truth


@pytest.mark.parametrize("sizes", [[300], [200, 60, 20], [30] * 12])
def test_the_number_of_trends_follows_the_data(sizes):
    vectors, truth = blobs(sizes)
    labels = cluster_documents(vectors, np.arange(len(truth)), 100, seed=0).labels
    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == len(sizes)


def test_identical_texts_are_one_trend():
    vectors = unit(np.ones((50, 8), dtype=np.float32))
    assert set(cluster_documents(vectors, np.arange(50), 100, seed=0).labels) == {0}


def test_inherited_clusters_split_and_merge_when_the_case_is_clear():
    vectors, truth = blobs([80, 80, 80, 80, 80])
    inherited = np.where(truth == 1, 0, truth)
    inherited[truth == 2] = np.resize([1, 2], 80)
    labels = cluster_documents(vectors, np.arange(len(truth)), 100, 0, inherited).labels
    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 5


def test_every_kind_of_change_is_recorded():
    def run(documents, statuses):
        members = pd.DataFrame([(family, trend) for trend, own in documents.items() for family in own])
        trends = pd.DataFrame({"trend_id": list(documents), "name": list(documents), "documents": 2})
        status = [statuses.get(trend, "steady") for trend in documents]
        return trends.assign(status=status), members.set_axis(["document_id", "trend_id"], axis=1)

    before = run({"A": "abcde", "B": "fgh", "C": "ij", "D": "kl"}, {})
    now = run({"A": "abc", "S": "de", "B": "fghij", "N": "xy"}, {"A": "rising", "B": "fading"})
    changes = list_changes(*now, *before, PATENTS).fillna("")
    assert set(zip(changes.trend_id, changes.change, changes.other_trend_id, strict=True)) == {
        ("A", "rising", ""),
        ("B", "fading", ""),
        ("S", "split", "A"),
        ("N", "new", ""),
        ("C", "merged", "B"),
        ("D", "gone", ""),
    }
