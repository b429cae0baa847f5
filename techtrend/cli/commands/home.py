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
        say(f"\nNext: techtrend run --field {shlex.quote(field)}")
        say("It fetches the field's papers from OpenAlex, which needs no key.")
        say(f"\nTo add patents with no key, open this search and export it as CSV:\n{setup.search_link}")
        say(f"Or run {setup.bigquery_file} on Google's BigQuery.")
        say(f"Save the export in {setup.patent_inbox}, and run again.")
