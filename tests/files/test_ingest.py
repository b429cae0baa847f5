"""`ingest`, `undo` and the inbox, on a real warehouse. All data here is made up."""

import shutil

import pytest

import techtrend
from techtrend.cli.commands.ingest import _by_source
from techtrend.core.errors import InputError
from techtrend.storage.loads import Load
from techtrend.tasks.ingest import inbox
from techtrend.tasks.runtime.context import open_run

STORIES = "published_at,title\n2024-01-12,First\nsoon,Second\n2024-01-15,Third\n"
GRANTS = "patent_id,patent_date,patent_title\n10000001,2018-06-19,Widget\n"
ABSTRACTS = "patent_id,patent_abstract\n10000001,A widget.\n"


def ask(home, query):
    return techtrend.sql(query, home=home.root).rows


def load_inbox(home):
    with open_run("run", home=home.root) as context:
        return inbox.load_inbox(context)


def test_the_command_counts_rejected_rows_and_names_the_file_that_failed(cli, home, write):
    write("in/b.csv", "when,what\n")
    write("in/.a.csv", "litter")
    done = cli("ingest", "news", write("in/a.csv", STORIES).parent, check=False)
    assert done.returncode == 1
    assert "a.csv: 2 rows loaded, 1 rejected (load 1" in done.stdout
    assert "1 rejected: published_at is not a date" in done.stdout
    assert "b.csv was not loaded. It has no column for published_at or title" in done.stderr
    assert ask(home, "SELECT line, content FROM rejected_rows") == [(3, '{"published_at": "soon", "title": "Second"}')]


def test_a_load_is_undone_by_its_id_and_can_be_made_again(home, write):
    techtrend.ingest("news", write("a.csv", "published_at,title\n2024-01-12,First\n"), home=home.root)
    [mistake] = techtrend.ingest("news", write("b.csv", STORIES), home=home.root).loads
    assert techtrend.undo(mistake.load_id, home=home.root).rows_loaded == 2
    assert ask(home, "SELECT title, (SELECT count(*) FROM rejected_rows) FROM news") == [("First", 0)]
    for load_id, cause in ((mistake.load_id, "was undone"), (99, "no load 99")):
        with pytest.raises(InputError, match=cause):
            techtrend.undo(load_id, home=home.root)
    assert techtrend.ingest("news", mistake.origin, home=home.root).loads[0].load_id == 3


def test_an_archive_that_fails_halfway_leaves_nothing(home, write, tmp_path):
    write("in/a.csv", STORIES)
    archive = shutil.make_archive(tmp_path / "all", "zip", write("in/b.csv", "when,what\n").parent)
    with pytest.raises(InputError, match=r"all\.zip was not loaded\. b\.csv: It has no column"):
        techtrend.ingest("news", archive, home=home.root)
    counts = (f"(SELECT count(*) FROM {table})" for table in ("loads", "observed.news", "rejected_rows"))
    assert ask(home, f"SELECT {', '.join(counts)}") == [(0, 0, 0)]


@pytest.mark.parametrize(
    ("kind", "name", "cause"),
    [("gossip", "a.csv", "no kind 'gossip'"), ("news", "absent.csv", "no file or folder"), ("news", "a.csv", "Line 2")],
)
def test_a_mistake_creates_no_home(home, write, tmp_path, kind, name, cause):
    write("a.csv", "published_at,title\nsoon,First\n")
    with pytest.raises(InputError, match=cause):
        techtrend.ingest(kind, tmp_path / name, home=home.root)
    assert not home.root.exists()


def test_the_inbox_reads_a_file_once_and_respects_an_undo(home, write, monkeypatch):
    assert load_inbox(home) == []
    path = write("home/inbox/news/a.csv", STORIES)
    [load] = load_inbox(home)
    with monkeypatch.context() as patch:
        patch.delattr(inbox, "load_files")
        assert load_inbox(home) == []
    techtrend.undo(load.load_id, home=home.root)
    path.rename(path.with_name("renamed.csv"))
    load_inbox(home)
    assert ask(home, "FROM news") == []
    write("home/inbox/news/renamed.csv", STORIES + "2024-01-16,Fourth\n")
    assert [load.rows_loaded for load in load_inbox(home)] == [3]


def test_an_unreadable_file_in_the_inbox_is_a_notice_and_spares_the_others(home, write):
    write("home/inbox/news/bad.csv", "")
    write("home/inbox/prices/ACME.csv", "Date,Close\n2024-01-12,1\n")
    assert [load.kind for load in load_inbox(home)] == ["prices"]
    [(level, message)] = ask(home, "SELECT level, message FROM notices")
    assert level == "error"
    assert "bad.csv was not loaded. It is empty" in message


@pytest.mark.parametrize("step", [1, -1])
def test_the_inbox_joins_companions_whichever_comes_first(home, write, step):
    for name, content in [("grants.csv", GRANTS), ("abstracts.csv", ABSTRACTS)][::step]:
        write(f"home/inbox/patents/{name}", content)
        load_inbox(home)
    assert ask(home, "SELECT patent_id, abstract FROM patents") == [("US10000001", "A widget.")]


def test_a_fetch_is_summed_up_by_source():
    pages = [Load(number, "news", "Hacker News", 1000, 1, repeated=False) for number in (1, 2)]
    assert list(_by_source(pages)) == ["Hacker News: 2,000 rows loaded, 2 rejected (2 loads; see `loads`)"]


def test_the_command_maps_headings_and_names_what_it_did_not_use(cli, home, write):
    path = write("ACME.csv", "Tag,Kurs,Open,Note\n2024-01-12,41.2,halted,x\n")
    done = cli("ingest", "prices", path, "--column", "date=Tag", "--column", "close=Kurs")
    assert "1 new, 0 changed, 0 already there" in done.stdout
    assert "1 kept with an empty cell: open is not a number" in done.stdout
    assert "Columns not used: Note" in done.stdout
    assert ask(home, "SELECT close FROM prices") == [(41.2,)]
