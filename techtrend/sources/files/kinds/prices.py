"""Daily prices, as Yahoo, yfinance, Nasdaq, Investing.com, Stooq and Alpha Vantage give them."""

from dataclasses import replace

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.inputs import PRICES
from techtrend.sources.files.documents import dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.replies.prices import alpha_vantage_days, yahoo_days
from techtrend.sources.files.rows import check_rows
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.tickers import ticker_in_name, unstack_tickers
from techtrend.sources.files.values import as_text, holds, mend

# What a table copied from Yahoo's web page has after a heading.
_TOOLTIP = "price adjusted for splits"
_ADJUSTED = (
    "adjusted close",
    "adjusted",
    f"Adj Close Adjusted close {_TOOLTIP} and dividend and/or capital gain distributions.",
)
_CLOSE = ("Close/Last", "close price", "closing price", f"Close Close {_TOOLTIP}.", "Zamknięcie", "Schluss", "Zuletzt")
_COLUMNS = {
    "ticker": ("symbol",),
    "date": ("trade date", "timestamp", "datetime", "day", "time", "Data", "Datum"),
    "open": ("open price", "Otwarcie", "Eröffnung", "Eröffn."),
    "high": ("high price", "Najwyższy", "Hoch"),
    "low": ("low price", "Najniższy", "Tief"),
    "close": (*_CLOSE, "last", "price", "adj close"),
    "adj_close": _ADJUSTED,
    "volume": ("Vol.", "Wolumen", "Volumen"),
}
PLAIN = Layout("table", PRICES, _COLUMNS, needs=("date", "close"), whole=True)
LAYOUTS = (
    replace(PLAIN, name="nasdaq", marks=("Close/Last",)),
    replace(PLAIN, name="investing.com", marks=("Price", "Vol.", "Change %")),
    replace(PLAIN, name="alpha-vantage", marks=("timestamp", "split_coefficient")),
    replace(PLAIN, name="stooq", marks=("Zamkniecie",)),
    replace(PLAIN, name="stooq", marks=("<PER>", "<OPENINT>")),
    replace(PLAIN, name="yahoo", marks=("Stock Splits",)),
    replace(PLAIN, name="yahoo", marks=("Open", "High", "Low", "Adj Close")),
    PLAIN,
    # yfinance puts the name of its row of headings above the dates, and pandas leaves that cell empty.
    replace(PLAIN, name="yahoo", marks=("Close",), columns=_COLUMNS | {"date": ("Price", "")}),
)
_FEWEST_TO_JUDGE_INTERVAL = 20


def price_batch(days: pd.DataFrame, origin: str, layout: str) -> Batch:
    return check_rows(KIND, Layout(layout, PRICES), days, origin)


def _reply(source: Source, hints: Hints) -> list[Batch] | None:
    reply = dig(source.json, "response", "bodyJson") or source.json
    if chart := dig(reply, "chart"):
        return [price_batch(yahoo_days(chart), source.origin, "yahoo")]
    if dig(reply, "Meta Data"):
        return [price_batch(alpha_vantage_days(reply), source.origin, "alpha-vantage")]
    if refusal := dig(reply, "response", "body") or dig(reply, "Error Message") or dig(reply, "Information"):
        raise InputError(f"It is a service's refusal, not prices: {str(refusal)[:200].strip()}")
    return None


def _name_tickers(sheet: Sheet) -> None:
    unstack_tickers(sheet)
    if "ticker" in sheet.cells and (inside := as_text(sheet.cells["ticker"])).notna().any():
        # Stooq marks US listings, where Yahoo's symbols have no suffix.
        sheet.cells["ticker"] = mend(inside.str.upper(), r"\.US$", lambda tickers: tickers.str[:-3])
    elif ticker := (sheet.hints.ticker or "").strip().upper() or ticker_in_name(sheet.name.stem):
        sheet.cells["ticker"] = ticker
    elif len(sheet.cells):
        raise InputError("Neither it nor its name gives a ticker. Add --ticker, or name it like NVDA.csv.")


def _check(sheet: Sheet) -> None:
    sheet.reject(sheet.cells["close"] <= 0, "close is not above zero")
    sheet.reject(sheet.cells["volume"] < 0, "volume is below zero")
    # Vendors write 0 for an unknown open, and Yahoo's adjustment can take old prices below zero.
    optional = ["open", "high", "low", "adj_close"]
    sheet.cells[optional] = sheet.cells[optional].where(sheet.cells[optional] > 0)
    _undo_utc(sheet)
    sheet.cells = sheet.cells.drop_duplicates(PRICES.column_names).sort_values(["ticker", "date"])
    _require_daily(sheet.cells)
    sheet.reject(sheet.cells.duplicated(["ticker", "date"], keep=False), "the day occurs again with other prices")


def _undo_utc(sheet: Sheet) -> None:
    """East of Greenwich, midnight saved as UTC falls on the day before. Weeks then run from Sunday to Thursday."""
    weekdays = sheet.cells["date"].dt.day_name()
    if sheet.as_read is not None and weekdays.eq("Sunday").any() and not weekdays.isin(["Friday", "Saturday"]).any():
        given = as_text(sheet.as_read["date"][sheet.cells.index])
        if holds(given, r"[ T](1[1-9]|2\d):[03]0:00(\.0+)?(Z|\+00:?00)$").all():
            sheet.cells["date"] += pd.Timedelta(days=1)


def _require_daily(days: pd.DataFrame) -> None:
    """A weekly or monthly bar bears its first day but closes on its last, so as a day it would show the future."""
    gaps = days.groupby("ticker")["date"].diff().dt.days.dropna()
    if len(gaps) >= _FEWEST_TO_JUDGE_INTERVAL:
        intervals = {"several rows a day": gaps == 0, "weekly rows": gaps == 7, "monthly rows": gaps.between(28, 31)}
        for found, matching in intervals.items():
            if matching.mean() > 0.6:
                raise InputError(f"It has {found}, and only daily prices can be used. Download it with one row a day.")


KIND = Kind(LAYOUTS, formats=[_reply], prepare=_name_tickers, check=_check)
