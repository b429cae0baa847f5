"""Which rows are one patent, one family or one post. All data here is made up."""

from datetime import date

import numpy as np
import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.tables.inputs import PATENTS
from techtrend.storage.loads import store_batch


def add(store, origin="made-up", **columns):
    rows = pd.DataFrame(columns)
    rows = rows.assign(**{"title": "Rotor blade", "publication_date": date(2020, 1, 1)} | columns)
    store_batch(store.warehouse, Batch(PATENTS, rows, origin, "table"))


def test_rows_that_repeat_a_patent_add_up(store):
    store.load("patents", "row-per-class.csv")
    [row] = store.view("patents").itertuples()
    assert (list(row.applicants), sorted(row.cpc)) == (["Acme Cells", "Borealis Labs"], ["H01M10/054", "Y02E60/10"])


def test_a_family_is_linked_through_its_members(store):
    store.load("patents", "linked-family.csv")
    [family] = store.view("families").itertuples()
    assert (family.publication_date.year, family.first_country, list(family.countries)) == (
        2018,
        "WO",
        ["EP", "US", "WO"],
    )


def test_a_chain_of_any_length_and_order_is_one_family(store):
    numbers = np.random.default_rng(0).permutation(60) + 1_000_000
    add(
        store,
        patent_id=[f"EP{number}{kind}" for number in numbers for kind in ("A1", "B1")],
        priority_numbers=[[f"P{(place + 1) // 2}"] for place in range(120)],
    )
    assert store.column("families", "family_id") == ["EP1000000A1"]


def test_two_sources_names_for_one_family_are_joined(store):
    add(store, "one", patent_id=["EP1000001A1", "US1000002A1"], family_id=["L1", "L1"])
    add(store, "two", patent_id=["EP1000001A1", "JP1000003A"], family_id=["77", "77"])
    assert [len(members) for members in store.column("families", "patent_ids")] == [3]


def test_what_an_export_says_of_today_is_not_known_in_a_replay(store):
    today = {"owners": [["Nvidia Corp"]], "cited_by": [7], "family_size": [3], "legal_status": ["active"]}
    add(store, patent_id=["US9000001B2"], family_countries=[["JP", "US"]], priority_country=["JP"], **today)
    [now], [then] = (store.view("families", day).itertuples() for day in (date.max, date(2021, 1, 1)))
    assert (list(now.owners), now.cited_by, now.family_size, now.legal_status) == (["Nvidia Corp"], 7, 3, "active")
    assert (list(now.countries), list(then.countries), then.first_country) == (["JP", "US"], ["US"], "JP")
    assert list(then.owners) == [] and pd.isna([then.cited_by, then.family_size, then.legal_status]).all()


def test_a_company_that_applied_for_a_later_member_stands_in_for_inventors(store):
    add(
        store,
        patent_id=["US1000001A1", "EP1000002A1"],
        publication_date=[date(2010, 1, 1), date(2011, 1, 1)],
        family_id=["7", "7"],
        applicants=[["DOE JANE"], ["Acme"]],
        inventor_applicants=[["DOE JANE"], []],
    )
    assert [list(store.column("families", "applicants", date(year, 6, 1))[0]) for year in (2010, 2011)] == [
        ["DOE JANE"],
        ["Acme"],
    ]


def test_a_posts_site_counts_and_a_copy_without_one_is_still_a_copy(store):
    store.load("posts", "two-sites.csv")
    assert sorted(store.column("posts", "site")) == ["ai", "robotics"]
    store.load("posts", "post_id,created_at,title,tags\n1,2024-01-01,Why does it repeat itself?,llm\n", "bare.csv")
    assert len(store.view("posts")) == 2
