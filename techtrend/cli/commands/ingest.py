"""`ingest` and `undo`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

import techtrend
from techtrend.cli.options import FieldOption, HomeOption, OfflineOption
from techtrend.cli.output import say, show_notices
from techtrend.core.home import KINDS

if TYPE_CHECKING:
    from techtrend.storage.loads import Load

commands = Typer()
_MOST_NAMED = 60


@commands.command(rich_help_panel="Load data")
def ingest(
    kind: Annotated[str, Argument(help=f"One of: {', '.join(KINDS)}.")],
    paths: Annotated[list[Path] | None, Argument(help="Files or folders. With none, the kind is fetched.")] = None,
    ticker: Annotated[str | None, Option(help="For a file whose content and name give none.")] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024, if the file does not tell.")
    ] = None,
    decimal_comma: Annotated[
        bool | None, Option("--decimal-comma/--decimal-point", help="How to read 1,234, if the file does not tell.")
    ] = None,
    column: Annotated[
        list[str] | None, Option(metavar="NAME=HEADING", help="Read this heading as our column NAME. May be repeated.")
    ] = None,
    field: FieldOption = None,
    companies: Annotated[
        list[str] | None, Option("--company", metavar="NAME", help="Keep only this company's patents. May be repeated.")
    ] = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Load files or folders, or fetch from the data services."""
    done = techtrend.ingest(
        kind,
        *(paths or ()),
        ticker=ticker,
        day_first=day_first,
        decimal_comma=decimal_comma,
        columns=dict(map(_name_and_heading, column or ())),
        field=field,
        companies=companies or (),
        offline=offline,
        home=home,
    )
    for line in _by_file(done.loads) if paths else _by_source(done.loads):
        say(line)
    for path in done.companions:
        if path not in done.failed:
            say(f"{path.name}: joined to the other files")
    loaded, rejected = sum(load.rows_loaded for load in done.loads), sum(load.rows_rejected for load in done.loads)
    if len(done.loads) != 1:
        say(f"In all: {loaded:,} rows loaded, {rejected:,} rejected.")
    if rejected:
        say("To see the rejected rows: techtrend sql 'FROM rejected_rows'")
    show_notices(done.notices)
    if any(notice.level == "error" for notice in done.notices):
        raise Exit(1)


@commands.command(rich_help_panel="Load data")
def undo(
    load_id: Annotated[int, Argument(help="As `ingest` printed it. The view `loads` lists them all.")],
    home: HomeOption = None,
) -> None:
    """Withdraw the rows of a load that was made by mistake."""
    load = techtrend.undo(load_id, home=home)
    say(f"Undid load {load_id}: {load.rows_loaded:,} rows of {load.kind} from {load.origin}.")
    say("Results that rested on them are marked as outdated until the next run.")


def _name_and_heading(option: str) -> tuple[str, str]:
    name, _, heading = option.partition("=")
    if not name.strip() or not heading.strip():
        raise BadParameter(f"Write NAME=HEADING, as in title=Headline, and not '{option}'.", param_hint="--column")
    return name.strip().lower(), heading


def _by_file(loads: list[Load]) -> Iterator[str]:
    """Files that leave the same columns unused, as a folder's mostly do, name them once."""
    named = set()
    for load in loads:
        yield _describe(load)
        if load.unused_columns and load.unused_columns not in named:
            named.add(load.unused_columns)
            more = len(load.unused_columns) - _MOST_NAMED
            names = ", ".join(" ".join(name.split())[:60] for name in load.unused_columns[:_MOST_NAMED])
            yield f"  Columns not used: {names}" + (f" and {more:,} more" if more > 0 else "")
    if named:
        yield "To use one of those columns, load the file again with --column NAME=HEADING."


def _by_source(loads: list[Load]) -> Iterator[str]:
    """Each page of a fetch is a load, and a backfill has hundreds."""
    for origin in dict.fromkeys(load.origin for load in loads):
        own = [load for load in loads if load.origin == origin]
        new = [load for load in own if not load.repeated]
        loaded, rejected = sum(load.rows_loaded for load in new), sum(load.rows_rejected for load in new)
        if len(new) > 1:
            yield f"{origin}: {loaded:,} rows loaded, {rejected:,} rejected ({len(new):,} loads; see `loads`)"
        else:
            yield _describe((new or own)[0])


def _describe(load: Load) -> str:
    name = Path(load.origin).name if Path(load.origin).is_absolute() else load.origin
    if load.repeated:
        return f"{name}: already loaded (load {load.load_id})"
    if load.load_id is None:
        return f"{name}: no rows"
    tickers = f"{len(load.tickers)} tickers" if len(load.tickers) > 3 else ", ".join(load.tickers)
    series = f"{len(load.series)} series" if len(load.series) > 3 else ", ".join(load.series)
    reading = load.query if load.kind == "tweets" and load.layout != "x" else None
    details = ", ".join(filter(None, [f"load {load.load_id}", load.layout, tickers, series, reading]))
    withdrawn = f"; {load.rows_withdrawn:,} of its earlier version withdrawn" if load.rows_withdrawn else ""
    lines = [
        f"{name}: {load.rows_loaded:,} rows loaded, {load.rows_rejected:,} rejected ({details})",
        f"{load.rows_new:,} new, {load.rows_changed:,} changed, {load.rows_already_there:,} already there{withdrawn}",
        *(f"{count:,} rejected: {reason}" for reason, count in list(load.reasons.items())[:5]),
        *(f"{count:,} kept with an empty cell: {reason}" for reason, count in load.unread_cells.items()),
        *load.notes,
    ]
    return "\n  ".join(lines)
