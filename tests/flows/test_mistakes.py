"""What a user gets wrong is named, and an error stands for just as long as it is true."""

import pytest

import techtrend
from techtrend.core.notice import Notice
from techtrend.tasks.brief.summary import rows_loaded
from techtrend.tasks.chain import Extent, notices_of, open_chain, plan
from techtrend.tasks.ingest.inbox import load_inbox
from techtrend.tasks.lookup.added_companies import check_added_companies

FIELD = '[fields.lidar]\nabout = "laser ranging"'


def fail(home, step_name, companies=(), **options):
    with open_chain("run", companies, home=home.root, **options) as context, context.step(step_name) as step:
        step.notices.append(Notice("error", None, "It failed."))


def open_errors(home):
    return [(row["scope"], row["step"]) for row in techtrend.status(home=home.root).tables.get("open errors", [])]


def test_a_company_that_matches_nothing_is_named_with_the_nearest_that_does(home, tmp_path):
    export = tmp_path / "patents.csv"
    export.write_text(
        "publication_number,title,publication_date,applicants\nXA1000001A1,Lens,2020-01-01,FENNWICK OPTICS INC\n"
    )
    techtrend.ingest("patents", export, home=home.root)
    names = ["Phillips", "Fenwick Optics", "Qqzx", "fennwick optics", "nvda"]

    with open_chain("run", names, home=home.root) as context:
        assert check_added_companies in [step.call for step in plan(context, Extent())]
        check_added_companies(context)
        errors = {notice.subject: notice.message for notice in notices_of(context) if notice.level == "error"}

    assert errors.keys() == {"Phillips", "Fenwick Optics", "Qqzx"}
    assert "'Phillips' matches nothing; did you mean Philips?" in errors["Phillips"]
    assert "did you mean fennwick optics?" in errors["Fenwick Optics"].lower()
    assert "did you mean" not in errors["Qqzx"]


@pytest.mark.parametrize("place", ["export.csv", "patnets/export.csv"])
def test_a_file_outside_the_inboxs_folders_is_named_until_it_is_moved(home, place):
    techtrend.init(home=home.root)
    file = home.root / "inbox" / place
    file.parent.mkdir(exist_ok=True)
    file.write_text("published_at,title\n2020-01-01,A made-up story\n")
    with open_chain("run", (), home=home.root) as context:
        assert load_inbox(context) == []
        [notice] = notices_of(context)
        assert (notice.level, notice.subject) == ("error", f"inbox/{place}")

        file.rename(home.inbox("news") / file.name)
        assert [load.rows_new for load in load_inbox(context)] == [1]
        assert notices_of(context) == []


def test_the_errors_of_a_removed_field_go_at_once_and_those_of_a_one_off_run_with_the_next_run(home):
    home.create()
    home.settings_file.write_text(FIELD)
    fail(home, "trends", field="lidar")
    fail(home, "companies", ["Acme"])
    assert open_errors(home) == [("plus Acme", "companies"), ("lidar", "trends")]

    home.settings_file.write_text("")
    assert open_errors(home) == [("plus Acme", "companies")]
    fail(home, "bursts")
    assert open_errors(home) == [("default", "bursts")]


def test_an_offline_run_fetches_nothing_and_so_withdraws_no_error(home):
    fail(home, "fetch news")
    with open_chain("run", (), home=home.root, offline=True) as context:
        assert not [step.name for step in plan(context, Extent()) if step.name.startswith("fetch")]
        assert techtrend.status(home=home.root).running.startswith("run, since")
    assert open_errors(home) == [("default", "fetch news")]


def test_rows_that_were_there_already_are_not_counted_as_new(home):
    techtrend.init(home=home.root)
    for name, days in (("first", range(1, 6)), ("second", range(1, 8))):
        rows = "".join(f"ACME,2021-03-{day:02},{100 + day}\n" for day in days)
        (home.inbox("prices") / f"{name}.csv").write_text(f"ticker,date,close\n{rows}")
        with open_chain("run", (), home=home.root) as context:
            load_inbox(context)
            counts = rows_loaded(context)
    assert counts[["new", "changed", "already_there"]].to_numpy().tolist() == [[2, 0, 5]]
