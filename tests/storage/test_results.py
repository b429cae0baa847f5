import json

import pandas as pd
import pytest

import techtrend
from techtrend.core.errors import InputError, StorageError
from techtrend.core.notice import Notice
from techtrend.core.tables.runs import NOTICES, SCORES
from techtrend.tasks.runtime.context import open_run


def scores(**values):
    rows = [("task", subject, "model", "metric", value) for subject, value in values.items()]
    return pd.DataFrame(rows, columns=["task", "subject", "model", "metric", "value"])


def write(home, rows, notices=(), **options):
    with open_run("test", home=home.root, **options) as context, context.step("scoring") as step:
        step.frames[SCORES] = rows
        step.notices += notices


def shown(home, view):
    return techtrend.sql(f"SELECT subject, value FROM {view} ORDER BY ALL", home=home.root).rows


def test_views_show_the_newest_run_of_each_part_and_history_keeps_all(home):
    write(home, scores(a=1, b=1))
    write(home, scores(a=2))
    assert shown(home, "scores") == shown(home, "latest.scores") == [("a", 2), ("b", 1)]
    assert shown(home, "history.scores") == [("a", 1), ("a", 2), ("b", 1)]


@pytest.mark.parametrize("options", [{"as_of": "2020-01-01"}, {"preset": "paper"}])
def test_a_replay_or_another_preset_changes_nothing_that_live_runs_see(home, options):
    write(home, scores(a=1))
    write(home, scores(a=2), **options)
    assert shown(home, "scores") == [("a", 1), ("a", 2)]
    assert shown(home, "latest.scores") == [("a", 1)]
    with open_run("test", home=home.root) as context:
        assert list(context.results(SCORES).value) == list(context.results(SCORES, earlier=True).value) == [1]


def test_a_replay_starts_cold_and_never_sees_a_later_result(home):
    write(home, scores(a=1))
    write(home, scores(a=2), as_of="2021-01-01")
    with open_run("test", home=home.root, as_of="2020-01-01") as context:
        assert context.results(SCORES).empty
    with open_run("test", home=home.root, as_of="2021-01-01") as context:
        assert list(context.results(SCORES).value) == [2]
        assert context.results(SCORES, earlier=True).empty


def test_an_empty_result_hides_the_older_one(home):
    write(home, scores(a=1, b=1), [Notice("warning", "a", "Stale.")])
    with open_run("test", home=home.root) as context:
        with context.step("scoring") as step:
            step.frames[SCORES], step.parts[SCORES] = scores(), ["task|a"]
        assert context.results(NOTICES).empty
    assert shown(home, "latest.scores") == [("b", 1)]


def test_a_later_step_of_a_run_replaces_what_it_writes_again(home):
    with open_run("test", home=home.root) as context:
        for name, rows in [("first", scores(a=1, b=1)), ("second", scores(a=2))]:
            with context.step(name) as step:
                step.frames[SCORES] = rows
    assert shown(home, "history.scores") == [("a", 2), ("b", 1)]


def test_a_failed_step_stores_its_failure_and_none_of_its_results(home):
    write(home, scores(a=1))
    with pytest.raises(InputError), open_run("test", home=home.root) as context, context.step("scoring") as step:
        step.frames[SCORES] = scores(a=2)
        raise InputError("no good")
    assert shown(home, "latest.scores") == [("a", 1)]
    [(message,)] = techtrend.sql("SELECT message FROM latest.notices", home=home.root).rows
    assert "no good" in message


def test_a_step_that_cannot_be_stored_whole_stores_nothing_but_its_failure(home):
    with pytest.raises(ValueError, match="repeat its key"):
        write(home, pd.concat([scores(a=1)] * 2), [Notice("info", None, "Fine.")])
    assert techtrend.sql("SELECT level FROM history.notices", home=home.root).rows == [("error",)]
    assert shown(home, "history.scores") == []


def test_a_run_records_its_settings_and_versions(home):
    write(home, scores(a=1), preset="paper")
    [(settings, versions)] = techtrend.sql("SELECT settings, versions FROM runs", home=home.root).rows
    assert json.loads(settings)["encoder"].endswith("all-mpnet-base-v2")
    assert {"techtrend", "torch"} <= json.loads(versions).keys()


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM computed.scores",
        "SELECT 1; DROP TABLE runs",
        "ATTACH '{home}/warehouse.duckdb' AS w",
        "COPY runs TO '{home}/warehouse.duckdb' (FORMAT csv)",
        "EXPLAIN ANALYZE COPY runs TO '{home}/results.duckdb' (FORMAT csv, USE_TMP_FILE false)",
        "EXPLAIN ANALYZE DELETE FROM runs",
        "SELECT * FROM read_blob('{home}/warehouse.duckdb')",
        "SET enable_external_access = true",
    ],
)
def test_sql_only_reads_the_snapshot(home, statement):
    write(home, scores(a=1))
    before = home.warehouse.read_bytes(), home.snapshot.read_bytes()
    with pytest.raises(InputError):
        techtrend.sql(statement.format(home=home.root), home=home.root)
    assert (home.warehouse.read_bytes(), home.snapshot.read_bytes()) == before


def test_sql_on_an_empty_home_says_what_to_do_and_creates_nothing(home):
    with pytest.raises(StorageError, match="techtrend ingest"):
        techtrend.sql("SELECT 1", home=home.root)
    assert not home.root.exists()


def test_sql_prints_outside_text_as_text(home, cli):
    write(home, scores(a=1))
    query = "SELECT '=1+1' AS formula, '[red]' || chr(27) || '[2J' AS markup, -1 AS number, 'nan'::DOUBLE AS nan"
    assert cli("sql", query, "--format", "csv").stdout.splitlines()[1] == "'=1+1,[red][2J,-1,nan"
    assert "[red][2J" in cli("sql", query).stdout
    answer = json.loads(cli("sql", query, "--format", "json").stdout)
    assert answer == [{"formula": "=1+1", "markup": "[red]\x1b[2J", "number": -1, "nan": None}]
