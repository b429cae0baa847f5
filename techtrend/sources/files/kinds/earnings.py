"""Quarterly earnings per share: Alpha Vantage's files, the SEC's replies, and plain tables."""

from dataclasses import replace
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.market_inputs import EARNINGS
from techtrend.sources.files.documents import dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.replies.sec import sec_quarters
from techtrend.sources.files.rows import cells_of, check_rows
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.tickers import ticker_for
from techtrend.sources.files.values import as_text

PLAIN = Layout(
    "table",
    EARNINGS,
    {
        "ticker": ("symbol",),
        "period_end_date": ("fiscalDateEnding", "period end", "period ending", "quarter end", "end"),
        "reported_date": ("report date", "earnings date", "announced", "filed", "filing date"),
        "eps": ("reportedEPS", "diluted EPS", "EPS actual", "actual EPS"),
        "estimated_eps": ("EPS estimate", "estimate"),
    },
    needs=("period_end_date", "eps"),
)
ALPHA_VANTAGE = replace(PLAIN, name="alpha-vantage", marks=("fiscalDateEnding", "reportedEPS"))
_LONGEST_QUARTER_DAYS = 120


def sec_batch(reply: Any, ticker: str, origin: str) -> Batch:
    return check_rows(KIND, Layout("sec", EARNINGS), sec_quarters(reply).assign(ticker=ticker), origin)


def _reply(source: Source, hints: Hints) -> list[Batch] | None:
    if dig(source.json, "cik") and dig(source.json, "entityName"):
        ticker = ticker_for(source.name.stem, hints)
        return [sec_batch(source.json, _required(ticker), source.origin)]
    if isinstance(quarters := dig(source.json, "quarterlyEarnings"), list):
        rows = pd.DataFrame([row for row in quarters if isinstance(row, dict)], dtype=object)
        named = {name: rows.iloc[:, place] for name, place in PLAIN.positions(list(rows.columns)).items()}
        ticker = _required(dig(source.json, "symbol") or ticker_for(source.name.stem, hints))
        return [check_rows(KIND, ALPHA_VANTAGE, pd.DataFrame(named).assign(ticker=ticker), source.origin)]
    return None


def _required(ticker: str | None) -> str:
    if not ticker:
        raise InputError("Neither it nor its name gives a ticker. Add --ticker, or name it like NVDA_earnings.csv.")
    return ticker


def _name_tickers(sheet: Sheet) -> None:
    tickers = as_text(cells_of(sheet, "ticker"))
    if len(tickers) and tickers.isna().all():
        tickers = tickers.fillna(_required(ticker_for(sheet.name.stem, sheet.hints, sheet.worksheet)))
    sheet.cells["ticker"] = tickers.str.strip().str.upper()


def _check(sheet: Sheet) -> None:
    sheet.cells = sheet.cells.drop_duplicates(EARNINGS.column_names).sort_values(["ticker", "period_end_date"])
    gaps = sheet.cells.groupby("ticker")["period_end_date"].diff().dt.days.dropna()
    if len(gaps) > 1 and (gaps > _LONGEST_QUARTER_DAYS).all():
        raise InputError("Its periods are longer than quarters, which a P/E is made from. Load quarterly earnings.")


KIND = Kind([ALPHA_VANTAGE, PLAIN], formats=[_reply], prepare=_name_tickers, check=_check)
