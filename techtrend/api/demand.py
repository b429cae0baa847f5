"""Technology demand from developers' posts, and its backtest."""

from dataclasses import dataclass
from datetime import date
from typing import Unpack

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.run import RunKind
from techtrend.core.scope import Scope
from techtrend.core.tables import posts as tables
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.demand.step import NO_POSTS, forecast_demand
from techtrend.tasks.runtime.context import RunOptions, open_run


@dataclass(frozen=True)
class Demand:
    """Each frame has the columns of its view."""

    as_of: date
    synthetic: bool
    notices: list[Notice]
    technologies: pd.DataFrame
    series: pd.DataFrame
    forecasts: pd.DataFrame
    links: pd.DataFrame
    labels: pd.DataFrame


@dataclass(frozen=True)
class DemandBacktest:
    synthetic: bool
    notices: list[Notice]
    scores: pd.DataFrame
    forecasts: pd.DataFrame


def demand(
    *,
    period: str | None = None,
    months: int | None = None,
    trials: int | None = None,
    data_set: str | None = None,
    **options: Unpack[RunOptions],
) -> Demand:
    """What developers post about more and less, and the outlook for each technology."""
    changes = {"demand": {"period": period, "months": months, "trials": trials}}
    with open_run("demand", changes, Scope(data_set=data_set), **options) as context:
        step = forecast_demand(context, data_set)
    shown = (tables.DEMAND, tables.DEMAND_SERIES, tables.DEMAND_FORECASTS, tables.DEMAND_LINKS, tables.POST_LABELS)
    notices = step.notices or [NO_POSTS] * step.frames[tables.DEMAND].empty
    return Demand(context.run.as_of, context.settings.synthetic, notices, *(step.frames[table] for table in shown))


def backtest_demand(
    *,
    since: int | None = None,
    until: int | None = None,
    period: str | None = None,
    months: int | None = None,
    trials: int | None = None,
    data_set: str | None = None,
    **options: Unpack[RunOptions],
) -> DemandBacktest:
    """Replay the outlook at the end of each year from `since` to `until`, and score it beside the naive rules."""
    from techtrend.tasks.demand import backtest

    changes = {"demand": {"period": period, "months": months, "trials": trials}}
    with open_run("backtest demand", changes, Scope(data_set=data_set), RunKind.BACKTEST, **options) as context:
        step = backtest.backtest_demand(context, data_set, since, until)
    frames = (step.frames[table] for table in (SCORES, tables.DEMAND_BACKTEST))
    return DemandBacktest(context.settings.synthetic, step.notices, *frames)
