"""`run`."""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

import techtrend
from techtrend.cli.commands.trends import show_findings
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import say, show_frame, show_notices

if TYPE_CHECKING:
    from techtrend.api.chain import RunResult

commands = Typer()

_TRENDS_SHOWN = 10
_COMPANIES_SHOWN = 15


@commands.command(rich_help_panel="Get started")
def run(
    companies: Annotated[
        list[str] | None, Option("--company", help="Also follow this company. Repeat for more.", metavar="NAME")
    ] = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Run the whole chain, from the news to the brief."""
    show_run(techtrend.run(companies or (), home=home, as_of=as_of, preset=preset, field=field, offline=offline))


def show_run(result: RunResult) -> None:
    """Ends with the brief's path, and then exits with 1 if a step failed."""
    from techtrend.analysis.trends.ranking import as_shown

    when = f"as of {result.as_of}{' (synthetic data)' if result.synthetic else ''}"
    selected = result.company_signals.query("selected").sort_values("rank")
    if not selected.empty:
        families = selected["families"].map(lambda n: f"{n:,.0f}" if n else "no patents loaded", "ignore")
        shown = selected.assign(news=selected["state"].fillna("no burst"), patent_families=families).head(
            _COMPANIES_SHOWN
        )
        columns = dict.fromkeys(["company", "ticker", "news", "outlook", "patent_families"], "")
        show_frame(f"Companies {when}{_part(len(shown), len(selected))}", shown, columns)
    show_findings(result.findings)
    ranked = as_shown(result.trends)
    if not ranked.empty:
        shown = ranked.head(_TRENDS_SHOWN)
        columns = {"rank": ".0f", "name": "", "status": "", "families": ",", "share": ".1%", "p_new_high": ".0%"}
        show_frame(f"The forecast {when}{_part(len(shown), len(ranked))}", shown, columns | {"evidence": ""})
    say()
    show_notices(result.notices)
    say(str(result.brief))
    if result.failed_steps:
        raise Exit(1)


def _part(shown: int, count: int) -> str:
    return f", the first {shown} of {count}" if shown < count else ""
