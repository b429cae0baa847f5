"""`topic`."""

from typing import Annotated

from typer import Argument, Typer

import techtrend
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import say, show_frame

commands = Typer()

_BAR_WIDTH = 24


@commands.command(rich_help_panel="Read the results")
def topic(
    text: Annotated[str, Argument(help='Any subject, such as "solid-state batteries".')],
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Look up a subject in the news, patents and papers."""
    from techtrend.report.wording import counted

    found = techtrend.topic(text, as_of=as_of, preset=preset, field=field, offline=offline, home=home)
    counts = f"{counted(found.headlines, 'headline')} and {counted(found.families, 'patent family', 'patent families')}"
    counts = f"{counted(found.papers, 'paper')}, {counts}" if found.papers else counts
    say(f"{found.text}, as of {found.as_of}{' (synthetic data)' * found.synthetic}: {counts}.")
    if found.too_little_evidence:
        say("Too little evidence. Try other words, or load news, patents or papers on it.")
    else:
        for kind, years in found.shares.groupby("kind"):
            if years["matches"].any():
                bars = ["█" * round(_BAR_WIDTH * share / years["share"].max()) for share in years["share"]]
                columns = {"year": "", "matches": ",", "total": ",", "per_10,000": ",.1f", "_": ""}
                shown = years.assign(**{"per_10,000": years["share"] * 10_000, "_": bars})
                show_frame(f"Share of the {kind} that you loaded", shown, columns)
        if len(found.companies):
            columns = dict.fromkeys(["families", *["papers"] * bool(found.papers), "headlines"], ",")
            show_frame("Companies", found.companies, {"company": "", **columns})
        if len(found.trends):
            show_frame("Nearest trends", found.trends, {"name": "", "status": "", "growth": "+z.0%", "families": ","})
            if found.trends["outdated"].any():
                say("These trends are outdated: they rest on a load that was undone. Run `techtrend trends` again.")
    if len(found.examples):
        show_frame("Best examples", found.examples, {"kind": "", "date": "%Y-%m-%d", "title": "", "url": ""})
