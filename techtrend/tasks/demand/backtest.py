"""The demand backtest: the step's forecasts at past dates, scored by what followed."""

import math
from datetime import date
from typing import NamedTuple

import pandas as pd

from techtrend.analysis.posts.data_set import DataSet, forecastable
from techtrend.analysis.posts.scoring import score, with_outcomes
from techtrend.analysis.posts.selection import followed, most_used
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.posts import DEMAND_BACKTEST
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.demand.outlook import forecast_with_saved_models
from techtrend.tasks.demand.series import read_data_sets
from techtrend.tasks.demand.step import NO_POSTS
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.runtime.replay import replay, year_ends

_ORIGINS = 6
_YEARS_OF_HISTORY = 2


class _PastForecast(NamedTuple):
    rows: pd.DataFrame
    made_from: DataSet


def backtest_demand(context: Context, only: str | None, since: int | None, until: int | None) -> Step:
    """At each origin the posts are read, labelled, chosen and forecast anew, from what was public on that day."""
    with context.step("backtest demand") as step:
        today = {found.name: found.finished() for found in read_data_sets(context, Step("now"), only)}
        origins = {name: _origins(data_set, since, until) for name, data_set in today.items()}

        def forecast(then: Context) -> dict[str, _PastForecast]:
            due = {name: today[name].pieces for name in today if then.run.as_of in origins[name]}
            return _forecast_again(then, due, step)

        def add_outcomes(_: date, forecasts: dict[str, _PastForecast]) -> dict[str, pd.DataFrame]:
            cases = {name: with_outcomes(past.rows, past.made_from, today[name]) for name, past in forecasts.items()}
            return {name: rows for name, rows in cases.items() if len(rows)}

        by_origin = replay(context, sorted(set().union(*origins.values())), forecast, add_outcomes)
        step.notices = list(dict.fromkeys(step.notices)) if today else [NO_POSTS]
        scored = []
        for name in today:
            if parts := [cases[name] for cases in by_origin if name in cases]:
                scored.append(pd.concat(parts, ignore_index=True))
            else:
                message = f"{name} has no origin with enough posts before and after it. Load more, or try other years."
                step.notices.append(Notice("info", name, message))
        rows = pd.concat(scored or [pd.DataFrame()], ignore_index=True)
        step.frames[DEMAND_BACKTEST] = rows.reindex(columns=DEMAND_BACKTEST.column_names)
        step.frames[SCORES] = pd.concat([*map(score, scored)] or [pd.DataFrame(columns=SCORES.column_names)])
    return step


def _origins(data_set: DataSet, since: int | None, until: int | None) -> list[date]:
    """The years asked for. By default the latest year-ends or, in a set too short for any, dates in its later half."""
    ends = [end.date() for end in data_set.counts.index.end_time]
    if len(ends) < 2:
        return []
    years = range(ends[0].year + (0 if since else _YEARS_OF_HISTORY), ends[-1].year)
    if since or until:
        return year_ends(years, since, until)
    later_half = ends[len(ends) // 2 : -1]
    stride = max(1, math.ceil(len(later_half) / _ORIGINS))
    return year_ends(years, None, None, last=_ORIGINS) or later_half[::stride]


def _forecast_again(then: Context, due: dict[str, frozenset[str]], step: Step) -> dict[str, _PastForecast]:
    """`due` gives each set's present name and its pieces, since it may have had another name then.

    Only the most used are kept: risers are picked for a high last value, which would handicap that baseline.
    """
    settings, past_sets = then.settings.demand, read_data_sets(then, Step("then"))
    forecasts = {}
    for name, pieces in due.items():
        data_set = next((past for past in past_sets if past.pieces & pieces), None)
        if data_set is None:
            continue
        chosen = followed(data_set, settings)
        if forecastable(chosen.finished()):
            rows, _ = forecast_with_saved_models(then, chosen, step)
            rows = rows[rows["technology"].isin(most_used(data_set, settings))]
            forecasts[name] = _PastForecast(rows, chosen.finished())
    return forecasts
