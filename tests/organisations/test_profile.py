import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import techtrend
from techtrend.analysis.organisations.names import tidy
from techtrend.analysis.profiles.comparison import technology_shares
from techtrend.core.errors import InputError
from tests.trends.portfolios import END, filings, portfolio, spread

RIVAL = "Zeta <3 | Works Ltd"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """Acme's six years in one file; in others, a rival's last four, and a firm's that end before those begin."""
    home, files = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("files")
    rival = [filings(name, spread([15] * 4), RIVAL) for name in ("wind turbine", "insulin pump")]
    old = filings("flash memory", spread([3, 3], END.replace(year=2012)), "Oldfield Inc")
    for name, rows in {"acme": portfolio(), "rival": pd.concat(rival), "old": old}.items():
        rows.to_parquet(files / f"{name}.parquet", index=False)
    techtrend.ingest("patents", files, home=home)
    return home


def test_one_companys_moves_need_only_an_ingest_and_leave_no_run(loaded):
    runs = len(techtrend.sql("FROM runs", home=loaded).to_frame())
    found = techtrend.profile("ACME CORP", format="md", home=loaded)
    moves = found.moves[found.moves["confidence"] == "clear"].groupby("direction")["name"].first().str.lower()
    assert "lidar" in moves["gained"]
    assert "plasma" in moves["lost"]
    assert re.search(r"Acme is moving into lidar.*away from plasma", found.page)
    assert all(isinstance(frame, pd.DataFrame) for frame in found.tables.values())
    assert len(techtrend.sql("FROM runs", home=loaded).to_frame()) == runs
    assert not list(loaded.glob("reports/latest*"))


def test_rivals_are_compared_over_the_years_that_both_cover(loaded):
    found = techtrend.profile("Acme", RIVAL, home=loaded)
    assert found.companies["first_date"].dt.year.min() == 2020
    insulin = found.technologies[found.technologies["name"].str.contains("nsulin")]
    assert insulin.groupby("company")["position"].first().tolist() == ["gap", "lead"]
    page = found.page.read_text()
    assert "the files cover only Jan 2020 to Dec 2023" in page
    assert "Zeta &lt;3" in page
    assert "Zeta <3" not in page


def test_a_replay_sees_nothing_later(loaded):
    found = techtrend.profile("Acme", format="md", as_of="2020-12-31", home=loaded)
    assert found.years["year"].max() == 2020


def test_a_small_portfolio_lists_its_patents(loaded):
    page = techtrend.profile("Oldfield", format="md", home=loaded).page
    assert "has 6 families here, too few to group" in page
    assert "for a flash memory (Dec 2012)" in page


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Acne"], r"Did you mean Acme\?"),
        (["Boeing"], "None of the loaded patents is Boeing's"),
        (["Acme", "Oldfield"], "no half-year .* Oldfield from .* to Dec 2012"),
        ([" "], "Name a company"),
        (list("abcdefghi"), "at most 8 companies"),
    ],
)
def test_refusals_say_what_to_do(loaded, names, message):
    with pytest.raises(InputError, match=message):
        techtrend.profile(names, home=loaded)


def test_our_own_profile_shows_where_rivals_are(loaded, home):
    shutil.copytree(loaded, home.root, dirs_exist_ok=True)
    techtrend.add_company("Acme", ours=True, home=home.root)
    found = techtrend.profile(ours=True, format="md", home=home.root)
    assert found.filing_gaps["name"].str.contains("nsulin").any()
    assert "## Where rivals are and we are not" in found.page


def test_a_profile_prints_on_one_page(loaded):
    path = techtrend.profile("Acme", home=loaded).page
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(path.as_uri())
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1


@pytest.mark.parametrize(
    ("title", "positions"), [("Cell casing", {"lead", "gap"}), ("Metal-air battery casing", set())]
)
def test_a_company_has_no_gap_in_what_its_own_titles_name(title, positions):
    members = pd.DataFrame({"subject_id": ["A", "B"], "trend_id": ["t1", "t2"], "title": ["Metal air battery", title]})
    members = members.loc[[0, 1] * 30].assign(period="recent", document_id=range(60)).reset_index(drop=True)
    trends = pd.DataFrame({"trend_id": ["t1", "t2"], "name": ["Metal air battery", "Casing"]})
    rows = technology_shares(members, trends.assign(mixed=False, key_phrases=None), ["A", "B"])
    assert set(rows.query("trend_id == 't1'")["position"].dropna()) == positions


def test_a_shown_name_closes_its_bracket():
    assert tidy("UFA ENGINE WORKS (OAO UMPO )").endswith("Umpo)")
