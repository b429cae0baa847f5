import os
import time
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.core.errors import InputError
from techtrend.core.run import Run
from techtrend.core.scope import Scope
from techtrend.core.step import Step
from techtrend.core.tables.runs import SCORES
from techtrend.core.tables.trends import TREND_WINDOWS
from techtrend.storage import publish
from techtrend.storage.publish import writing
from techtrend.storage.results import newest_fingerprint, save_step
from techtrend.storage.runs import start_run
from techtrend.storage.trend_history import live_calls
from techtrend.storage.warehouse import Warehouse

TODAY = date.today()
WINDOW = pd.DataFrame({"document_kind": ["patents"]})


def store(warehouse, day, *, scope=None, live=True, ranking=False, rows=1):
    """A run that began on that day, with a brief."""
    run = start_run(warehouse, Run(0, day, "default", scope or Scope(), live, "test"), "{}")
    models = [f"{number:x}" for number in np.random.default_rng(run.run_id).integers(2**62, size=rows)]
    step = Step("scoring", fingerprint="same")
    step.frames[SCORES] = pd.DataFrame({"task": "t", "subject": "s", "model": models, "metric": "m"})
    step.frames |= {TREND_WINDOWS: WINDOW} if ranking else {}
    save_step(warehouse, run, step, seconds=0)
    with warehouse.transaction() as connection:
        connection.execute("UPDATE runs SET started_at = as_of_date WHERE run_id = ?", [run.run_id])
    aged(warehouse.home.reports / f"brief-{day}-run{run.run_id}.html", (TODAY - day).days)
    return run


def aged(path, days):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("content")
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


def ago(days):
    return TODAY - timedelta(days=days)


def rows(home, query):
    return techtrend.sql(query, home=home.root).rows


def runs_left(home):
    return [run for (run,) in rows(home, "SELECT DISTINCT run_id FROM history.scores ORDER BY ALL")]


def test_it_deletes_only_when_told_and_gives_the_space_back(home, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "SPARE_FROM_BYTES", 0)
    (tmp_path / "news.csv").write_text("published_at,title\n2020-01-01,A story")
    techtrend.ingest("news", tmp_path / "news.csv", home=home.root)
    with writing(home) as warehouse:
        for days in (400, 300, 200, 100, 50, 2, 1):
            store(warehouse, ago(days), rows=60_000 if days > 100 else 5)
    others = [aged(home.reports / name, 400) for name in ("latest.html", "profile-acme.html", "brief-for-board.html")]
    shown = [rows(home, query) for query in ("FROM latest.scores", "FROM news", "FROM runs", "FROM loads")]
    before = home.snapshot.stat().st_size

    assert "Nothing was deleted" in cli("prune").stdout
    planned = techtrend.prune(home=home.root)
    assert runs_left(home) == [1, 2, 3, 4, 5, 6, 7] and all(path.exists() for path in planned.briefs)

    done = techtrend.prune(yes=True, home=home.root)
    # Run 4 is old too, but it is what stood on the first day that is kept.
    assert runs_left(home) == [4, 5, 6, 7]
    assert (done.runs, done.rows, len(done.briefs)) == (planned.runs, planned.rows, 3) == (3, 180_000, 3)
    assert len(list(home.reports.iterdir())) == 4 + len(others)
    assert [rows(home, query) for query in ("FROM latest.scores", "FROM news", "FROM runs", "FROM loads")] == shown
    assert home.warehouse.stat().st_size == home.snapshot.stat().st_size < before - 1_500_000
    assert not home.spare_snapshot.exists()
    assert 0.4 < planned.result_bytes / done.result_bytes < 2.5
    assert "Nothing to delete" in cli("prune", "--yes").stdout


def test_the_newest_results_of_each_scope_stay_and_a_pruned_step_is_run_again(home):
    with writing(home) as warehouse:
        for days in (30, 20, 10):
            store(warehouse, ago(days))
        store(warehouse, ago(9), scope=Scope(companies=("Acme",)))
        replays = [store(warehouse, ago(days), live=False) for days in (8, 7)]
    techtrend.prune(keep_days=0, yes=True, home=home.root)
    assert runs_left(home) == [2, 3, 4, 6]
    assert [newest_fingerprint(Warehouse(home), "scoring", run) for run in replays] == [None, "same"]


def test_what_grading_needs_stays_unless_it_is_given_up(home):
    days = [date(2020, 1, 5), date(2020, 3, 5), date(2020, 4, 5), date(2020, 7, 5), ago(2), ago(1)]
    with writing(home) as warehouse:
        *_, last = [store(warehouse, day, ranking=True) for day in days]
    calls = live_calls(warehouse, last, date(2021, 1, 1))
    assert list(calls["run_id"]) == [2, 3, 4]
    techtrend.prune(keep_days=0, yes=True, home=home.root)
    assert live_calls(warehouse, last, date(2021, 1, 1)).equals(calls) and runs_left(home) == [2, 3, 4, 5, 6]
    techtrend.prune(keep_days=0, past_calls=True, yes=True, home=home.root)
    assert runs_left(home) == [5, 6]


def test_only_caches_that_are_long_unused_and_superseded_go(home):
    with writing(home) as warehouse:
        store(warehouse, ago(1))
    stale = [aged(home.cache / "phrases-old.sqlite", 300), aged(home.models / "replay/prices/a/b.safetensors", 300)]
    kept = [aged(home.cache / name, days) for name, days in [("phrases-a.sqlite", 20), ("phrases-b.sqlite", 1)]]
    kept += [aged(home.cache / "encoder-only.sqlite", 300), aged(home.models / "live/prices/a/b.safetensors", 300)]
    assert techtrend.prune(keep_days=0, yes=True, home=home.root).caches == stale
    assert [path for path in stale + kept if path.exists()] == kept


@pytest.mark.parametrize(("days", "message"), [(-1, "number of days"), (90, "Nothing is stored")])
def test_it_refuses_what_makes_no_sense(home, days, message):
    with pytest.raises(InputError, match=message):
        techtrend.prune(keep_days=days, yes=True, home=home.root)
    assert not home.root.exists()
