"""`init`."""

import shlex
from typing import Annotated

from typer import Option, Typer

import techtrend
from techtrend.cli.options import HomeOption
from techtrend.cli.output import say

commands = Typer()


@commands.command(rich_help_panel="Get started")
def init(
    field: Annotated[str | None, Option(help="Add a field of your own under this name.", metavar="NAME")] = None,
    about: Annotated[str | None, Option(help="A sentence that describes the field.", metavar="TEXT")] = None,
    home: HomeOption = None,
) -> None:
    """Write a commented settings file and the inbox folders."""
    setup = techtrend.init(field=field, about=about, home=home)
    say(f"Settings: {setup.settings_file}")
    say(f"Inbox:    {setup.patent_inbox.parent} (the next run loads what you drop into its folders)")
    if field:
        say(f"\nWith no key to a patent service, open this search and export it as CSV:\n{setup.search_link}")
        say(f"\nSave the file in {setup.patent_inbox}, then: techtrend run --field {shlex.quote(field)}")
