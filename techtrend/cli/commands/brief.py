"""`report`."""

from typing import Annotated, Literal

from typer import Option, Typer

import techtrend
from techtrend.cli.options import DocumentsOption, HomeOption, OfflineOption
from techtrend.cli.output import say

commands = Typer()


@commands.command(rich_help_panel="Read the results")
def report(
    output_format: Annotated[
        Literal["html", "md", "xlsx", "pptx"],
        Option("--format", help="html writes the page, xlsx a workbook and pptx slides; md prints the first screen."),
    ] = "html",
    as_of: Annotated[
        str | None, Option("--as-of", help="The results of this day (YYYY-MM-DD).", metavar="DATE")
    ] = None,
    preset: Annotated[str | None, Option(help="The results of this preset: default or paper.", metavar="NAME")] = None,
    field: Annotated[str | None, Option(help="The results of one of your fields.", metavar="NAME")] = None,
    companies: Annotated[
        list[str] | None, Option("--company", help="The results of `trends --company`. Repeatable.", metavar="NAME")
    ] = None,
    everyone: Annotated[bool, Option("--all", help="The results of `trends --all`.")] = False,
    documents: DocumentsOption = None,
    home: HomeOption = None,
    _offline: OfflineOption = False,
) -> None:
    """Write the brief from the newest stored results. Computes nothing."""
    answer = techtrend.brief(
        format=output_format,
        home=home,
        as_of=as_of,
        preset=preset,
        field=field,
        companies=companies or (),
        all=everyone,
        documents=documents,
    )
    say(str(answer).rstrip())
