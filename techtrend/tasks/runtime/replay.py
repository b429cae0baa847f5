"""The one way back in time, which every backtest takes."""

from collections.abc import Callable, Sequence
from datetime import date

from techtrend.core.errors import InputError
from techtrend.core.progress import track
from techtrend.tasks.runtime.context import Context


def replay[Result, Scored](
    context: Context,
    origins: Sequence[date],
    compute: Callable[[Context], Result],
    score: Callable[[date, Result], Scored],
) -> list[Scored]:
    """At each origin, compute a result from what was public then, and score it by what followed.

    `compute` gets the context of that day, and should call what the live step calls. Only `score` may look ahead.
    """
    return [score(origin, compute(context.at(origin))) for origin in track(origins, "Replaying")]


def year_ends(possible: range, since: int | None, until: int | None, *, last: int | None = None) -> list[date]:
    """31 December of each `possible` year from `since` to `until`. Without `since`, only the `last` so many."""
    if since is not None and until is not None and since > until:
        raise InputError(f"--since {since} is after --until {until}. Swap them.")
    years = [year for year in possible if (since is None or year >= since) and (until is None or year <= until)]
    if since is None and last is not None:
        years = years[-last:]
    return [date(year, 12, 31) for year in years]
