"""Fifty `kill -9`s at random moments of loading, analysing and publishing, on the synthetic sample.

python -m benchmarks.kills
"""

import tempfile
from datetime import date
from pathlib import Path
from random import Random

import techtrend
from techtrend.core.home import Home
from techtrend.sources.sample import write_sample
from tests.faults.killing import PHASES, Scene

KILLS = 50

with tempfile.TemporaryDirectory() as scratch:
    home, random = Home(Path(scratch) / "sample"), Random(0)
    write_sample(home, seed=0, today=date.today())
    home.cache.mkdir()
    for kind in ("news", "patents"):
        techtrend.ingest(kind, home.inbox(kind), home=home.root)
    for place, phase in enumerate(PHASES):
        scene = Scene(phase, home, Path(scratch) / phase)
        landed = [scene.kill_at(random.random()) for _ in range(place, KILLS, len(PHASES))]
        print(f"{phase}: {len(landed)} kills, {sum(landed)} before the work ended; the home was whole after each")
