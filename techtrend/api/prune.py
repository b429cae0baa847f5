"""Deleting old results, briefs and caches."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.run import utc_now
from techtrend.storage.pruning import delete_results, old_results
from techtrend.storage.publish import writing
from techtrend.tasks.health.old_files import old_briefs, stale_caches
from techtrend.tasks.runtime.locks import taking_turn

_MOST_DAYS = 36_500


@dataclass(frozen=True)
class Pruned:
    """What was deleted or, if `deleted` is false, what would be."""

    deleted: bool
    runs: int
    rows: int
    briefs: list[Path]
    caches: list[Path]
    result_bytes: int
    """Of the warehouse and its copies together. Until they are deleted it is an estimate."""
    brief_bytes: int
    cache_bytes: int

    @property
    def total_bytes(self) -> int:
        return self.result_bytes + self.brief_bytes + self.cache_bytes


def prune(
    *, keep_days: int = 90, past_calls: bool = False, yes: bool = False, home: str | Path | None = None
) -> Pruned:
    """Find the results and briefs of runs older than `keep_days`, and stale caches. Only `yes` deletes them.

    Loaded data and the newest results of every scope always stay. So does each quarter's last ranking, which is graded
    after three years, unless `past_calls` gives it up.
    """
    if not 0 <= keep_days <= _MOST_DAYS:
        raise InputError(f"--keep-days is a number of days from 0 to {_MOST_DAYS:,}.")
    folder, before = Home.locate(home), utc_now() - timedelta(days=keep_days)
    if not (folder.warehouse.exists() or folder.snapshot.exists()):
        raise InputError(f"Nothing is stored in {folder.root}, so there is nothing to prune.")
    databases = (folder.warehouse, folder.snapshot, folder.spare_snapshot)
    with taking_turn(folder):
        with writing(folder) as warehouse:
            results = old_results(warehouse, before, past_calls=past_calls)
            briefs, caches = old_briefs(folder, set(results.run_ids), before), stale_caches(folder, before)
            file_bytes, at_first = (_size(briefs), _size(caches)), _size(databases)
            if not yes:
                estimate = results.size * sum(path.exists() for path in databases)
                return Pruned(False, results.runs, results.rows, briefs, caches, estimate, *file_bytes)
            # The files go first, since a full disk has no room for the new warehouse.
            for path in (*briefs, *caches, folder.spare_snapshot):
                path.unlink(missing_ok=True)
            if results.runs:
                delete_results(warehouse, results.run_ids)
        # It is the snapshot that was just replaced, with all that was deleted.
        folder.spare_snapshot.unlink(missing_ok=True)
    return Pruned(True, results.runs, results.rows, briefs, caches, max(at_first - _size(databases), 0), *file_bytes)


def _size(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.exists())
