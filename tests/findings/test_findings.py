"""The findings of whole runs, on synthetic and on real patents."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.trends.space import unit
from techtrend.analysis.trends.subtopics import near_twins
from techtrend.pretrained.embedding import embed_quantised
from tests.trends.conftest import home, load, new_home  # noqa: F401
from tests.trends.portfolios import filings, portfolio, spread


def findings_of(root):
    return techtrend.trends(all=True, home=root).findings.set_index("name")


def test_a_finding_states_its_counts_and_lists_exactly_those_documents(home, load):  # noqa: F811
    result = techtrend.trends(all=True, home=load(home, portfolio()))
    lidar, plasma = (result.findings.set_index("name").loc[name] for name in ("Lidar sensor", "Plasma display"))
    assert lidar.sentence == "Lidar sensor went from 7 families to 54, and from 2.8% to 22% of the portfolio."
    assert (lidar["rank"], lidar.direction, lidar.confidence, plasma.direction) == (1, "gained", "clear", "lost")
    assert len(result.findings) == 2
    listed = result.finding_documents.query("finding_id == @lidar.finding_id")["period"].value_counts()
    assert listed.to_dict() == {"recent": 54, "before": 7}
    assert result.finding_series.query("finding_id == @lidar.finding_id")["documents"].tolist() == [1, 2, 4, 8, 16, 30]
    assert result.trends.set_index("name").sentence["Lidar sensor"] == lidar.sentence


def test_a_trend_that_died_out_before_both_periods_is_fading(home, load):  # noqa: F811
    plan = {"plasma display": [30] * 4 + [1, 0, 0, 0, 0, 0], "wind turbine": [110] * 10}
    root = load(home, pd.concat(filings(name, spread(counts)) for name, counts in plan.items()))
    assert techtrend.trends(all=True, home=root).trends.set_index("name").status["Plasma display"] == "fading"


def test_too_few_documents_are_not_judged(home, load):  # noqa: F811
    plan = {"lidar sensor": [0, 0, 0, 3, 4, 8], "wind turbine": [4] * 6}
    root = load(home, pd.concat(filings(name, spread(counts)) for name, counts in plan.items()))
    result = techtrend.trends(all=True, home=root)
    assert result.findings.empty and set(result.trends.status) == {"too little evidence"}
    assert any("Export about 600 families" in notice.message for notice in result.notices)


def test_abstracts_that_start_make_nothing_gain(home, load):  # noqa: F811
    flat = pd.concat(filings(name, spread([40] * 6)) for name in ("wind turbine", "surgical robot", "insulin pump"))
    flat["abstract"] = flat["abstract"].where(flat["publication_date"] > date(2020, 12, 31))
    result = techtrend.trends(all=True, home=load(home, flat))
    assert result.trend_windows.titles_only[0] and "clear" not in set(result.findings.confidence)


def test_edits_reach_the_findings_and_a_second_run_has_nothing_new(home, load):  # noqa: F811
    root = load(home, portfolio())
    assert findings_of(root).novelty.isna().all()
    home.edits_file.write_text('mute = ["Plasma display"]\n[rename]\n"Lidar sensor" = "Laser ranging"\n')
    edited = findings_of(root)
    assert list(edited.index) == ["Laser ranging"] and edited.novelty.isna().all()


@pytest.fixture(scope="module")
def nvidia(real_data, new_home):  # noqa: F811
    root = new_home().root
    patents = pd.read_parquet(real_data / "patents/nvidia.parquet")
    patents[pd.to_datetime(patents["publication_date"]) >= "2015"].to_parquet(root / "nvidia.parquet")
    techtrend.ingest("patents", root / "nvidia.parquet", home=root)
    return lambda as_of: techtrend.trends(all=True, home=root, as_of=as_of)


def test_nvidia_moved_from_graphics_to_neural_networks_cooling_and_autonomy(nvidia):
    result = nvidia("2024-12-31")
    gains, losses = (result.findings.query(f"direction == '{way}'")["name"].str.lower() for way in ("gained", "lost"))
    for words in ("neural network", "datacenter cooling", "autonomous"):
        assert gains.head(5).str.contains(words).any(), words
    assert losses.str.contains("graphics|rendering|pixel|tile").any()
    parts = result.subtopics.groupby("trend_id")[["documents_before", "documents_recent"]].sum()
    assert len(parts) > 3 and (parts == result.trends.set_index("trend_id").loc[parts.index, parts.columns]).all(
        axis=None
    )


def test_neural_networks_led_nvidia_at_the_end_of_2021(nvidia):
    assert "neural network" in nvidia("2021-12-31").findings["name"][0].lower()


def test_clusters_are_near_twins_only_if_both_their_names_and_their_documents_are_alike():
    random = np.random.default_rng(0)
    subjects = np.array([[1, 0.2, 0, 0], [1, -0.2, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, -1, -1]])
    labels = np.repeat(range(5), 30)
    vectors = unit((subjects[labels] + 0.05 * random.normal(size=(150, 4))).astype(np.float32))
    names = ["Deep learning", "Neural network", "Wind turbine", "Wind power", "Insulin pump"]
    assert near_twins(names, vectors, labels, embed_quantised) == [(0, 1)]
