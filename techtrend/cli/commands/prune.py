"""`prune`."""

from typing import Annotated

from typer import Option, Typer

import techtrend
from techtrend.cli.options import HomeOption
from techtrend.cli.output import say, show_rows

commands = Typer()


@commands.command(rich_help_panel="Keep it running")
def prune(
    keep_days: Annotated[int, Option(help="Keep all that was computed in the last N days.", metavar="N")] = 90,
    past_calls: Annotated[
        bool, Option("--past-calls", help="Also give up the old rankings that are kept to be graded.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help="Delete them. Without this, they are only listed.")] = False,
    home: HomeOption = None,
) -> None:
    """Free disk space: delete old results, old briefs and stale caches, but no loaded data."""
    found = techtrend.prune(keep_days=keep_days, past_calls=past_calls, yes=yes, home=home)
    if not (found.runs or found.briefs or found.caches):
        say(f"Nothing to delete: all that is stored is from the last {keep_days} days, or is still needed.")
        return
    rows = [
        (f"runs' results ({found.rows:,} rows)", found.runs, found.result_bytes),
        ("briefs", len(found.briefs), found.brief_bytes),
        ("cache files", len(found.caches), found.cache_bytes),
    ]
    headers = ["deleted" if found.deleted else "would delete", "count", "MB"]
    show_rows(None, headers, [(what, f"{count:,}", f"{size / 1e6:,.1f}") for what, count, size in rows if count])
    graded = "" if past_calls else ", each quarter's last ranking (for grading)"
    say(f"\nKept: loaded data, the newest results of every scope{graded} and the last {keep_days} days.")
    if found.deleted:
        say(f"Freed {found.total_bytes / 1e6:,.0f} MB.")
    else:
        say(f"Nothing was deleted. Add --yes to free about {found.total_bytes / 1e6:,.0f} MB; that cannot be undone.")
