from datetime import date

import pandas as pd
import pytest

from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.core.batch import Batch
from techtrend.core.companies import Company
from techtrend.core.tables.inputs import PATENTS
from techtrend.storage.inputs import read_input
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse

ENGLISH = "A rotor blade with a heated edge that sheds the ice which forms on it."
GERMAN = "Ein Rotorblatt mit einer beheizten Kante, von der das Eis abfällt."


def document(number, published="2020-01-01", **columns):
    return {"patent_id": number, "title": "Rotor blade", "publication_date": date.fromisoformat(published), **columns}


@pytest.fixture
def view(home):
    def read(documents, as_of=date.max, name="families"):
        warehouse = Warehouse(home)
        store_batch(warehouse, Batch(PATENTS, pd.DataFrame(documents), "made-up.csv", "table", query="blades"))
        return read_input(warehouse, name, as_of)

    return read


def test_members_join_by_family_id_then_priorities_then_applicant_and_abstract(view):
    families = view(
        [
            document("XA1000001A1", family_id="7"),
            document("XB1000002A1", family_id="7", priority_numbers=["P1"]),
            document("XC1000003A1", priority_numbers=["P1"]),
            document("XA2000001A1", priority_numbers=["P2", "P3"], abstract=ENGLISH, applicants=["ACME CORP"]),
            document("XB2000002A1", priority_numbers=["P3", "P2"]),
            document("XC2000003B2", abstract=ENGLISH.upper(), applicants=["Acme Corporation"]),
            document("XA3000001A1", abstract=ENGLISH, applicants=["Rival Ltd"]),
            document("XA3000001B1", "2022-01-01"),
            document("XA4000001A1", family_id="8", priority_numbers=["P1"]),
        ]
    )
    assert families.set_index("family_id").patent_ids.map(len).to_dict() == {
        "7": 3,
        "8": 1,
        "XA2000001A1": 3,
        "XA3000001A1": 2,
    }


def test_missing_abstracts_join_nobody(view):
    placeholder = "No abstract is available for this document."
    documents = [document(f"XA100000{n}A1", abstract=text, applicants=["Acme"]) for n, text in enumerate([None] * 2)]
    documents += [document(f"XA200000{n}A1", abstract=placeholder, applicants=["Acme"]) for n in range(2)]
    assert len(view(documents)) == 4


def test_a_family_has_the_best_english_text_that_was_public(view):
    documents = [
        document("DE1000001A1", "2019-05-01", family_id="7", title="Rotorblatt für eine Anlage", abstract=GERMAN),
        document("CN1000002A", "2019-09-01", family_id="7", title="转子叶片", abstract="一种转子叶片。" * 9),
        document("US1000003A1", "2020-03-01", family_id="7", abstract=ENGLISH),
    ]
    assert view(documents, date(2019, 4, 30)).empty
    [early] = view(documents, date(2019, 12, 31)).itertuples()
    assert pd.isna(early.abstract)
    assert not early.english_title
    [late] = view(documents).itertuples()
    assert (late.title, late.abstract, late.family_id) == ("Rotor blade", ENGLISH, early.family_id)
    assert late.publication_date == pd.Timestamp("2019-05-01")


def test_coverage_gives_each_loads_companies_query_and_dates(view):
    documents = [
        document(f"XA100000{n}B1", f"202{n}-01-01", applicants=[name], document_type="grant")
        for n, name in enumerate(["Rival", "Acme", "Acme"])
    ]
    [load] = view(documents, name="coverage").itertuples()
    assert (list(load.companies), load.query, load.grants_only) == (["Acme", "Rival"], "blades", True)
    assert (load.first_date.year, load.last_date.year) == (2020, 2022)


@pytest.mark.parametrize(
    ("applicant", "company"),
    [
        ("NVIDIA CORP", "Nvidia"),
        ("Nvidia Technology UK Limited", "Nvidia"),
        ("MELLANOX TECH LTD", "Nvidia"),
        ("TAIWAN SEMICONDUCTOR MFG CO LTD", "TSMC"),
        ("美商輝達公司", "Nvidia"),
        ("엔비디아 코포레이션", "Nvidia"),
        ("Apple Inc.", "Apple"),
        ("Apple Rush Co., Ltd.", "Apple Rush"),
        ("PINEAPPLE INC", "Pineapple"),
        ("ABC INST OF SCI & TECH", "ABC Inst of Sci & Tech"),
    ],
)
def test_spellings_and_subsidiaries_roll_up_and_strangers_do_not(applicant, company):
    known = [
        Company("Nvidia", applicants=("Mellanox Technologies", "輝達", "엔비디아")),
        Company("TSMC", applicants=("Taiwan Semiconductor Manufacturing",)),
        Company("Apple"),
    ]
    assert ApplicantRollup(known).company(applicant) == company


def test_unknown_spellings_merge_and_an_owner_stands_in_for_inventors():
    families = pd.DataFrame(
        {
            "filers": [["Zeta Industries Inc"], ["ZETA IND CORP"], ["Zeta Industries Inc"], ["DOE JANE"]],
            "owners": [[], [], ["Apple Inc"], ["Apple Inc", "Some Bank"]],
        }
    )
    rollup = ApplicantRollup([Company("Apple")])
    assert [own[0] for own in rollup.resolve(families).organisations] == ["Zeta Industries"] * 2 + ["Apple"] * 2
    assert rollup.resolve(families, by_owner=True).organisations[3] == ["Apple", "Some Bank"]
