import pandas as pd
import pytest

from techtrend.analysis.fields.filers import notable_filers
from techtrend.analysis.organisations.countries import countries, home_country
from techtrend.analysis.organisations.leaders import concentration, leaders

KINDS = {"Steady": "company", "Gone": "company", "New": "university", "Copier": "company"}


@pytest.fixture
def members():
    filings = [
        *[(["Steady"], "before", "US")] * 6,
        *[(["Gone"], "before", "US")] * 4,
        *[(["Steady"], "recent", "US")] * 2,
        *[(["New"], "recent", "CN")] * 4,
        *[(["Copier"], "recent", "CN")] * 3,
        ([], "recent", "CN"),
    ]
    rows = pd.DataFrame(filings, columns=["companies", "period", "first_country"])
    return rows.assign(
        subject_id="t1",
        title=["One title" if own == ["Copier"] else f"Title {n}" for n, own in enumerate(rows["companies"])],
        publication_date=pd.to_datetime(rows["period"].map({"before": "2020-01-01", "recent": "2023-01-01"})),
        filers=[own or ["DOE JANE"] for own in rows["companies"]],
        priority_country=rows["first_country"].where(rows["first_country"] == "US"),
        countries=[[own, "EP"] if own == "US" else [own] for own in rows["first_country"]],
    )


def test_leaders_newcomers_and_those_who_left(members):
    rows = leaders(members, KINDS).set_index("organisation")
    assert rows["rank"].to_dict() == {"New": 1, "Copier": 2, "Steady": 3, "Gone": 4}
    assert rows["movement"].dropna().to_dict() == {"New": "newcomer", "Gone": "left"}
    assert rows.loc["Steady", ["share_before", "share_recent"]].tolist() == pytest.approx([0.6, 0.2])


def test_concentration_and_kinds(members):
    recent = concentration(members, KINDS).set_index("period").loc["recent"]
    assert recent[["organisations", "by_companies", "by_universities", "by_people"]].tolist() == [3, 5, 4, 1]
    assert recent["top_five_share"] == pytest.approx(0.9)
    assert recent["effective_organisations"] == pytest.approx(81 / (4 + 16 + 9))


def test_countries_of_first_filing_and_of_protection(members):
    rows = countries(members).set_index(["role", "country_name"])
    columns = ["documents_before", "documents_recent", "share_recent", "by_priority"]
    assert rows.loc[("first filed", "China"), columns].tolist() == pytest.approx([0, 8, 0.8, 0])
    assert rows.loc[("first filed", "United States"), columns].tolist() == pytest.approx([10, 2, 0.2, 12])
    assert rows.loc[("protected", "European Patent Office"), "documents"] == 12


def test_a_home_country_needs_evidence():
    assert home_country(["SUZHOU KELVARA TECH CO LTD"], []) == "CN"
    assert home_country(["Kelvara Inc"], ["TW", "TW", "WO", "US"]) == "TW"
    assert home_country(["Kelvara Inc"], []) is None


def test_copies_of_two_titles_make_no_fast_rising_filer():
    def reason(titles):
        steady = [("Steady", f"Title {n}", f"{2018 + n % 6}-12-01") for n in range(120)]
        rows = [*steady, *(("Late", title, "2023-06-01") for title in titles)]
        rows = pd.DataFrame(rows, columns=["companies", "title", "publication_date"])
        rows = rows.assign(companies=rows["companies"].map(lambda name: [name]), stratum=0)
        return notable_filers(rows.assign(publication_date=pd.to_datetime(rows["publication_date"])))["Late"]

    assert "fast-rising" in reason(list("abcdefgh"))
    assert "fast-rising" not in reason(list("abababab"))
