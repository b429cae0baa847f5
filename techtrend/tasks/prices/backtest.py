"""Replaying the price outlook at past year-ends, and scoring it against what followed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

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
from techtrend.storage.results import start_run
from techtrend.tasks.prices.methods import add_outlook
from techtrend.tasks.prices.outlook import NO_PRICES, named_tickers, read_histories
from techtrend.tasks.runtime.context import Context

_TASK = "price backtest"
_FIRST_YEARS_SKIPPED = 3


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
        replays = [_replay(context, date(year, 12, 31), scored) for year in _years(scored, since, until)]
        forecasts = pd.concat([replay.frames[BACKTEST_FORECASTS] for replay in replays])
        step.frames[SCORES] = score_forecasts(_TASK, forecasts)
        step.parts[SCORES] = [f"{_TASK}|{horizon} days" for horizon in HORIZONS]
        # A share that had just been listed at some year-end is no news; a failure or a hurried search is.
        raised = (notice for replay in replays for notice in replay.notices)
        step.notices += dict.fromkeys(notice for notice in raised if notice.level == "error" or not notice.subject)
        if step.frames[SCORES].empty:
            step.notices.append(Notice("warning", None, "No share had enough history at those year-ends to be scored."))
    return step, replays


def _years(histories: dict[str, History], since: int | None, until: int | None) -> range:
    """Year-ends with a year of prices before them and a month after. By default the first three are left to learn."""
    spans = [history.dates[[0, -1 - HORIZONS[0]]] for history in poolable(histories.values())]
    years = pd.DatetimeIndex(np.concatenate(spans)).year if spans else [0]
    first, last = min(years) + 1, max(years) - 1
    start = max(first, since or min(first + _FIRST_YEARS_SKIPPED - 1, last, until or last))
    if not (chosen := range(start, min(last, until or last) + 1)):
        raise InputError(
            "No year-end in that range has a year of prices before it and a month after it."
            " Widen --since and --until, or load a longer history."
        )
    return chosen


def _replay(outer: Context, day: date, later: dict[str, History]) -> Step:
    run, settings = outer.run, outer.settings
    replay = start_run(outer.warehouse, "backtest prices", day, run.preset, run.scope, settings.model_dump_json())
    context = replace(outer, run=replay)
    log.info("Replaying %s", day)
    with context.step("price replay") as step:
        histories, outlook = read_histories(context), Step("outlook")
        add_outlook(context, outlook, histories, [ticker for ticker in later if ticker in histories])
        forecasts = outlook.frames[FORECASTS]
        if not forecasts.empty:
            rivals = rival_forecasts(histories, forecasts, settings.prices.usual_drift)
            forecasts = pd.concat([forecasts, *rivals], ignore_index=True)
        step.frames[BACKTEST_FORECASTS] = with_outcomes(forecasts, later)
        step.parts[BACKTEST_FORECASTS] = list(later)
        step.notices += outlook.notices
        if OUTLOOK_WEIGHTS in outlook.frames:
            step.frames[OUTLOOK_WEIGHTS] = outlook.frames[OUTLOOK_WEIGHTS]
    return step
