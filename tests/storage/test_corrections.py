"""A correction replaces what it corrects, and nothing else. All data here is made up."""

from datetime import date

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import techtrend
from techtrend.core.home import Home
from techtrend.tasks.ingest.inbox import load_inbox
from techtrend.tasks.runtime.context import open_run

STORIES = ["2024-01-02,Acme opens plant", "2024-01-05,Borealis ships", "2024-01-09,Cobalt falls"]
TITLES = ["Acme opens plant", "Borealis ships", "Cobalt falls"]


def news(*rows, columns="date,title"):
    return "\n".join([columns, *rows]) + "\n"


def patents(*rows):
    return news(*rows, columns="patent_id,title,publication_date,abstract")


def counts(load):
    return load.rows_new, load.rows_changed, load.rows_already_there, load.rows_withdrawn


def test_a_corrected_patent_wins_in_every_field_on_every_date_until_it_is_undone(store):
    store.load("patents", "corrected-1-wrong.csv")
    wrong = store.view("patents")
    fix = store.load("patents", "corrected-2-right.csv")
    [row] = store.view("patents").itertuples()
    assert (row.title, row.abstract[:6], row.publication_date.year, list(row.applicants)) == (
        "Sodium cell with a layered cathode",
        "A cell",
        2024,
        ["Acme Cells"],
    )
    assert counts(fix) == (0, 1, 0, 0)
    assert store.view("patents", date(2020, 1, 1)).empty
    store.undo(fix)
    pd.testing.assert_frame_equal(store.view("patents"), wrong)


def test_next_months_export_under_the_same_name_loses_nothing(store):
    store.load("patents", patents("EP1000001A1,Anode,2024-01-03,An anode.", "EP1000002A1,Lid,2024-01-03,A lid."))
    poorer = "patent_id,title,publication_date\nEP1000002A1,Lid,2024-01-03\nEP1000003A1,Seal,2024-01-03\n"
    assert counts(store.load("patents", poorer)) == (1, 0, 1, 0)
    assert store.view("patents")["abstract"].fillna("").tolist() == ["An anode.", "A lid.", ""]


def test_a_mended_number_and_an_emptied_cell_are_corrections(store):
    store.load("patents", patents("EP1000091A1,Anode,2024-01-03,An anode.", "EP1000002A1,Lid,2024-01-03,Wrong."))
    store.load("patents", patents("EP1000001A1,Anode,2024-01-03,An anode.", "EP1000002A1,Lid,2024-01-03,"))
    view = store.view("patents")[["patent_id", "abstract"]].fillna("")
    assert view.to_numpy().tolist() == [["EP1000001A1", "An anode."], ["EP1000002A1", ""]]


def test_other_options_replace_the_first_reading_and_back_again(store):
    for day_first, days in ((False, ["03-04", "05-04"]), (True, ["04-03", "04-05"]), (False, ["03-04", "05-04"])):
        load = store.load("news", "ambiguous-dates.csv", day_first=day_first)
        assert [f"{day:%m-%d}" for day in store.column("news", "published_at")] == days
    assert counts(load) == (0, 2, 0, 0)


@pytest.mark.parametrize(
    ("second", "titles", "expected"),
    [
        ([STORIES[0], "2024-01-05,Borealis ships a cell", STORIES[2]], [1, "Borealis ships a cell", 3], (0, 1, 2, 0)),
        ([STORIES[0], "2024-01-15,Borealis ships", STORIES[2]], [1, 3, 2], (0, 1, 2, 0)),
        ([STORIES[0], STORIES[2]], [1, 3], (0, 0, 2, 1)),
        ([*STORIES[1:], "2024-01-12,Dynamo sells"], [1, 2, 3, "Dynamo sells"], (1, 0, 2, 0)),
        (STORIES[1:], [1, 2, 3], (0, 0, 2, 0)),
        (["2024-02-02,Acme opens plant", "2024-02-05,Dynamo sells"], [1, 2, 3, 1, "Dynamo sells"], (2, 0, 0, 0)),
        (["2024-01-02,X", "2024-01-05,Y", "2024-01-09,Z"], [1, "X", 2, "Y", 3, "Z"], (3, 0, 0, 0)),
    ],
    ids=["title", "date", "deleted", "rolled on", "rolled on quietly", "next month", "another search"],
)
def test_a_changed_file_of_stories(store, second, titles, expected):
    store.load("news", news(*STORIES))
    before = store.view("news")
    load = store.load("news", news(*second))
    assert store.column("news", "title") == [TITLES[n - 1] if isinstance(n, int) else n for n in titles]
    assert counts(load) == expected
    stored = store.warehouse.frame("SELECT rows_new, rows_changed, rows_already_there FROM loads WHERE load_id = 2")
    assert tuple(stored.iloc[0]) == expected[:3]
    store.undo(load)
    pd.testing.assert_frame_equal(store.view("news"), before)


def test_undoing_a_version_in_the_middle_leaves_the_last_word_to_the_last(store):
    versions = [
        store.load("news", news(f"2024-01-02,Acme,{summary}", columns="date,title,summary"))
        for summary in ("A long and wrong summary", "Still wrong", "Right")
    ]
    store.undo(versions[1])
    assert store.column("news", "summary") == ["Right"]
    store.undo(versions[2])
    assert store.column("news", "summary") == ["A long and wrong summary"]


def test_a_posts_mended_tags_win_over_the_larger_load(store):
    columns = "post_id,created_at,title,tags"
    store.load("posts", news("1,2024-01-01,How?,jvaa", "2,2024-01-01,Why?,go", columns=columns))
    store.load("posts", news("1,2024-01-01,How?,java", columns=columns))
    assert [list(tags) for tags in store.column("posts", "tags")] == [["java"], ["go"]]


def test_the_inbox_takes_a_correction_and_its_reversal(store, home):
    path = home.inbox("prices") / "ACME.csv"
    path.parent.mkdir(parents=True)
    for close in (10, 1000, 10):
        path.write_text(f"Date,Close\n2024-01-02,9\n2024-01-03,{close}\n")
        with open_run("run", home=home.root) as context:
            load_inbox(context)
        assert store.column("prices", "close") == [9, close]


def test_the_inbox_leaves_a_file_that_was_loaded_with_options(store, home):
    path = home.inbox("prices") / "ACME.csv"
    path.parent.mkdir(parents=True)
    path.write_text("Date,Close\n2024-01-02,9\n")
    techtrend.ingest("prices", path, ticker="BOLT", home=home.root)
    with open_run("run", home=home.root) as context:
        load_inbox(context)
    assert store.column("prices", "ticker") == ["BOLT"]


def _prices(number, file):
    day = pd.Timestamp("2024-01-01") + pd.offsets.BDay(number)
    # Each file has a level of its own, and no two days agree on a factor between them.
    return {"date": day, "close": round(7**file * 1.3 ** (number * (file + 1)), 2), "ticker": "ACME"}


ROWS = {
    "prices": (_prices, "date", "close"),
    "news": (
        lambda n, file: {"date": "2024-01-02", "title": f"Story {n}", "summary": f"By {file}"},
        "title",
        "summary",
    ),
    "patents": (
        lambda n, file: {"patent_id": f"EP100000{n}A1", "title": f"By {file}", "publication_date": "2024-01-03"},
        "patent_id",
        "title",
    ),
}


@pytest.mark.parametrize("kind", ROWS)
@settings(max_examples=5, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    spans=st.lists(st.tuples(st.integers(0, 6), st.integers(1, 4)), min_size=3, max_size=3, unique=True),
    order=st.permutations([0, 1, 2, 0, 1]),
)
def test_no_order_or_repeat_changes_a_value_that_only_one_file_gives(store, tmp_path_factory, kind, spans, order):
    fresh, (row, key, value) = type(store)(Home(tmp_path_factory.mktemp("order") / "home")), ROWS[kind]
    files = [
        pd.DataFrame([row(number, file) for number in range(first, first + length)])
        for file, (first, length) in enumerate(spans)
    ]
    for file in order:
        fresh.load(kind, files[file].to_csv(index=False), f"{file}.csv")
    every = pd.concat(files)
    alone, view = every.drop_duplicates(key, keep=False), fresh.view(kind).set_index(key)[value]
    assert len(view) == every[key].nunique()
    assert view[alone[key]].tolist() == alone[value].tolist()


@pytest.mark.parametrize(
    ("kind", "content", "wrong", "right", "column"),
    [
        ("papers", "title,published\nOn anodes,2020\n{},2021\n", "On lids (check this)", "On lids", "title"),
        ("papers", "title,published,abstract\nOn lids,2021,{}\n", "Another paper's words.", "Lids.", "abstract"),
        ("tweets", "created_at,ticker,text\n2024-01-02 10:00,ACME,{}\n", "Acme is dwon", "Acme is down", "text"),
        ("macro", "date,GDP\n2020-01-01,1\n2020-04-01,{}\n", 20, 2, "value"),
    ],
)
def test_every_kind_takes_a_correction_and_gives_it_back(store, kind, content, wrong, right, column):
    store.load(kind, content.format(wrong))
    before = store.column(kind, column)
    fix = store.load(kind, content.format(right))
    assert store.column(kind, column) == [right if value == wrong else value for value in before] != before
    store.undo(fix)
    assert store.column(kind, column) == before


def test_a_window_that_rolls_on_mends_rows_too(store):
    store.load("news", news("2023-12-20,Weekly notes", *STORIES, "2024-01-04,Dynamo lists"))
    fix = store.load("news", news(*STORIES, "2024-01-07,Dynamo lists", "2024-01-20,Weekly notes"))
    stories = store.view("news")
    assert stories.loc[stories["title"] == "Dynamo lists", "published_at"].tolist() == [pd.Timestamp("2024-01-07")]
    assert stories["title"].tolist().count("Weekly notes") == 2
    assert counts(fix) == (1, 1, 3, 0)
