import subprocess
import sys
from datetime import date, timedelta

import pandas as pd
import pytest

import techtrend
from techtrend.core.errors import InputError, SettingsError
from tests.trends.portfolios import END, filings, portfolio, spread, trend


@pytest.fixture(scope="module")
def plain(new_home, load):
    root = load(new_home(), portfolio())
    return root, techtrend.trends(all=True, home=root, as_of=END)


def test_planted_trends_are_found_named_and_ranked(plain):
    _, result = plain
    assert list(result.trends["name"].iloc[[0, -1]]) == ["Lidar sensor", "Plasma display"]
    assert list(result.trends.status) == ["rising", "unclear", "steady", "fading"]  # Ten a year are too few for steady.
    lidar, wind = trend(result, "lidar"), trend(result, "wind")
    assert lidar.growth_low < lidar.growth < lidar.growth_high
    assert lidar.growth > 0 and lidar.p_new_high > 2 * wind.p_new_high
    assert (wind.families, wind.companies, wind.top_cpc) == (240, ["Acme"], ["H02B1"])
    assert wind.share == pytest.approx(120 / 246, abs=0.01)
    assert lidar.first_seen > wind.first_seen
    assert result.trend_patents.family_id.is_unique
    [acme] = result.company_trends.query("trend_id == @lidar.trend_id").itertuples()
    assert acme.share_change == pytest.approx((54 - 7) / 246, abs=0.01)


def test_later_rows_and_cpc_codes_change_nothing(plain, home, load):
    later = filings("insulin pump", spread([40], END + timedelta(days=370)))
    root = load(home, pd.concat([portfolio(), later]).assign(cpc=None))
    result = techtrend.trends(all=True, home=root, as_of=END)
    pd.testing.assert_frame_equal(result.trends.drop(columns="top_cpc"), plain[1].trends.drop(columns="top_cpc"))
    pd.testing.assert_frame_equal(result.patent_phrases, plain[1].patent_phrases)


def test_a_run_with_nothing_new_loads_no_model(plain):
    script = (
        f"import sys, techtrend; techtrend.trends(all=True, home={str(plain[0])!r}, as_of='{END}');"
        "assert not {'spacy', 'torch', 'onnxruntime'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_windows_end_with_the_data_and_an_unfinished_year_is_marked(plain, home, load):
    root = load(home, portfolio(end=date(2023, 6, 30)).assign(patent_id=lambda rows: rows.patent_id.str[:-2] + "B2"))
    result = techtrend.trends(all=True, home=root)
    assert list(result.trends.growth) == pytest.approx(list(plain[1].trends.growth), abs=0.02)
    complete = result.trend_series.groupby("period_start").complete.all()
    assert list(complete) == [False, True, True, True, True, True, False]
    messages = " ".join(notice.message for notice in result.notices)
    assert "end on 2023-06-30" in messages
    assert "all granted ones" in messages


@pytest.mark.parametrize("count", [0, 1, 19, 20])
def test_few_families_are_too_little_evidence(home, load, count):
    if count:
        load(home, filings("wind turbine", spread([count])))
    result = techtrend.trends(all=True, home=home.root)
    assert set(result.trends.status) <= {"too little evidence"}
    assert result.notices[0].message.startswith("Too little evidence")


def test_one_trend_is_an_answer_even_with_titles_alone_and_no_applicants(home, load):
    bare = filings("wind turbine", spread([30] * 4)).assign(title="Wind turbine")
    result = techtrend.trends(all=True, home=load(home, bare.drop(columns=["abstract", "applicants", "cpc"])))
    [only] = result.trends.itertuples()
    assert (only.name, only.share, only.status, only.filers) == ("Wind turbine", 1, "steady", 0)
    assert "only a title" in only.caveat


def test_an_empty_home_and_one_whose_patents_are_gone_give_no_trends(home, load):
    assert techtrend.trends(home=home.root).trends.empty
    assert techtrend.backtest_trends(home=home.root).scores.empty
    with pytest.raises(InputError, match="after --until 2010"):
        techtrend.backtest_trends(since=2020, until=2010, home=home.root)
    techtrend.trends(all=True, home=load(home, portfolio()))
    techtrend.undo(1, home=home.root)
    assert list(techtrend.trends(all=True, home=home.root).trend_changes.change) == ["gone"] * 4
    assert techtrend.sql("FROM latest.trends", home=home.root).rows == []


def test_every_family_is_accounted_for_and_scopes_are_kept_apart(home, load):
    unusable = filings("wind turbine", spread([3]), batch="bare").assign(title="Method and device", abstract=None)
    designs = filings("wind turbine", spread([2]), batch="design").assign(patent_id=["USD900001S", "USD900002S"])
    rival = filings("flash memory", spread([8] * 3), "RIVAL TECH LTD")
    root = load(home, pd.concat([portfolio("ACME INTERNATIONAL INC"), unusable, designs, rival]))
    home.settings_file.write_text('[[watchlist]]\nname = "Acme"\n[[watchlist]]\nname = "Startup"\n')
    result = techtrend.trends(home=root)
    assert result.family_accounting.set_index("outcome").families.to_dict() == {
        "in trends": 492,
        "filed by other companies": 24,
        "no usable English text": 3,
        "design rights": 2,
    }
    assert result.company_patents.set_index("company").families.to_dict() == {"Acme": 495, "Startup": 0}
    assert techtrend.trends("rival", home=root).trends.families.sum() == 24
    assert techtrend.sql("SELECT DISTINCT scope FROM trends ORDER BY 1", home=root).rows == [("default",), ("rival",)]
    with pytest.raises(InputError, match="either"):
        techtrend.trends("rival", all=True, home=root)


def test_ids_last_a_new_technology_is_new_and_a_replay_changes_nothing(home, load):
    root = load(home, portfolio())
    first = techtrend.trends(all=True, home=root)
    techtrend.trends(all=True, home=root, as_of="2020-12-31")
    load(home, filings("insulin pump", spread([25])))
    second = techtrend.trends(all=True, home=root)
    before, after = (result.trend_patents.set_index("family_id").trend_id for result in (first, second))
    assert after[before.index].equals(before)
    [change] = second.trend_changes.itertuples()
    assert (change.change, change.trend_id, change.cause) == ("new", trend(second, "insulin").trend_id, "data")


def test_edits_survive_reruns_and_can_be_taken_back(home, load):
    root = load(home, portfolio())
    first = techtrend.trends(all=True, home=root)
    lidar, wind, robot = (trend(first, word).trend_id for word in ("lidar", "wind", "surgical"))
    home.edits_file.write_text(
        f'stop_phrases = ["nacelles"]\nmute = ["Plasma display", "t000000"]\nmerge = [["{wind}", "{robot}"]]\n'
        f'[rename]\n{lidar} = "Laser ranging"\n'
    )
    results = [techtrend.trends(all=True, home=root) for _ in range(2)]
    for result in results:
        ranked = result.trends.dropna(subset="rank")
        assert list(zip(ranked.trend_id, ranked.name, ranked.families, strict=True)) == [
            (lidar, "Laser ranging", 61),
            (wind, "Wind turbine", 300),
        ]
        assert trend(result, "plasma").status == "muted"
        assert not result.patent_phrases.phrase.str.contains("nacelle").any()
        assert "'t000000'" in result.notices[0].message
    assert results[0].trend_changes[["change", "cause"]].to_numpy().tolist() == [["merged", "settings"]]
    assert results[1].trend_changes.empty
    home.edits_file.unlink()
    pd.testing.assert_frame_equal(techtrend.trends(all=True, home=root).trends, first.trends)
    home.edits_file.write_text('mutes = ["x"]')
    with pytest.raises(SettingsError, match="Unknown key 'mutes'"):
        techtrend.trends(all=True, home=root)


def test_news_is_read_beside_patents(home, load):
    def headlines(text, per_year):
        days = spread(per_year)
        return pd.DataFrame({"published_at": days, "title": [f"{text}, part {n}" for n in range(len(days))]})

    stories = [
        headlines("Cheaper lidar sensors for cars", [10, 40]),
        headlines("Wind turbines grow taller", [10, 40]),
        headlines("The last plasma display factory", [40, 3]),
        headlines("Council debates parking", [400, 400]),
    ]
    load(home, pd.concat(stories), kind="news")
    result = techtrend.trends(all=True, home=load(home, portfolio()), as_of=END)
    readings = [trend(result, word).reading for word in ("lidar", "wind", "plasma", "surgical")]
    assert readings == ["both rising", "talk only", "both fading", "no clear signal"]
    assert trend(result, "lidar").headlines == pytest.approx(40, abs=1)


def test_the_published_recipe_sweeps_k_ranks_by_size_and_keeps_two_years(home, load):
    # The preset's own parts, on the small encoder.
    home.settings_file.write_text(
        '[patents]\nphrase_rule = "published"\nphrases = 3\ndiversity = 0.3\nclustering = "phrases"\n'
        'rank_by = "size"\npriority_years = 2\n'
    )
    result = techtrend.trends(all=True, home=load(home, portfolio()), as_of=END)
    assert result.trends.families.is_monotonic_decreasing
    assert result.trend_patents.publication_date.min() > pd.Timestamp("2021-12-31")
    assert result.patent_phrases["rank"].max() == 3
    [best] = result.cluster_sweep.query("chosen").silhouette
    assert best == result.cluster_sweep.silhouette.max()
    assert result.top_cpc.cpc[0] == "H02B1/00"
    assert techtrend.sql("SELECT count(DISTINCT x) > 4 FROM phrase_map", home=home.root).rows == [(True,)]


def test_the_command_prints_the_ranking(home, load, cli):
    load(home, portfolio())
    lines = cli("trends", "--company", "Acme").stdout.splitlines()
    assert any(line.split()[:3] == ["1", "Lidar", "sensor"] and "rising" in line for line in lines)
