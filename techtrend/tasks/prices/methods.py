"""Running the chosen price method with its saved models. The outlook step and its backtest both come here."""

import time
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING, Any

import pandas as pd

from techtrend.analysis.prices import statements
from techtrend.analysis.prices.history import FEWEST_DAYS, HORIZONS, History, condition_of, poolable
from techtrend.analysis.prices.panel import Pool
from techtrend.analysis.prices.published_call import PUBLISHED_FEWEST_DAYS
from techtrend.core.errors import TechtrendError
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables.prices import CORRELOGRAM, FORECASTS, OUTLOOK_WEIGHTS, PRICE_CALLS, PRICE_MODELS, PRICE_PATHS
from techtrend.core.tables.runs import SCORES
from techtrend.storage.models import ModelStore
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.runtime.dask_map import ClusterError

if TYPE_CHECKING:
    from techtrend.analysis.prices.pooled import PooledModel

# Part of every saved model's key. Raise it when the features, networks, search spaces or test of skill change.
_DESIGN = 3
_CUT_SHORT = (
    "The time limit ended tuning early, so this result may not repeat exactly. Run it again to resume,"
    " or raise prices.tuning_seconds."
)

Calls = dict[str, dict[str, Any]]
"""By ticker, the columns of `price_calls` that a method decides."""


def add_outlook(
    context: Context, step: Step, histories: dict[str, History], wanted: list[str], *, retune: bool = True
) -> None:
    """Give `step` a call for each of `wanted`, and forecasts for those that can have them."""
    paper = context.settings.prices.method == "paper"
    newest = max((history.last_date for history in histories.values()), default=date.min)
    fewest_days = PUBLISHED_FEWEST_DAYS if paper else FEWEST_DAYS
    conditions = {ticker: condition_of(histories[ticker], context.run.as_of, newest, fewest_days) for ticker in wanted}
    usable = [histories[ticker] for ticker, condition in conditions.items() if condition.usable]
    for table in (FORECASTS, PRICE_MODELS, PRICE_PATHS, CORRELOGRAM) if paper else (FORECASTS, OUTLOOK_WEIGHTS):
        step.frames[table] = pd.DataFrame(columns=table.column_names)
        step.parts[table] = wanted if table.newest_by else []

    calls: Calls = {}
    if usable and paper:
        calls = _add_paper(context, step, usable)
    elif usable:
        pool = Pool(poolable(histories.values()), context.settings.prices.usual_drift)
        calls = _add_pooled(step, pool, _pooled_model(context, pool, retune=retune), usable)

    rows = []
    for ticker, condition in conditions.items():
        history, call = histories[ticker], calls.get(ticker, {"outlook": "not available", "statement": ""})
        rows.append(
            {"ticker": ticker, "condition": condition.name, **call}
            | {"statement": f"{call['statement']} {condition.statement}".strip(), "history_days": len(history.days)}
            | {"last_date": history.last_date, "last_close": history.days["close"].iloc[-1]}
        )
        if condition.statement:
            step.notices.append(Notice("warning", ticker, condition.statement))
    step.frames[PRICE_CALLS] = pd.DataFrame(rows, columns=PRICE_CALLS.column_names)


def _store(context: Context, task: str, keys: Iterable[str], *more: str) -> ModelStore:
    settings = context.settings.prices.model_dump(include=set(keys))
    return ModelStore(context.home, context.run, task, [_DESIGN, context.settings.seed, settings, *more])


def _pooled_model(context: Context, pool: Pool, *, retune: bool) -> "PooledModel":
    from techtrend.analysis.prices.pooled import PooledModel, train_pooled

    settings, store = context.settings.prices, _store(context, "prices", ["trials", "usual_drift"])
    if not retune and (saved := store.newest("model")):
        model = PooledModel.load(saved)
        age = (pool.last_date - date.fromisoformat(model.trained_to)).days
        if 0 <= age <= settings.reuse_days and model.still_describes(pool):
            return model
    checkpoints = store.checkpoints(
        pool.last_date, *(part for one in pool.histories for part in (one.ticker, one.dates, one.returns))
    )
    if (saved := checkpoints.get("model")) and not saved.details["cut_short"]:
        return PooledModel.load(saved)
    model = train_pooled(pool, settings, context.settings.seed, checkpoints, context.map)
    checkpoints["model"] = model.checkpoint()
    return model


def _add_pooled(step: Step, pool: Pool, model: "PooledModel", histories: list[History]) -> Calls:
    from techtrend.analysis.prices.pooled import forecast_pooled

    forecasts = step.frames[FORECASTS] = forecast_pooled(pool, model, histories)
    step.frames[SCORES] = pd.DataFrame(model.scores, columns=SCORES.column_names)
    step.parts[SCORES] = [f"price outlook|{horizon} days" for horizon in HORIZONS]
    step.frames[OUTLOOK_WEIGHTS] = pd.DataFrame(
        {"horizon_days": horizon, "weight": skill.weight, "skill_shown": skill.weight > 0, "cases": skill.cases}
        | {"pinball_ratio": skill.pinball_ratio, "statement": statements.skill_statement(horizon, skill)}
        | {"trained_to": model.trained_to, "trials": model.trials, "cut_short": model.cut_short}
        for horizon, skill in zip(HORIZONS, model.skills, strict=True)
    )
    if model.cut_short:
        step.notices.append(Notice("warning", None, _CUT_SHORT))
    calls, skill = {}, model.skills[-1]
    for row in forecasts[(forecasts["model"] == "outlook") & (forecasts["horizon_days"] == HORIZONS[-1])].itertuples():
        call = statements.call_of(row.p_up, skill)
        calls[row.ticker] = {"outlook": call, "statement": statements.call_statement(call, row, skill)}
    return calls


def _add_paper(context: Context, step: Step, histories: list[History]) -> Calls:
    from techtrend.analysis.prices.published import published_outlook

    settings, calls = context.settings.prices, {}
    frames: dict[Table, list[pd.DataFrame]] = {}
    deadline = time.time() + settings.tuning_seconds
    for done, history in enumerate(histories):
        ticker, seconds = history.ticker, (deadline - time.time()) / (len(histories) - done)
        checkpoints = _store(context, "prices-paper", ["epochs", "path_days"], ticker).checkpoints(
            history.last_date, history.rows
        )
        try:
            outlook = published_outlook(history, settings, context.settings.seed, seconds, checkpoints, context.map)
        except ClusterError:
            raise
        except (TechtrendError, ValueError, RuntimeError) as error:
            message = f"The outlook for {ticker} failed: {error}"
            step.notices.append(Notice("error", ticker, message))
            calls[ticker] = {"outlook": "not available", "condition": "failed", "statement": message}
            continue
        calls[ticker] = {"outlook": outlook.call, "statement": outlook.statement}
        frames.setdefault(SCORES, []).append(outlook.scores)
        tables = {FORECASTS: outlook.forecasts, PRICE_MODELS: outlook.models, PRICE_PATHS: outlook.paths}
        for table, rows in (tables | {CORRELOGRAM: outlook.correlogram}).items():
            frames.setdefault(table, []).append(rows.assign(ticker=ticker).reindex(columns=table.column_names))
        if outlook.cut_short:
            step.notices.append(Notice("warning", ticker, _CUT_SHORT))
    step.frames |= {table: pd.concat(parts, ignore_index=True) for table, parts in frames.items()}
    return calls
