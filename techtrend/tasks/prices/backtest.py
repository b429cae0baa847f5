"""Replaying the price outlook at past year-ends, and scoring it against what followed."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from techtrend.analysis.prices.backtest import rival_forecasts, with_outcomes
from techtrend.analysis.prices.bands import score_forecasts
from techtrend.analysis.prices.history import HORIZONS, History, poolable
from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.progress import log
from techtrend.core.step import Step
from techtrend.core.tables.prices import BACKTEST_FORECASTS, FORECASTS, OUTLOOK_WEIGHTS
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.prices.calls import add_outlook
from techtrend.tasks.prices.outlook import NO_PRICES, named_tickers, read_histories
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.runtime.replay import replay, year_ends

_TASK = "price backtest"
# Without --since the earliest year-ends are skipped, because too little can have been learned by then.
_YEAR_ENDS_SKIPPED = 2


def backtest_prices(
    context: Context, tickers: Sequence[str] = (), since: int | None = None, until: int | None = None
) -> tuple[Step, list[Step]]:
    """The step that holds the scores, and each year-end's. Every year-end is a replay run of its own."""
    histories = read_histories(context)
    if not histories:
        raise InputError(NO_PRICES.format(as_of=context.run.as_of))
    wanted = named_tickers(context, tickers, histories) if tickers else list(histories)
    scored = {ticker: histories[ticker] for ticker in wanted if ticker in histories}
    with context.step(_TASK) as step:
        compute, score = partial(_outlook_and_rivals, list(scored)), partial(_store_with_outcomes, context, scored)
        replays = replay(context, _origins(scored, since, until), compute, score)
        forecasts = pd.concat([year.frames[BACKTEST_FORECASTS] for year in replays])
        step.frames[SCORES] = score_forecasts(_TASK, forecasts)
        step.parts[SCORES] = [f"{_TASK}|{horizon} days" for horizon in HORIZONS]
        # A share that had just been listed at some year-end needs no notice. A failure, or tuning cut short, does.
        raised = (notice for year in replays for notice in year.notices)
        step.notices += dict.fromkeys(notice for notice in raised if notice.level == "error" or not notice.subject)
        if step.frames[SCORES].empty:
            step.notices.append(Notice("warning", None, "No share had enough history at those year-ends to be scored."))
    return step, replays


def _origins(histories: dict[str, History], since: int | None, until: int | None) -> list[date]:
    """Year-ends with a year of prices before them and a month after."""
    spans = [history.dates[[0, -1 - HORIZONS[0]]] for history in poolable(histories.values())]
    years = pd.DatetimeIndex(np.concatenate(spans)).year if spans else [0]
    origins = year_ends(range(min(years) + 1, max(years)), since, until)
    if not origins:
        raise InputError(
            "No year-end in that range has a year of prices before it and a month after it."
            " Widen --since and --until, or load a longer history."
        )
    return origins if since else origins[_YEAR_ENDS_SKIPPED:] or origins[-1:]


def _outlook_and_rivals(tickers: list[str], then: Context) -> Step:
    log.info("Replaying %s", then.run.as_of)
    histories, outlook = read_histories(then), Step("outlook")
    add_outlook(then, outlook, histories, [ticker for ticker in tickers if ticker in histories])
    if len(forecasts := outlook.frames[FORECASTS]):
        rivals = rival_forecasts(histories, forecasts, then.settings.prices.usual_drift)
        outlook.frames[FORECASTS] = pd.concat([forecasts, *rivals], ignore_index=True)
    return outlook


def _store_with_outcomes(context: Context, later: dict[str, History], origin: date, outlook: Step) -> Step:
    """Each year-end is stored as a run of its own, which gives its rows their as_of_date."""
    with context.at(origin).recorded().step("price replay") as step:
        step.frames[BACKTEST_FORECASTS] = with_outcomes(outlook.frames[FORECASTS], later)
        step.parts[BACKTEST_FORECASTS] = list(later)
        step.notices += outlook.notices
        if OUTLOOK_WEIGHTS in outlook.frames:
            step.frames[OUTLOOK_WEIGHTS] = outlook.frames[OUTLOOK_WEIGHTS]
    return step
