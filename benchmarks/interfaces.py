"""What each way in and out costs, at a usual size and at ten times it, as a command and as a call of the Python API.

    TECHTREND_TEST_DATA=... python -m benchmarks.interfaces [ingest] [results] [--cpu] [--cache FOLDER]

A command is a whole process. A call is timed in this process, whose imports and models are warm. Each `ingest` goes
into an empty home. The others run on a home after `trends --all`, each `topic` on a subject that it has not yet seen.
Patents, papers, macro series and earnings are synthetic, and the rest is real.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect, sync_playwright

import techtrend
from benchmarks.synthetic import documents, save

DATA = Path(os.environ["TECHTREND_TEST_DATA"])
USUAL_ROWS = {
    "patents": 3_000,
    "papers": 3_000,
    "news": 40_000,
    "prices": 14_000,
    "posts": 2_000,
    "tweets": 6_000,
    "macro": 3_000,
    "earnings": 1_000,
}
SUBJECTS = {"command": ("machine learning", "ray tracing"), "API": ("deep learning", "nuclear fuel")}
COMPANY = "Nvidia"


def table(kind, rows):
    if kind in ("patents", "papers"):
        return documents(kind, rows)
    if kind == "news":
        return pd.concat(map(pd.read_parquet, sorted(DATA.glob("news/hn-*")))).tail(rows)
    if kind == "prices":
        return pd.concat(pd.read_csv(path).assign(ticker=path.stem) for path in sorted(DATA.glob("prices/tech/*")))[
            :rows
        ]
    if kind in ("posts", "tweets"):
        path = "posts/questions-2009-2011.parquet" if kind == "posts" else "stocknet/tweets.parquet"
        return pd.read_parquet(DATA / path)[:rows]
    series, quarter = np.divmod(np.arange(rows), 100)
    names, days = [f"S{number}" for number in series], pd.date_range("2000-03-31", periods=100, freq="QE")[quarter]
    values = np.random.default_rng(0).uniform(1, 2, rows).round(2)
    if kind == "macro":
        return pd.DataFrame({"series": names, "date": days, "value": values, "release_date": days + pd.offsets.Day(30)})
    return pd.DataFrame({"ticker": names, "period_end_date": days, "eps": values})


def timed(work, *arguments, **keywords):
    clock = (lambda: sum(os.times()[:4])) if options.cpu else time.perf_counter
    started = clock()
    work(*arguments, **keywords)
    return clock() - started


def command(home, *arguments):
    program = [sys.executable, "-m", "techtrend", "--offline", "--home", home]
    return timed(subprocess.run, [*program, *arguments], check=True, capture_output=True)


def ingest(folder, times):
    for kind, rows in USUAL_ROWS.items():
        path = folder / f"{kind}.csv"
        own = table(kind, rows * times)
        save(own, path) if kind in ("patents", "papers") else own.to_csv(path, index=False)
        work = f"ingest {kind} ({rows:,} rows)"
        yield work, "command", command(folder / f"{kind}-command", "ingest", kind, path)
        yield work, "API", timed(techtrend.ingest, kind, path, home=folder / f"{kind}-api")


def results(folder, times):
    home = folder / "home"
    for kind in ("patents", "news"):
        techtrend.ingest(kind, save(table(kind, USUAL_ROWS[kind] * times), folder / f"{kind}.parquet"), home=home)
    (home / "cache").symlink_to(options.cache)
    techtrend.trends(all=True, home=home, offline=True)
    # These build the index, and read what no earlier call has read.
    techtrend.topic("indexing", home=home)
    techtrend.profile(COMPANY, home=home)
    ways = {"command": lambda subject: command(home, "topic", subject, "--format", "html")}
    ways["API"] = partial(timed, techtrend.topic, format="html", home=home)
    for way, look_up in ways.items():
        yield "topic, the slower of two", way, max(map(look_up, SUBJECTS[way]))
    yield "profile", "command", command(home, "profile", COMPANY)
    yield "profile", "API", timed(techtrend.profile, COMPANY, home=home)
    for suffix in ("html", "md", "xlsx", "pptx"):
        yield f"report, {suffix}", "command", command(home, "report", "--format", suffix)
        yield f"report, {suffix}", "API", timed(techtrend.brief, format=suffix, home=home)
    yield from in_browser(techtrend.brief(home=home))


def in_browser(path):
    """Always by the wall clock."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.goto(path.as_uri(), wait_until="commit")
        page.locator("#document-list").wait_for()
        yield "the brief, until usable", "browser", page.evaluate("performance.now()") / 1000
        started = time.perf_counter()
        page.fill("#word", "neural")
        expect(page.locator("#document-list [role=status]")).to_contain_text("match")
        yield "the brief, first search", "browser", time.perf_counter() - started


PARTS = {part.__name__: part for part in (ingest, results)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=" ".join(PARTS))
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy machine")
    parser.add_argument("--cache", type=Path, help="keep the readings here; `topic` then knows its subjects next time")
    options, measured = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        options.cache = (options.cache or Path(scratch, "cache")).absolute()
        options.cache.mkdir(exist_ok=True)
        for times in (1, 10):
            (folder := Path(scratch, str(times))).mkdir()
            measured += [(*row, times) for part in options.parts for row in PARTS[part](folder, times)]
    rows = pd.DataFrame(measured, columns=["work", "way", "seconds", "times"])
    seconds = rows.pivot_table("seconds", ["work", "way"], "times", sort=False).set_axis(["usual", "ten times"], axis=1)
    print(seconds.assign(ratio=seconds["ten times"] / seconds["usual"]).round(2).to_string())
