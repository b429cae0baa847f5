"""The work that gets killed: `python victim.py PHASE HOME FILES`. It prints "ready", then a line per file loaded."""

import sys
from pathlib import Path

import techtrend
from techtrend.api import ingest, news, trends  # noqa: F401
from techtrend.core.home import Home
from techtrend.storage.publish import publish_snapshot
from techtrend.storage.warehouse import Warehouse


def loading(home, files):
    for path in sorted(files.iterdir()):
        techtrend.ingest("news", path, home=home.root)
        print(path, flush=True)


def analysing(home, files):
    techtrend.bursts(home=home.root)
    techtrend.trends(home=home.root)


def publishing(home, files):
    for _ in range(4):
        publish_snapshot(Warehouse(home))


PHASES = {phase.__name__: phase for phase in (loading, analysing, publishing)}

if __name__ == "__main__":
    print("ready", flush=True)
    PHASES[sys.argv[1]](Home(Path(sys.argv[2])), Path(sys.argv[3]))
    print("done", flush=True)
