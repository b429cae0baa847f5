from datetime import timedelta

import pandas as pd
import pytest

import techtrend
from tests.trends.portfolios import END, filings, portfolio, trend


def changed_since_clustered(root):
    return techtrend.sql("SELECT changed_since_clustered FROM latest.trend_windows", home=root).rows[0][0]


def more(technology, count, batch=""):
    return filings(technology, [END - timedelta(days=day) for day in range(count)], batch=f"more{batch}")


@pytest.fixture
def ranked(home, load):
    root = load(home, portfolio())
    return root, techtrend.trends(all=True, home=root)


def test_a_few_new_documents_join_their_trends_and_are_counted(ranked, home, load):
    root, before = ranked
    load(home, pd.concat([more("lidar sensor", 4), more("wind turbine", 3)]))
    after = techtrend.trends(all=True, home=root)
    assert changed_since_clustered(root) >= 7
    for word, added in {"lidar": 4, "wind": 3, "plasma": 0}.items():
        then, now = trend(before, word), trend(after, word)
        assert (now.trend_id, now.name, now.families) == (then.trend_id, then.name, then.families + added)
    assert trend(after, "lidar").documents_recent == trend(before, "lidar").documents_recent + 4
    assert after.subtopics["documents_recent"].sum() > before.subtopics["documents_recent"].sum()


def test_a_new_subject_is_not_credited_to_the_nearest_trend(ranked, home, load):
    root, before = ranked
    load(home, more("insulin pump", 12))
    after = techtrend.trends(all=True, home=root)
    assert trend(after, "insulin").families == 12
    assert trend(after, "surgical").families == trend(before, "surgical").families


def test_small_refreshes_add_up_to_a_new_clustering(ranked, home, load):
    counts = []
    for night in range(2):
        load(home, more("wind turbine", 10, night))
        techtrend.trends(all=True, home=ranked[0])
        counts.append(changed_since_clustered(ranked[0]))
    assert counts[0] >= 10 and counts[1] == 0


def test_abstracts_that_arrive_for_known_titles_are_clustered_again(home, load):
    root = load(home, portfolio().assign(abstract=None))
    techtrend.trends(all=True, home=root)
    load(home, portfolio())
    techtrend.trends(all=True, home=root)
    assert changed_since_clustered(root) == 0


def test_an_edit_is_applied_at_once(ranked, home):
    home.root.joinpath("edits.toml").write_text('stop_phrases = ["lidar sensor"]')
    assert "Lidar sensor" not in set(techtrend.trends(all=True, home=ranked[0]).trends["name"])
