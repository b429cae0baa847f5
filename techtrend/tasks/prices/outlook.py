"""The outlook step: forecast the prices of the selected companies, or of the named shares."""

from collections.abc import Sequence

import pandas as pd

from techtrend.analysis.prices.history import History, has_close, history_of
from techtrend.analysis.prices.signals import companies_to_forecast, with_outlook
from techtrend.analysis.prices.statements import set_aside_statement
from techtrend.core.companies import find_company, known_companies
from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.news import COMPANY_SIGNALS
from techtrend.core.tables.prices import FORECASTS, PRICE_CALLS, SET_ASIDE_DAYS
from techtrend.tasks.prices.calls import add_outlook
from techtrend.tasks.runtime.context import Context

NO_PRICES = "No prices are loaded up to {as_of}. Load some with `techtrend ingest prices`."


def forecast_prices(context: Context, tickers: Sequence[str] | None = None, *, retune: bool = True) -> Step:
    """Without `retune`, a recent saved network is used as it is. Naming no tickers also fills `company_signals`."""
    histories = read_histories(context)
    signals = context.results(COMPANY_SIGNALS)[COMPANY_SIGNALS.column_names]
    if tickers:
        wanted = named_tickers(context, tickers, histories)
    elif (companies := companies_to_forecast(signals)).empty:
        wanted = list(histories)
    else:
        wanted = list(companies["ticker"].dropna().unique())

    with context.step("outlook") as step:
        loaded = [ticker for ticker in wanted if ticker in histories]
        add_outlook(context, step, histories, loaded, retune=retune)
        _add_unloaded(
            context, step, [ticker for ticker in wanted if ticker not in histories], any_loaded=bool(histories)
        )
        _add_set_aside(step, histories, loaded)
        step.parts[FORECASTS] = wanted
        if not tickers and not signals.empty:
            gate = context.settings.prices.gates
            step.frames[COMPANY_SIGNALS] = with_outlook(signals, step.frames[PRICE_CALLS], list(histories), gate=gate)
    return step


def read_histories(context: Context) -> dict[str, History]:
    prices = context.read("prices")
    prices = prices[has_close(prices)]
    return {str(ticker): history_of(rows) for ticker, rows in prices.groupby("ticker")}


def named_tickers(context: Context, names: Sequence[str], histories: dict[str, History]) -> list[str]:
    """A name is a ticker in any case, or a company's. At least one must have prices."""
    loaded, companies = {ticker.casefold(): ticker for ticker in histories}, known_companies(context.settings)

    def ticker_of(name: str) -> str:
        company = find_company(companies, name)
        return loaded.get(name.casefold()) or (company and (company.ticker or company.name)) or name.upper()

    tickers = list(dict.fromkeys(ticker_of(name.strip()) for name in names))
    if not histories.keys() & tickers:
        raise InputError(
            f"No prices of {', '.join(tickers)} are loaded up to {context.run.as_of}, so there is no price signal."
            " If it has shares, load their prices with `techtrend ingest prices`."
        )
    return tickers


def _add_unloaded(context: Context, step: Step, tickers: list[str], *, any_loaded: bool) -> None:
    statements = [f"No prices are loaded for {ticker}." for ticker in tickers]
    calls = {"ticker": tickers, "outlook": "not available", "statement": statements, "condition": "no prices"}
    step.frames[PRICE_CALLS] = pd.concat([step.frames[PRICE_CALLS], pd.DataFrame(calls)], ignore_index=True)
    if not any_loaded:
        step.notices.append(Notice("info", None, NO_PRICES.format(as_of=context.run.as_of)))
    elif tickers:
        message = f"No prices are loaded for {', '.join(tickers)}. Load them with `techtrend ingest prices`."
        step.notices.append(Notice("info", None, message))


def _add_set_aside(step: Step, histories: dict[str, History], wanted: list[str]) -> None:
    """Every share is trained on, so every share's faults are reported; those of the others in one line."""
    faulty = {ticker: history.set_aside for ticker, history in histories.items() if len(history.set_aside)}
    step.parts[SET_ASIDE_DAYS] = list(histories)
    rows = [days.assign(ticker=ticker) for ticker, days in faulty.items()]
    step.frames[SET_ASIDE_DAYS] = pd.concat(rows) if rows else pd.DataFrame(columns=SET_ASIDE_DAYS.column_names)
    step.notices += [
        Notice("warning", ticker, set_aside_statement(ticker, faulty[ticker])) for ticker in wanted if ticker in faulty
    ]
    if others := [ticker for ticker in faulty if ticker not in wanted]:
        message = f"False jumps in the prices of {', '.join(others)} were set aside. `set_aside_days` lists them."
        step.notices.append(Notice("info", None, message))
