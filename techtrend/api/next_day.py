"""Next-day forecasts and their backtest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Unpack

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.run import RunKind, utc_now
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables.next_day import NEXT_DAY_BACKTEST, NEXT_DAY_FORECASTS, NEXT_DAY_SUBSETS
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.next_day import forecast
from techtrend.tasks.runtime.context import RunOptions, open_run, parse_date


@dataclass(frozen=True)
class NextDay:
    """Each frame has the columns of its view."""

    as_of: date
    synthetic: bool
    notices: list[Notice]
    forecasts: pd.DataFrame
    scores: pd.DataFrame


@dataclass(frozen=True)
class NextDayBacktest:
    synthetic: bool
    notices: list[Notice]
    verdict: str | None
    """None where there was nothing to test."""
    forecasts: pd.DataFrame
    scores: pd.DataFrame
    subsets: pd.DataFrame


def next_day(
    tickers: str | Sequence[str] = (),
    *,
    retrain: bool = False,
    settings: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> NextDay:
    """Forecast the day after each share's last close. `settings` are keys of [next_day], and win over a preset."""
    with open_run("next-day", {"next_day": settings or {}}, **options) as context:
        step = forecast.forecast_next_day(context, _names(tickers), retrain=retrain)
    frames = _frames(step, NEXT_DAY_FORECASTS, SCORES)
    return NextDay(context.run.as_of, context.settings.synthetic, step.notices, *frames)


def backtest_next_day(
    tickers: str | Sequence[str] = (),
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> NextDayBacktest:
    """Forecast each trading day from `since` to `until`, by default the last year, from the close before it."""
    first_day = parse_date(since)
    options["as_of"] = min([utc_now().date(), *filter(None, map(parse_date, [until, options.get("as_of")]))])
    with open_run("backtest next-day", {"next_day": settings or {}}, kind=RunKind.BACKTEST, **options) as context:
        step, verdict = forecast.backtest_next_day(context, _names(tickers), first_day)
    frames = _frames(step, NEXT_DAY_BACKTEST, SCORES, NEXT_DAY_SUBSETS)
    return NextDayBacktest(context.settings.synthetic, step.notices, verdict, *frames)


def _names(tickers: str | Sequence[str]) -> Sequence[str]:
    return [tickers] if isinstance(tickers, str) else tickers


def _frames(step: Step, *tables: Table) -> list[pd.DataFrame]:
    return [step.frames.get(table, pd.DataFrame()).reindex(columns=table.column_names) for table in tables]
