"""The whole chain on a synthetic sample."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from techtrend.api.chain import run
from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.run import utc_now
from techtrend.core.toml import read_toml
from techtrend.sources.sample import write_sample

if TYPE_CHECKING:
    from techtrend.api.chain import RunResult


def demo(*, home: str | Path | None = None, seed: int = 0) -> RunResult:
    """Write a synthetic sample into a home of its own, and run the whole flow on it. It needs no keys.

    A home that holds anything else is never used, so made-up rows cannot mix with real ones.
    """
    if seed < 0:
        raise InputError("The seed must be 0 or more.")
    today = utc_now().date()
    chosen = Home.locate(home)
    if not home and not (os.environ.get("TECHTREND_HOME") and _can_hold_sample(chosen, seed)):
        chosen = Home.locate(f"~/techtrend-demo/{today}-seed-{seed}")
    if not _can_hold_sample(chosen, seed):
        raise InputError(f"{chosen.root} already holds other data or settings. Give the demo a new folder with --home.")
    if not chosen.settings_file.exists():
        write_sample(chosen, seed, today)
    return run(home=chosen.root, offline=True)


def _can_hold_sample(home: Home, seed: int) -> bool:
    if home.settings_file.exists():
        settings = read_toml(home.settings_file)
        return bool(settings.get("synthetic")) and settings.get("seed") == seed
    return not home.warehouse.exists() and not any(path.is_file() for path in home.root.glob("inbox/**/*"))
