"""A call for each share, by the chosen price method. The outlook step and its backtest both come here."""

from datetime import date

import pandas as pd

from techtrend.analysis.prices.history import History, condition_of
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.step import Step
from techtrend.core.tables.prices import PRICE_CALLS
from techtrend.tasks.prices.method import PriceMethod
from techtrend.tasks.prices.pooled import PooledMethod
from techtrend.tasks.prices.published import PublishedMethod
from techtrend.tasks.runtime.context import Context

# By the value of the setting `prices.method`.
_METHODS: dict[str, type[PriceMethod]] = {"pooled": PooledMethod, "paper": PublishedMethod}


def price_method(context: Context) -> PriceMethod:
    return _METHODS[context.settings.prices.method](context)


def add_outlook(
    context: Context, step: Step, histories: dict[str, History], wanted: list[str], *, retune: bool = True
) -> None:
    """Give `step` a call for each of `wanted`, and forecasts for those that can have them."""
    method, as_of = price_method(context), context.run.as_of
    for table in method.tables:
        step.frames[table] = pd.DataFrame(columns=table.column_names)
        step.parts[table] = wanted if table.newest_by else []

    newest = max((history.last_date for history in histories.values()), default=date.min)
    conditions = {ticker: condition_of(histories[ticker], as_of, newest, method.fewest_days) for ticker in wanted}
    usable = [histories[ticker] for ticker, condition in conditions.items() if condition.usable]
    calls = method.forecast(step, usable, list(histories.values()), retune=retune) if usable else {}

    rows = []
    for ticker, condition in conditions.items():
        history, call = histories[ticker], calls.get(ticker, {"outlook": "not available", "statement": ""})
        rows.append(
            {"ticker": ticker, "condition": condition.name, **call}
            | {"statement": f"{call['statement']} {condition.statement}".strip(), "history_days": len(history.days)}
            | {"last_date": history.last_date, "last_close": history.days["close"].iloc[-1]}
        )
        if condition.statement:
            code = NoticeCode.NO_PRICE_OUTLOOK if call["outlook"] == "not available" else None
            step.notices.append(Notice("warning", ticker, condition.statement, code))
    step.frames[PRICE_CALLS] = pd.DataFrame(rows, columns=PRICE_CALLS.column_names)
