"""`companies`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption
from techtrend.cli.output import say, show_frame, show_rows

if TYPE_CHECKING:
    from techtrend.tasks.lookup.companies import Match

commands, companies = Typer(), Typer()
commands.add_typer(companies, name="companies", rich_help_panel="Get started")

DryRun = Annotated[bool, Option("--dry-run", help="Show what would match, and change nothing.")]


@companies.callback(invoke_without_command=True)
def _list_unless_asked_for_more(context: Context, home: HomeOption = None) -> None:
    """List, add and review companies."""
    context.obj = home
    if context.invoked_subcommand is None:
        list_companies(context, home)


@companies.command("list")
def list_companies(context: Context, home: HomeOption = None) -> None:
    """The watchlist, and every other company that is known."""
    known = techtrend.companies(home=home or context.obj)
    known = known.assign(followed=known["always"].map({True: "watchlist"}).mask(known["ours"], "ours"))
    show_frame(None, known, dict.fromkeys(["name", "ticker", "country", "followed"], ""))
    say("\nThose not on the watchlist come from a model-compiled list, and are followed while they burst in the news.")


@companies.command()
def add(
    context: Context,
    name: Annotated[str, Argument(help="A name or a ticker.")],
    ticker: Annotated[str | None, Option(help="Its Yahoo symbol.")] = None,
    alias: Annotated[list[str] | None, Option(help="Another name in headlines; repeat it for more.")] = None,
    applicant: Annotated[list[str] | None, Option(help="A name on its patents; repeat it for more.")] = None,
    ours: Annotated[bool | None, Option("--ours/--not-ours", help="It is your own company.")] = None,
    dry_run: DryRun = False,
    home: HomeOption = None,
) -> None:
    """Put a company on the watchlist, and show the applicants, headlines and ticker that it matches."""
    names = {"aliases": alias or (), "applicants": applicant or ()}
    match = techtrend.add_company(name, ticker=ticker, **names, ours=ours, dry_run=dry_run, home=home or context.obj)
    say(f"{match.company.name} {'would be' if dry_run else 'is'} on the watchlist{' as ours' * match.company.ours}.")
    say(f"Ticker: {_ticker(match)}")
    columns = {"applicant": "", "families": ","}
    if len(match.spellings):
        show_frame("Applicant spellings", match.spellings, columns)
    else:
        say("Patents: no loaded applicant matches.")
    if len(match.similar):
        show_frame("Similar, but not counted (add one with --applicant)", match.similar, columns)
    if match.headlines:
        title = f"{match.headlines:,} headlines, of which the newest" if match.headlines > 1 else "One headline"
        show_frame(title, match.newest_headlines, {"published_at": "%Y-%m-%d", "title": ""})
    else:
        say("Headlines: none that is loaded names it.")


@companies.command("import")
def import_companies(
    context: Context,
    path: Annotated[
        Path, Argument(help="A table with the column name, and perhaps ticker, aliases, applicants, ours.")
    ],
    dry_run: DryRun = False,
    home: HomeOption = None,
) -> None:
    """Put every company in a CSV or Excel file on the watchlist."""
    matches = techtrend.import_companies(path, dry_run=dry_run, home=home or context.obj)
    rows = ([match.company.name, _ticker(match), len(match.spellings), match.headlines] for match in matches)
    show_rows(None, ["company", "ticker", "applicant spellings", "headlines"], rows)
    say(f"\n{len(matches)} {'would be' if dry_run else 'is' if len(matches) == 1 else 'are'} on the watchlist.")


@companies.command()
def review(context: Context, as_of: AsOfOption = None, field: FieldOption = None, home: HomeOption = None) -> None:
    """Frequent applicants and bursting names that match no company."""
    found = techtrend.review_companies(as_of=as_of, field=field, home=home or context.obj)
    if len(found.applicants):
        show_frame("Frequent applicants", found.applicants, {"company": "", "families": ",", "last_publication": ""})
    if len(found.bursting):
        show_frame("Bursting in the news", found.bursting, {"name": "", "stories": ",", "headline": ""})
    anything = len(found.applicants) or len(found.bursting)
    say("\nFollow one with `techtrend companies add NAME`." if anything else "There is nothing to review.")


def _ticker(match: Match) -> str:
    if not match.company.ticker:
        return "none, so no price signal"
    return f"{match.company.ticker} ({match.price_days:,} days of prices loaded)"
