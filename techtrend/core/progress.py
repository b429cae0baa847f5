"""Progress goes to standard error: bars on a terminal, log lines everywhere."""

import logging
from collections.abc import Iterable

from rich.console import Console
from rich.markup import escape
from rich.progress import track as rich_track

log = logging.getLogger("techtrend")
stderr = Console(stderr=True)


def track[Item](items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    return rich_track(
        items, escape(description), total=total, console=stderr, transient=True, disable=not stderr.is_terminal
    )
