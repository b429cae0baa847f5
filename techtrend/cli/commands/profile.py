"""`profile`."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption, OfflineOption
from techtrend.cli.output import say

commands = Typer()


@commands.command(rich_help_panel="Read the results")
def profile(
    companies: Annotated[
        list[str] | None, Argument(help="One company, or several to compare.", metavar="COMPANY...")
    ] = None,
    output_format: Annotated[
        Literal["html", "md", "xlsx"], Option("--format", help="html writes the page, xlsx a workbook; md prints it.")
    ] = "html",
    ours: Annotated[bool, Option("--ours", help="Add your own company, with its gaps and its new rivals.")] = False,
    as_of: AsOfOption = None,
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """One page on what a company is moving into and out of, or on how several compare."""
    answer = techtrend.profile(
        companies or (), format=output_format, ours=ours, as_of=as_of, field=field, offline=offline, home=home
    )
    say(str(answer.page).rstrip())
