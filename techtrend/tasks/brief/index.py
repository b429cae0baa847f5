"""The briefs that a home holds, by field."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from techtrend.core.home import Home
from techtrend.storage.snapshot import query_snapshot
from techtrend.storage.status import RUN_SCOPES

_BRIEF = re.compile(r"brief-(?P<as_of>\d{4}-\d\d-\d\d)(?:-(?P<marks>[\w-]*))?-run(?P<run>\d+)(?:-\d+)?\.html")
_LATEST = re.compile(r"latest(-[\w-]*)?\.html")


@dataclass(frozen=True)
class Brief:
    file_name: str
    as_of: str
    covers: str
    """Its scope and preset, as far as the file's name tells them."""
    written_at: datetime
    current: bool
    """Of a live run of the standing scope, and so no replay or one-off question."""


def brief_file(home: Home, name: str) -> Path | None:
    """None unless the name is that of a brief. Other files in the folder, and links out of it, are not briefs."""
    path = home.reports / name
    named_so = _BRIEF.fullmatch(name) or _LATEST.fullmatch(name)
    return path if named_so and path.is_file() and not path.is_symlink() else None


def briefs_by_field(home: Home) -> dict[str, list[Brief]]:
    """The default scope, under "", and then each field. Its newest current brief is first, then the others by age."""
    runs = {row[0]: row[1:] for row in query_snapshot(home, RUN_SCOPES).rows} if home.snapshot.exists() else {}
    found: dict[str, list[Brief]] = {}
    for path in home.reports.glob("brief-*.html"):
        # A run that is still under way is not in the snapshot yet.
        if (parts := _BRIEF.fullmatch(path.name)) and int(parts["run"]) in runs and brief_file(home, path.name):
            field, current = runs[int(parts["run"])]
            written_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            brief = Brief(path.name, parts["as_of"], (parts["marks"] or "").replace("-", " "), written_at, current)
            found.setdefault(field or "", []).append(brief)
    for briefs in found.values():
        briefs.sort(key=lambda brief: brief.written_at, reverse=True)
        newest = max(briefs, key=lambda brief: (brief.current, brief.as_of))
        briefs.sort(key=lambda brief: brief is not newest)
    return dict(sorted(found.items()))
