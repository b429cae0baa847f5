"""The briefs and caches that `prune` may delete."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from techtrend.core.home import Home
from techtrend.core.run import utc_now

_BRIEF = re.compile(r"brief-\d{4}-\d\d-\d\d(?:-[\w-]*)?-run(?P<run>\d+)(?:-\d+)?\.(?:html|xlsx|pptx)")
# Longer than the wait between two monthly runs, whose caches are not stale.
_UNUSED_FOR = timedelta(days=45)


def old_briefs(home: Home, run_ids: Collection[int], before: datetime) -> list[Path]:
    """Of these runs, in any format. Profiles, dossiers and files that the user renamed are not briefs."""
    named = ((path, _BRIEF.fullmatch(path.name)) for path in _files(home.reports.glob("brief-*")))
    theirs = (path for path, parts in named if parts and int(parts["run"]) in run_ids)
    return [path for path in theirs if path.stat().st_mtime < _seconds(before)]


def stale_caches(home: Home, before: datetime) -> list[Path]:
    """Those of an earlier version or model, and the models of replays, that nothing has used for a long time.

    Not every disk records when a file was read, so the newest cache of each kind stays whatever its age.
    """
    caches = sorted(_files(home.cache.glob("*")), key=_last_used)
    newest_of_kind = {path.name.partition("-")[0]: path for path in caches}
    others = [*sorted(set(caches) - set(newest_of_kind.values())), *_files((home.models / "replay").rglob("*"))]
    unused_since = _seconds(min(before, utc_now() - _UNUSED_FOR))
    return [path for path in others if _last_used(path) < unused_since]


def _files(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and not path.is_symlink())


def _last_used(path: Path) -> float:
    times = path.stat()
    return max(times.st_atime, times.st_mtime)


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()
