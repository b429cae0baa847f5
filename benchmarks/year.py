"""What a night costs after a year of nights, beside the tenth. The target is 1.5 times at most.

    TECHTREND_TEST_DATA=... python -m benchmarks.year [--cache FOLDER]

A night is five processes: `ingest news`, `ingest patents`, `bursts`, `trends --all` and `report`. Prefect's start is
left out, since a fixed cost would only flatter the ratio. One real night is run, and its stored results, load of news
and brief are then repeated under new ids and dates: to nine nights in one home, and to 364 in another. Real nights
follow in the two homes by turns. The patents are Nvidia's, the news is Hacker News's, and both homes get the same.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import techtrend
from techtrend.core.home import Home
from techtrend.core.tables import declared_tables
from techtrend.storage.publish import publish_snapshot
from techtrend.storage.warehouse import Warehouse

DATA = Path(os.environ["TECHTREND_TEST_DATA"])
TIMED_NIGHTS = 3
INPUTS = {
    "news": ("news/hn-2022-2026.parquet", "published_at", 100),
    "patents": ("patents/nvidia.parquet", "publication_date", 5),
}
"""Each kind's file, its date, and how many of its newest rows come in a night."""


def write_inputs(folder):
    for kind, (path, date, a_night) in INPUTS.items():
        rows = pd.read_parquet(DATA / path).sort_values(date, ascending=False)
        for night in range(TIMED_NIGHTS + 1):
            rows[night * a_night :][:a_night].to_parquet(folder / f"{kind}-{TIMED_NIGHTS - night}.parquet")
        rows[(TIMED_NIGHTS + 1) * a_night :].to_parquet(folder / f"{kind}-earlier.parquet")


def night(home, folder, number):
    loads = [["ingest", kind, folder / f"{kind}-{number}.parquet"] for kind in INPUTS]
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in (*loads, ["bursts"], ["trends", "--all"], ["report"]):
        program = [sys.executable, "-m", "techtrend", "--offline", "--home", home.root]
        subprocess.run([*program, *command], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "seconds": time.perf_counter() - started,
        "CPU seconds": sum(after[:2]) - sum(before[:2]),
        "MB written": (after.ru_oublock - before.ru_oublock) * 512 / 1e6,
        "MB of warehouse": home.warehouse.stat().st_size / 1e6,
    }


def repeat_night(home, nights):
    """Make the home's only night the first of `nights`, of which the last was yesterday."""
    warehouse, again = Warehouse(home), f"range(1, {nights}) AS again(night)"
    with warehouse.transaction() as connection:
        query = "SELECT max(run_id), max(load_id), max(load_id) FILTER (loads.kind = 'news') FROM runs, loads"
        [(runs, loads, news)] = connection.execute(query).fetchall()
        for table in declared_tables():
            if table.schema == "computed" or table.name in ("runs", "steps", "outputs"):
                connection.execute(f"""
                    INSERT INTO {table.qualified} SELECT one.* REPLACE (run_id + {runs} * night AS run_id)
                    FROM {table.qualified} AS one, {again} ORDER BY night, one.rowid
                """)
        for name in ("loads", "observed.news"):
            connection.execute(f"""
                INSERT INTO {name} SELECT one.* REPLACE ({loads} + night AS load_id) FROM {name} AS one, {again}
                WHERE one.load_id = {news} ORDER BY night
            """)
        days_ago = f"to_days({nights} - (run_id - 1) // {runs})"
        connection.execute(f"""
            UPDATE runs SET started_at = started_at - {days_ago}, as_of_date = as_of_date - {days_ago};
            UPDATE steps SET finished_at = finished_at - {days_ago};
            UPDATE loads SET loaded_at = loaded_at - to_days({nights} - greatest(load_id - {loads}, 0))
        """)
    [brief] = home.reports.glob("brief-*")
    page = brief.read_bytes()
    brief.unlink()
    for number in range(nights):
        written = pd.Timestamp.now("UTC") - pd.Timedelta(days=nights - number)
        path = home.reports / f"brief-{written:%Y-%m-%d}-all-run{runs * (number + 1)}.html"
        path.write_bytes(page)
        os.utime(path, (written.timestamp(),) * 2)
    # Twice, as the last two commands of yesterday would have.
    publish_snapshot(warehouse)
    publish_snapshot(warehouse)


def main(folder, cache):
    first = Home(folder / "first")
    first.create()
    cache.mkdir(exist_ok=True)
    first.cache.symlink_to(cache)
    write_inputs(folder)
    for kind in INPUTS:
        techtrend.ingest(kind, folder / f"{kind}-earlier.parquet", home=first.root)
    night(first, folder, 0)
    homes = {nights: Home(folder / str(nights)) for nights in (10, 365)}
    for nights, home in homes.items():
        shutil.copytree(first.root, home.root, symlinks=True)
        repeat_night(home, nights - 1)
    os.sync()
    costs = pd.DataFrame(
        {"night": nights} | night(home, folder, number)
        for number in range(1, TIMED_NIGHTS + 1)
        for nights, home in homes.items()
    )
    medians = costs.groupby("night").median().T
    print(medians.assign(ratio=medians[365] / medians[10]).round(2).to_string())
    # The cache may be someone's own.
    homes[365].cache.unlink()
    estimate, started = techtrend.prune(home=homes[365].root).total_bytes, time.perf_counter()
    freed = techtrend.prune(yes=True, home=homes[365].root).total_bytes
    seconds = time.perf_counter() - started
    print(f"prune freed {freed / 1e6:,.0f} MB, of an expected {estimate / 1e6:,.0f}, in {seconds:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, help="a home's cache, which spares the first night its reading")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), (options.cache or Path(scratch, "cache")).absolute())
