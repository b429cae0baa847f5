import json
from datetime import date

import pandas as pd
import pytest

import techtrend
from techtrend.core.errors import InputError
from techtrend.sources.files.replies import stack_exchange
from techtrend.storage.posts import read_untagged
from techtrend.storage.warehouse import Warehouse
from tests.demand.synthetic import load

DUMP = """<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="1" CreationDate="2009-03-05T22:28:34.823" Title="A &amp; B" Tags="&lt;c++&gt;&lt;c#&gt;" />
  <row Id="2" PostTypeId="2" CreationDate="2009-03-05T23:00:00.000" Body="&lt;p&gt;An answer&lt;/p&gt;" />
  <row Id="3" PostTypeId="1" CreationDate="2009-03-06T01:00:00.000" Title="New spelling" Tags="|.net|c|" />
</posts>"""


def failure(home, name, text):
    path = home.root.parent / name
    path.write_text(text)
    with pytest.raises(InputError) as refused:
        techtrend.ingest("posts", path, home=home.root)
    return str(refused.value)


def test_every_spelling_of_tags_gives_the_same_distinct_tags(home, view):
    spellings = ["<c++><c#><.net><c><null>", "|c++|c#|.net|c|null|", "C++; C#; .NET; c; null", "c++,c#,.net,c,null"]
    spellings += ["['c++', 'c#', '.net', 'c', 'null']", "&lt;c++&gt;&lt;c#&gt;&lt;.net&gt;&lt;c&gt;&lt;null&gt;"]
    load(home, pd.DataFrame({"created_at": "2020-01-01", "tags": spellings}))
    assert [list(tags) for tags in view("posts")["tags"]] == [["c++", "c#", ".net", "c", "null"]] * 6


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["a b", "a c", "b c", "a"], {"a", "b", "c"}), (["deep learning", "rust"], {"deep learning", "rust"})],
)
def test_spaces_part_tags_only_where_the_file_shows_it(home, view, cells, expected):
    load(home, pd.DataFrame({"created_at": "2020-01-01", "tags": cells}))
    assert set(view("posts")["tags"].explode()) == expected


def test_a_dump_is_streamed_in_blocks_and_keeps_only_questions(home, view, monkeypatch):
    monkeypatch.setattr(stack_exchange, "_QUESTIONS_AT_ONCE", 1)
    assert [len(block) for block in stack_exchange.dump_questions(map(str.encode, DUMP.splitlines()))] == [1, 1, 0]
    load(home, "\ufeff" + DUMP, "datascience.stackexchange.com/Posts.xml")
    posts = view("posts")
    assert list(posts["title"]) == ["A & B", "New spelling"]
    assert [list(tags) for tags in posts["tags"]] == [["c++", "c#"], [".net", "c"]]
    assert posts["created_at"][0] == pd.Timestamp("2009-03-05 22:28:34.823")
    assert set(posts["site"]) == {"datascience"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Posts.xml", DUMP[:-30], "cut short"),
        ("Posts.xml", DUMP.replace("<posts>", '<!DOCTYPE posts [<!ENTITY a "b">]><posts>'), "DOCTYPE"),
        ("years.csv", "date,technology,posts\n2019-01-01,c,1\n2020-01-01,c,2\n2021-01-01,c,3", "more than a month"),
        ("prices.csv", "date,open,close\n2020-01-02,1.5,1.7\n2020-01-03,1.6,1.8", "no column for title or tags"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_whole(home, view, name, text, message):
    assert message in failure(home, name, text)
    assert view("posts").empty
    assert view("post_counts").empty


def test_a_saved_reply(home, view):
    item = {"question_id": 7, "creation_date": 1600000000, "title": "&quot;x&quot;", "tags": ["c#", "nan"]}
    load(home, json.dumps({"items": [item | {"link": "https://askubuntu.com/q/7"}], "quota_max": 300}), "reply.json")
    [post] = view("posts").itertuples()
    assert (post.title, list(post.tags), post.site) == ('"x"', ["c#", "nan"], "askubuntu")
    assert post.created_at == pd.Timestamp("2020-09-13 12:26:40")


def test_a_row_for_each_tag_makes_one_post(home, view):
    load(home, "Id,CreationDate,TagName\n1,2020-01-01,c\n1,2020-01-01,go\n2,2020-01-02,c")
    assert [list(tags) for tags in view("posts")["tags"]] == [["c", "go"], ["c"]]


def test_overlapping_files_count_a_post_once_but_twins_twice(home, view):
    twins = "created_at,tags\n2020-01-01,c\n2020-01-01,c\n"
    load(home, twins, "a.csv")
    load(home, twins + "2020-01-02,go", "b.csv")
    assert len(view("posts")) == 3


@pytest.mark.parametrize(
    "text",
    [
        'm,TagName,\n"2020-01-01 00:00:00",C#,3\n"2020-02-01 00:00:00",C#,4',
        "date,technology,posts\n2020-01-31,c#,3\n2020-02-29,c#,4",
        "month,c#\n2020-01,3\n2020-02,4",
        "id,month,c#,Remarks\n1,2020-01,3,\n2,2020-02,4,checked",
        "Year,Month,Tag,Count\n2020,1,c#,3\n2020,2,c#,4",
    ],
)
def test_monthly_counts_become_known_when_their_month_ends(home, view, text):
    load(home, text)
    counts = view("post_counts")[["date", "last_date", "technology", "posts"]].astype(str).to_numpy().tolist()
    assert counts == [["2020-01-01", "2020-01-31", "c#", "3"], ["2020-02-01", "2020-02-29", "c#", "4"]]
    assert len(view("post_counts", date(2020, 2, 28))) == 1


def test_a_post_is_known_again_by_an_id_that_was_saved_as_a_decimal(home, view):
    load(home, "id,created_at,tags\n5,2020-01-01,c", "a.csv")
    load(home, "id,created_at,tags\n5.0,2020-01-01,c\n,2020-01-02,go", "b.csv")
    assert len(view("posts")) == 2


def test_totals_may_have_marks_of_thousands(home, view):
    load(home, "day;n_questions\n2020-01-01;3\u00a0001\n2020-01-02;2\u00a0999")
    assert view("post_counts")["posts"].tolist() == [3001, 2999]


def test_a_stray_untagged_post_trains_no_classifier(home):
    tags = [None, *["c", "go"] * 1000]
    load(home, pd.DataFrame({"created_at": "2020-01-01", "title": [f"Q{n}" for n in range(2001)], "tags": tags}))
    load(home, "title\nLabel me", "untagged.csv")
    assert read_untagged(Warehouse(home), date.max)["title"].tolist() == ["Label me"]


def test_counts_that_cannot_have_the_period_asked_for_say_so(home, data_sets):
    load(home, "month,c#\n2020-01,3\n2020-02,4")
    assert "cannot be recounted by week" in data_sets(period="week")[0].notices[-1].message


def test_bad_counts_are_rejected(home):
    rows = "date,technology,posts\n2020-01-01,c,1\n2020-01-02,c,-1\n2020-01-03,c,1.5\n2020-01-01,c,2\n2020-01-04,c,x"
    [done] = load(home, rows).loads
    assert (done.rows_loaded, done.rows_rejected) == (1, 4)


def test_the_real_files_load_whole_and_stay_apart(home, real_data, view, data_sets):
    done = techtrend.ingest("posts", real_data / "posts", real_data / "replies/stackexchange", home=home.root)
    assert [load.rows_loaded for load in done.loads] == [6072, 35594, 2901, 22739, 3166, 20000, 30]
    assert not any(load.rows_rejected for load in done.loads)
    assert view("post_counts").query("technology == '(all)'")["posts"].sum() == 24_238_336
    raw = pd.read_parquet(real_data / "posts/questions-2009-2011.parquet")
    loaded = view("posts").query("load_id == 4")["tags"].explode().value_counts()
    assert loaded.to_dict() == raw["Tags"].str.findall("<(.+?)>").explode().value_counts().to_dict()
    techtrend.undo(4, home=home.root)  # Its two untagged posts would have the classifier trained.
    found = {data_set.name: data_set.share_of for data_set in data_sets()}
    assert list(found)[:2] == ["monthly-languages", "datascience-tags"]
    assert (len(found), found["monthly-languages"]) == (4, "all posts in daily-total")
