import shutil
import subprocess
import sys
from datetime import timedelta

import pytest

import techtrend
from techtrend.core.errors import InputError, SettingsError, StorageError
from techtrend.core.home import Home
from techtrend.core.run import RunKind, utc_now
from techtrend.core.settings import load_settings
from techtrend.tasks.health.doctor import check_home
from techtrend.tasks.runtime.context import open_run
from tests.flows.watching import free_port


def load_news(home, tmp_path, days_old):
    stories = tmp_path / f"news-{days_old}.csv"
    day = utc_now().date() - timedelta(days=days_old)
    stories.write_text(
        f"published_at,title\n{day},A made-up story\n{day - timedelta(days=5)},Another one\nnever,Third\n"
    )
    techtrend.ingest("news", stories, home=home.root)


def findings(home):
    return {check.name: (check.result, check.finding) for check in techtrend.doctor(home=home.root)}


def test_status_of_a_new_home_says_how_to_begin_and_creates_nothing(home, cli):
    assert "`techtrend run` writes one" in cli("status").stdout
    assert not home.root.exists()


def test_status_gives_the_age_and_counts_of_each_input_without_heavy_imports(home, tmp_path):
    load_news(home, tmp_path, days_old=10)

    [news] = techtrend.status(home=home.root).tables["inputs"]
    assert (news["kind"], news["days_old"], news["rows_loaded"], news["rows_rejected"]) == ("news", 10, 2, 1)

    command = [sys.executable, "-X", "importtime", "-c", f"import techtrend; techtrend.status(home='{home.root}')"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"pandas", "pydantic", "prefect", "numpy"}


def test_doctor_finds_no_problem_in_a_new_home_and_creates_nothing(home):
    found = findings(home)
    assert "problem" not in {result for result, _ in found.values()}
    assert found["encoder"][0] == found["tagger"][0] == "ok"
    assert "ingest news" in found["news"][1]
    assert "LENS_TOKEN" in found["patent keys"][1]
    assert not home.root.exists()


def test_doctor_names_each_fault_and_no_secret(home, tmp_path, monkeypatch):
    load_news(home, tmp_path, days_old=10)
    home.settings_file.write_text(f'tagger = "{tmp_path}/absent"')
    home.secrets_file.write_text("TECHTREND_APPRISE_URL=nonsense://s3cr3t")
    home.secrets_file.chmod(0o644)
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{free_port()}/api")

    found = findings(home)

    problems = {name for name, (result, _) in found.items() if result == "problem"}
    assert problems == {"secrets", "tagger", "alerts", "schedules"}
    assert "10 days old" in found["news"][1]
    assert "s3cr3t" not in str(found)


def test_doctor_fails_on_unreadable_settings_and_a_damaged_warehouse(home, cli):
    home.create()
    home.settings_file.write_text("[schedules]\nnighty = 1")
    home.warehouse.write_text("not a database")

    done = cli("doctor", check=False)

    assert done.returncode == 1
    assert "Unknown key 'schedules.nighty'" in done.stdout
    assert "Cannot use the warehouse" in done.stdout


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('nightly = "02:30"', "five cron fields"),
        ('monthly = "0 25 1 * *"', "bad hour"),
        ('monthly = "0 4 30 2 *"', "bad day-of-month"),
        ('timezone = "Berlin"', "IANA name"),
    ],
)
def test_a_schedule_that_would_never_run_is_refused(home, line, advice):
    home.create()
    home.settings_file.write_text(f"[schedules]\n{line}")
    with pytest.raises(SettingsError, match=advice):
        load_settings(home)


def test_a_copy_of_the_snapshot_restores_a_home(home, tmp_path):
    load_news(home, tmp_path, days_old=10)
    restored = Home(tmp_path / "restored")
    restored.create()
    shutil.copyfile(home.snapshot, restored.warehouse)

    load_news(restored, tmp_path, days_old=1)

    assert techtrend.sql("SELECT count(*) FROM news", home=restored.root).rows == [(4,)]


def test_a_snapshot_without_its_warehouse_is_never_replaced(home, tmp_path):
    load_news(home, tmp_path, days_old=10)
    home.warehouse.unlink()

    with pytest.raises(StorageError, match="To restore it, copy"):
        load_news(home, tmp_path, days_old=1)

    assert techtrend.sql("SELECT count(*) FROM news", home=home.root).rows == [(2,)]
    assert any(check[:2] == ("warehouse", "problem") for check in check_home(home))


def test_a_mistyped_backtest_leaves_no_error_standing(home):
    backtest = open_run("backtest prices", kind=RunKind.BACKTEST, home=home.root)
    with pytest.raises(InputError), backtest as context, context.step("prices"):
        raise InputError("No year-end in that range.")
    assert not techtrend.sql("FROM latest.notices", home=home.root).rows


def test_a_future_date_cannot_become_the_latest_answer(home):
    with pytest.raises(InputError, match="in the future"):
        techtrend.demand(as_of=utc_now() + timedelta(days=3), home=home.root)
