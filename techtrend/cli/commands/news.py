"""`bursts`."""

from enum import StrEnum
from typing import Annotated

from typer import Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import say, show_frame, show_notices

commands = Typer()


class Method(StrEnum):
    kleinberg = "kleinberg"
    macd = "macd"


@commands.command(rich_help_panel="Run one step")
def bursts(
    since: Annotated[
        str | None,
        Option(help="Rank over the whole span from this day. Else recent bursts count most.", metavar="DATE"),
    ] = None,
    method: Annotated[Method | None, Option(help="The detector. Else news.method, kleinberg at first.")] = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Find the themes and companies that burst in the news."""
    found = techtrend.bursts(
        since=since, method=method and method.value, as_of=as_of, preset=preset, field=field, offline=offline, home=home
    )
    companies = found.companies[found.companies.selected | (found.companies["rank"] <= 15)]
    companies = companies.assign(selected=companies.selected.map({True: "yes", False: "no"}))
    technology = found.themes.technology_rank.notna()
    span = {"name": "", "start_date": "", "end_date": "", "state": "", "stories": ",", "weight": ".4g"}
    signal = {"rank": "", "company": "", "ticker": "", "burst_weight": ".4g", "state": "", "selected": "", "reason": ""}
    review = {"name": "", "burst_weight": ".4g", "headline": ""}
    for title, frame, columns in (
        ("Companies", companies, signal),
        (
            "Technology themes",
            found.themes[technology].sort_values("technology_rank").head(10),
            {"theme_id": ""} | span,
        ),
        ("Other themes", found.themes[~technology].head(5), {"theme_id": ""} | span),
        ("Bursting organisations that match no company", found.review.head(8), review),
    ):
        if len(frame):
            show_frame(title, frame, columns)
    if len(found.review):
        say(f"\nTo follow one, paste into techtrend.toml:\n{found.review.watchlist_entry.iloc[0]}")
    if len(found.bursts):
        say(f"\n{len(found.bursts):,} bursts. `techtrend sql` has the views `bursts` and `burst_headlines`.")
    show_notices(found.notices)
