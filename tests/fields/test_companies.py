import pytest

import techtrend
from techtrend.core.errors import InputError
from techtrend.core.settings import load_settings

MINE = (
    "# Why we watch these.\nseed = 4  # keep\n\n[[watchlist]]\nname = 'Acme'  # a rival\n\n[news]\n# method = 'macd'\n"
)


@pytest.fixture
def own_settings(home):
    home.create()
    home.settings_file.write_text(MINE)


def test_adding_keeps_every_line_of_the_file_and_is_idempotent(home, own_settings):
    for _ in range(2):
        techtrend.add_company("nvda", aliases=["Jetson Thor"], home=home.root)
        techtrend.add_company("acme", ticker="ACME", ours=True, home=home.root)
    assert set(MINE.splitlines()) <= set(home.settings_file.read_text().splitlines())
    acme, nvidia = load_settings(home).watchlist
    assert (acme.name, acme.ticker, acme.ours) == ("Acme", "ACME", True)
    assert nvidia.name == "Nvidia" and {"Jetson Thor", "CUDA"} <= set(nvidia.aliases)
    assert techtrend.companies(home=home.root).query("always")["name"].tolist() == ["Acme", "Nvidia"]


def test_a_dry_run_changes_nothing(home, own_settings):
    assert techtrend.add_company("Nvidia", dry_run=True, home=home.root).company.ticker == "NVDA"
    assert home.settings_file.read_text() == MINE


def test_an_unknown_filer_is_reviewed_until_it_is_added(home, world, cli):
    home.settings_file.unlink()
    firm = world.firms[0]
    assert firm.name in techtrend.review_companies(home=home.root).applicants["company"].tolist()
    printed = cli("companies", "add", firm.name, "--alias", firm.short_name).stdout
    assert (
        f"{firm.name.upper()} CO LTD" in printed and "headlines, of which" in printed and "no price signal" in printed
    )
    assert firm.name not in techtrend.review_companies(home=home.root).applicants["company"].tolist()


def test_our_company_sees_where_it_does_not_file(home, world, tmp_path):
    rows = [f"XA{n}00000A1,Wind turbine rotor blade {n},2026-03-01,Breeze Ltd" for n in range(1, 7)]
    (tmp_path / "ours.csv").write_text("\n".join(["patent_id,title,publication_date,applicants", *rows]))
    techtrend.ingest("patents", tmp_path / "ours.csv", home=home.root)
    techtrend.add_company("Breeze", ours=True, home=home.root)
    trends = techtrend.trends(home=home.root, all=True).trends
    gaps = [name for (name,) in techtrend.sql("SELECT name FROM filing_gaps", home=home.root).rows]
    assert gaps == [name for name in trends["name"] if "wind" not in name.lower()]


def test_a_table_of_companies_is_imported_as_people_save_it(home, own_settings, tmp_path):
    table = 'Our rivals;;;\r\nCompany;Symbol;Applicants;Ours\r\nZürich Zellen;;"ZZ AG|ZZ GmbH";yes\r\nIntel;INTC;;\r\n'
    (tmp_path / "rivals.csv").write_text(table, encoding="utf-8-sig")
    techtrend.import_companies(tmp_path / "rivals.csv", home=home.root)
    _, ours, intel = load_settings(home).watchlist
    assert (ours.name, ours.ticker, ours.applicants, ours.ours) == ("Zürich Zellen", None, ("ZZ AG", "ZZ GmbH"), True)
    assert (intel.name, intel.ticker, intel.ours) == ("Intel", "INTC", False)


def test_a_list_with_one_column_is_enough(home, own_settings, tmp_path):
    (tmp_path / "names.csv").write_text('name\nForm Energy\n"Foo, Inc."\n')
    added = techtrend.import_companies(tmp_path / "names.csv", home=home.root)
    assert [match.company.name for match in added] == ["Form Energy", "Foo, Inc."]


def test_a_bad_row_adds_nobody(home, own_settings, tmp_path):
    (tmp_path / "bad.csv").write_text("name,ours\nIntel,no\nAMD,perhaps\n")
    with pytest.raises(InputError, match="yes or no for AMD"):
        techtrend.import_companies(tmp_path / "bad.csv", home=home.root)
    assert home.settings_file.read_text() == MINE
