"""`serve`, `status` and `doctor`."""

from typing import Annotated

from typer import Exit, Option, Typer

import techtrend
from techtrend.cli.options import HomeOption, OfflineOption
from techtrend.cli.output import say, show_rows

commands = Typer()
_PANEL = "Keep it running"


@commands.command(rich_help_panel=_PANEL)
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="The UI's port on 127.0.0.1; 0 picks a free one.")] = 4200,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Refresh the results nightly and monthly, with Prefect's UI."""
    techtrend.serve(port=port, home=home, offline=offline)


@commands.command(rich_help_panel=_PANEL)
def status(home: HomeOption = None) -> None:
    """Show how fresh the data is and how the last runs went."""
    found = techtrend.status(home=home)
    say(f"Home:      {found.home}")
    say(f"Brief:     {found.brief or 'none yet; `techtrend run` writes one'}")
    if found.ui:
        say(f"Schedules: on; the UI is at {found.ui} and the briefs are at {found.ui}/briefs/")
    elif found.serving:
        say(f"Schedules: on, through the Prefect server whose API is {found.serving}")
    else:
        say("Schedules: off; `techtrend serve` starts them")
    if found.running:
        say(f"Running:   {found.running}")
    for title, rows in found.tables.items():
        show_rows(title.capitalize(), [name.replace("_", " ") for name in rows[0]], ([*row.values()] for row in rows))


@commands.command(rich_help_panel=_PANEL)
def doctor(
    online: Annotated[bool, Option("--online", help="Also ask each configured source one small question.")] = False,
    home: HomeOption = None,
) -> None:
    """Find what is missing or broken, and say how to mend it."""
    checks = techtrend.doctor(home=home, online=online)
    show_rows(None, ["check", "result", "finding"], checks)
    if any(check.failed for check in checks):
        raise Exit(1)
