"""Killing real processes at chosen moments, and checking the home that they leave."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb

import techtrend
from techtrend.core.home import Home

VICTIM = Path(__file__).with_name("victim.py")
PHASES = ("loading", "analysing", "publishing")
_RESULTS = (
    "FROM news",
    "SELECT term, start_date, end_date, round(weight, 6) FROM latest.bursts",
    "SELECT trend_id, rank, name, families, status FROM latest.trends",
    "SELECT trend_id, family_id FROM latest.trend_patents",
)
_HALF_DONE = (
    """FROM loads LEFT JOIN (SELECT load_id, count(*) AS stored FROM observed.news GROUP BY 1) USING (load_id)
    WHERE kind = 'news' AND stored IS DISTINCT FROM rows_loaded""",
    "FROM observed.news ANTI JOIN loads USING (load_id)",
    "FROM computed.trends ANTI JOIN (FROM steps WHERE step = 'trends') USING (run_id)",
    """FROM (SELECT run_id, sum(families) AS counted FROM computed.trends GROUP BY 1)
    FULL JOIN (SELECT run_id, count(*) AS listed FROM computed.trend_patents GROUP BY 1) USING (run_id)
    WHERE counted IS DISTINCT FROM listed""",
)


class Scene:
    """One phase: a clean run gives its duration and its results, which each killed run must reach when it is rerun."""

    def __init__(self, phase, loaded, folder):
        self.phase, self.loaded, self.folder = phase, loaded, folder
        self.files = folder / "files"
        self.files.mkdir(parents=True)
        for day in range(1, 5):
            stories = (f"2020-01-0{day},Story {number} of day {day}" for number in range(3000))
            (self.files / f"{day}.csv").write_text("\n".join(["published_at,title", *stories]))
        # The first run fills the cache, so the second is the one whose length is like the others'.
        for _ in range(2 if phase == "analysing" else 1):
            home = self._fresh_home()
            self.seconds = self._finish(home)
        self.expected = self._results(home)

    def kill_at(self, fraction):
        """Returns whether the process was still at work when it was killed."""
        home = self._fresh_home()
        with self._start(home) as process:
            time.sleep(fraction * self.seconds)
            process.kill()
            printed = process.stdout.read().splitlines()

        for file in (home.warehouse, home.snapshot):
            with duckdb.connect(file, read_only=True) as connection:
                for query in _HALF_DONE:
                    assert not connection.execute(query).fetchall(), f"{file.name} is half written: {query}"
                origins = {origin for (origin,) in connection.execute("SELECT origin FROM loads").fetchall()}
                assert set(printed) - {"done"} <= origins, f"{file.name} lost an acknowledged load"
        self._finish(home)
        assert self._results(home) == self.expected
        assert not list(home.root.glob(".*draft*"))
        return "done" not in printed

    def _fresh_home(self):
        home = Home(self.folder / "home")
        shutil.rmtree(home.root, ignore_errors=True)
        shutil.copytree(self.loaded.root, home.root, ignore=shutil.ignore_patterns("cache", "inbox"))
        home.cache.symlink_to(self.loaded.cache)
        return home

    def _start(self, home):
        command = [sys.executable, VICTIM, self.phase, home.root, self.files]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert process.stdout.readline() == "ready\n"
        return process

    def _finish(self, home):
        with self._start(home) as process:
            started = time.perf_counter()
            assert "done\n" in iter(process.stdout.readline, "")
            return time.perf_counter() - started

    def _results(self, home):
        return [techtrend.sql(f"FROM ({query}) ORDER BY ALL", home=home.root).rows for query in _RESULTS]
