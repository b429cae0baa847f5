"""Which files were loaded must not decide what rises."""

from datetime import date
from itertools import pairwise

import pandas as pd
import pytest

import techtrend
from tests.trends.portfolios import END, filings, portfolio, spread, trend


def rising(result):
    return set(result.trends.name[result.trends.status == "rising"])


def flat_rival(end=END, years=6):
    plan = {"flash memory": 60, "surgical robot": 30}
    return pd.concat(filings(name, spread([count] * years, end), "Rival Ltd") for name, count in plan.items())


def topic_search(others=10):
    """Many filers, and ever more insulin pumps among its accidental matches."""
    plan = {"insulin pump": [0, 0, 2, 6, 30, 90], "flash memory": [others] * 6}
    found = pd.concat(filings(name, spread(counts), batch="search") for name, counts in plan.items())
    return found.assign(applicants=[[f"Filer {number}"] for number in range(len(found))])


@pytest.fixture(scope="module")
def wind_alone(new_home, load):
    return trend(techtrend.trends(all=True, home=load(new_home(), portfolio())), "wind")


def test_an_update_that_holds_a_few_known_families_continues_its_source(home, load):
    whole = portfolio().sort_values("publication_date")
    old, new = whole[:-40], whole[-40:]
    grants = old[-200::50].assign(patent_id=lambda rows: rows.patent_id.str[:-2] + "B2", publication_date=END)
    result = techtrend.trends(all=True, home=load(home, old, pd.concat([new, grants])))
    assert result.trend_patents.query("publication_date >= '2023-01-01'")["period"].eq("recent").all()


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(lambda: [portfolio(), flat_rival(years=2)], id="an export that starts late"),
        pytest.param(lambda: [portfolio(), flat_rival(date(2022, 3, 31), 4)], id="an export that is cut off"),
        pytest.param(lambda: [pd.concat([portfolio(), flat_rival(date(2022, 3, 31), 4)])], id="both in one file"),
        pytest.param(lambda: [portfolio(), topic_search()], id="a topic search"),
    ],
)
def test_another_export_makes_nothing_rise(home, load, files, wind_alone):
    result = techtrend.trends(all=True, home=load(home, *files()))
    assert rising(result) == {"Lidar sensor"}
    assert result.trends.name[0] == "Lidar sensor"
    assert trend(result, "wind").growth == pytest.approx(wind_alone.growth, abs=0.05)


def test_a_trend_that_rests_on_one_load_says_so(home, load):
    result = techtrend.trends(all=True, home=load(home, portfolio(), topic_search()))
    assert "rests on one load" in trend(result, "insulin").caveat
    assert any("come from searches by subject" in notice.message for notice in result.notices)


def test_an_export_that_ends_before_the_ranked_years_is_pointed_out(home, load):
    result = techtrend.trends(all=True, home=load(home, portfolio(), flat_rival(date(2019, 12, 31), 3)))
    [notice] = [notice.message for notice in result.notices if "exports that end before" in notice.message]
    assert notice.startswith("270 of the 762") and "--as-of 2019-12-31" in notice
    [row] = [row for row in techtrend.brief(home=home.root).read_text().split("<tr") if "Flash memory</a></th>" in row]
    assert "Too little evidence" in row and "+" not in row


def test_a_search_loaded_alone_is_measured(home, load):
    [first, *_] = techtrend.trends(all=True, home=load(home, topic_search(others=80))).trends.itertuples()
    assert (first.status, first.top_cpc) == ("rising", ["H05B1"])


@pytest.mark.parametrize("overlap", [0, 400])
def test_one_export_in_pieces_is_one_export(new_home, load, overlap):
    whole = portfolio()
    days = pd.to_datetime(whole.publication_date)
    cuts = pd.to_datetime(["2017-01-01", "2021-01-01", "2022-07-01", "2023-07-01", "2023-12-15", "2024-01-01"])
    pieces = [whole[(days >= start - pd.Timedelta(days=overlap)) & (days < stop)] for start, stop in pairwise(cuts)]
    together, apart = (techtrend.trends(all=True, home=load(new_home(), *files)) for files in ([whole], pieces))
    assert list(apart.trends.growth) == pytest.approx(list(together.trends.growth))


def test_real_exports_raise_neither_diffusion_models_nor_ray_tracing(home, real_data):
    """Pooled naively, the first grows by a search export, and the second because the Lens files end a year early."""
    patents = real_data / "patents"
    files = [patents / "nvidia.parquet", patents / "lens/TW-digket-3-2018-2022.csv"]
    techtrend.ingest("patents", *files, *patents.glob("google/*-102423.csv"), home=home.root)
    result = techtrend.trends(all=True, since="2020-01-01", as_of="2024-03-08", home=home.root)
    names = result.trends.name.str.lower()
    diffusion, rays = (result.trends[names.str.contains(words)] for words in ("diffusion", "ray tracing"))
    assert len(diffusion) >= 1
    assert len(rays) >= 1
    assert "rising" not in {*diffusion.status, *rays.status}
    assert diffusion.caveat.str.contains("rests on one load").all()
    assert diffusion[["p_new_high", "growth"]].isna().all(axis=None)
    assert rays.growth.max() < 0.2
