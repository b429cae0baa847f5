"""The price outlook and its backtest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Unpack

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.run import RunKind
from techtrend.core.scope import Scope
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables import prices as tables
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.prices import backtest
from techtrend.tasks.prices.calls import price_method
from techtrend.tasks.prices.outlook import forecast_prices
from techtrend.tasks.runtime.context import Context, RunOptions, open_run


@dataclass(frozen=True)
class PriceOutlook:
    """Each frame has the columns of its view. The last three are filled by the published method only."""

    as_of: date
    synthetic: bool
    notices: list[Notice]
    calls: pd.DataFrame
    forecasts: pd.DataFrame
    weights: pd.DataFrame
    scores: pd.DataFrame
    set_aside_days: pd.DataFrame
    models: pd.DataFrame
    paths: pd.DataFrame
    correlogram: pd.DataFrame


@dataclass(frozen=True)
class PriceBacktest:
    synthetic: bool
    notices: list[Notice]
    scores: pd.DataFrame
    forecasts: pd.DataFrame
    weights: pd.DataFrame
    """What the network had earned by each year-end."""


def forecast(
    tickers: str | Sequence[str] = (),
    *,
    models: str | Sequence[str] = (),
    trials: int | None = None,
    **options: Unpack[RunOptions],
) -> PriceOutlook:
    """The outlook for the named shares, else for the selected companies, else for every share loaded."""
    with open_run("forecast", _changes(models, trials), **options) as context:
        _check_models(context, models)
        step = forecast_prices(context, _listed(tickers))
    shown = (tables.PRICE_CALLS, tables.FORECASTS, tables.OUTLOOK_WEIGHTS, SCORES, tables.SET_ASIDE_DAYS)
    published = (tables.PRICE_MODELS, tables.PRICE_PATHS, tables.CORRELOGRAM)
    frames = (_rows([step], table) for table in shown + published)
    return PriceOutlook(context.run.as_of, context.settings.synthetic, step.notices, *frames)


def backtest_prices(
    tickers: str | Sequence[str] = (),
    *,
    since: int | None = None,
    until: int | None = None,
    models: str | Sequence[str] = (),
    trials: int | None = None,
    **options: Unpack[RunOptions],
) -> PriceBacktest:
    """Replay the outlook at the end of each year from `since` to `until`, and score it beside the naive rules."""
    # A scope of its own, so that a few shares' record never passes for the whole outlook's.
    scope = Scope(companies=tuple(sorted(_listed(tickers))))
    with open_run("backtest prices", _changes(models, trials), scope, RunKind.BACKTEST, **options) as context:
        _check_models(context, models)
        step, replays = backtest.backtest_prices(context, _listed(tickers), since, until)
    forecasts, weights = _rows(replays, tables.BACKTEST_FORECASTS), _rows(replays, tables.OUTLOOK_WEIGHTS)
    return PriceBacktest(context.settings.synthetic, step.notices, _rows([step], SCORES), forecasts, weights)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _changes(models: str | Sequence[str], trials: int | None) -> dict[str, dict[str, object]]:
    names = tuple(dict.fromkeys(name.lower().replace("_", "-") for name in _listed(models)))
    return {"prices": {"models": names or None, "trials": trials}}


def _check_models(context: Context, models: str | Sequence[str]) -> None:
    if models:
        price_method(context).check_models()


def _rows(steps: Sequence[Step], table: Table) -> pd.DataFrame:
    frames = [step.frames[table] for step in steps if len(step.frames.get(table, ()))]
    return pd.concat(frames or [pd.DataFrame()], ignore_index=True).reindex(columns=table.column_names)
