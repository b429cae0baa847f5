"""`topic`."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, DocumentsOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import say, show_frame

if TYPE_CHECKING:
    from techtrend.core.dossier import Topic

commands = Typer()

_BAR_WIDTH, _SHOWN_YEARS, _SHOWN_READING = 24, 10, 5


@commands.command(rich_help_panel="Read the results")
def topic(
    text: Annotated[str, Argument(help='Any subject, such as "solid-state batteries".')],
    output_format: Annotated[
        Literal["html", "md", "xlsx"] | None,
        Option("--format", help="html writes one page, xlsx a workbook; md prints it. Else the short form."),
    ] = None,
    documents: DocumentsOption = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """A dossier on any technology: its stage, who leads, and what to read."""
    found = techtrend.topic(
        text,
        format=output_format,
        documents=documents,
        as_of=as_of,
        preset=preset,
        field=field,
        offline=offline,
        home=home,
    )
    if found.page is None:
        _show(found)
    else:
        say(str(found.page).rstrip())


def _show(found: Topic) -> None:
    from techtrend.report.dossier_words import Words

    words = Words(found)
    say(f"{found.text}, as of {found.as_of}{' (synthetic data)' * found.synthetic}: {words.counts}.")
    for paragraph in filter(None, [words.stand_in, words.verdict, *words.beside_verdict]):
        say(f"\n{paragraph}")
    if not found.too_little_evidence:
        for kind, years in found.shares[found.shares["drawn"]].groupby("kind"):
            if (years := years.tail(_SHOWN_YEARS))["matches"].any():
                bars = ["█" * round(_BAR_WIDTH * share / years["share"].max()) for share in years["share"]]
                columns = {"year": "", "matches": ",", "total": ",", "share": ".2%", "_": ""}
                show_frame(f"Share of the {kind} that you loaded", years.assign(_=bars), columns)
        if len(found.companies):
            columns = {name: "," for name in ("families", "papers", "headlines") if getattr(found, name)}
            named = found.companies.rename(columns={"company": "organisation"})
            show_frame("Organisations", named, {"organisation": "", **columns})
    if len(found.trends):
        trends = found.trends.rename(columns={"families": "matches"})
        show_frame("Nearest trends", trends, {"name": "", "status": "", "growth": "+z.0%", "matches": ","})
        if found.trends["outdated"].any():
            say("These trends are outdated: they rest on a load that was undone. Run `techtrend trends` again.")
    if len(found.reading):
        reading = found.reading.head(_SHOWN_READING).rename(columns={"publication_date": "year"})
        show_frame("To read first", reading, {"year": "%Y", "title": "", "reason": "", "url": ""})
    if len(news := found.examples[found.examples["kind"] == "news"]):
        show_frame("Headlines", news, {"date": "%Y-%m-%d", "title": "", "url": ""})
    if words.suggestion:
        say(f"\n{words.suggestion}")
    if not found.too_little_evidence:
        say("\nFor the whole dossier as one page, add `--format html`.")
