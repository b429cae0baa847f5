"""`demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import techtrend
from techtrend.cli.commands.chain import show_run
from techtrend.cli.output import say

commands = Typer()


@commands.command(rich_help_panel="Get started")
def demo(
    home: Annotated[
        Path | None, Option(help="An unused folder. Else one under ~/techtrend-demo.", metavar="DIR")
    ] = None,
    seed: Annotated[int, Option(help="Another seed plants other trends.")] = 0,
) -> None:
    """Run the whole chain on a synthetic sample. Needs no keys."""
    result = techtrend.demo(home=home, seed=seed)
    say("Synthetic sample: every company, headline, price and patent below is made up.")
    show_run(result)
