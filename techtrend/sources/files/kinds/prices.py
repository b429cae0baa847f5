"""Daily prices, as Yahoo, yfinance, Nasdaq, Investing.com, Stooq, Bloomberg and Alpha Vantage give them."""

from dataclasses import replace

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.inputs import PRICES
from techtrend.sources.files.documents import dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.replies.prices import alpha_vantage_days, yahoo_days
from techtrend.sources.files.rows import cells_of, check_rows
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.tickers import ticker_for, unstack_tickers
from techtrend.sources.files.values import as_text, as_value, extract, holds, mend

# What a table copied from Yahoo's web page has after a heading.
_TOOLTIP = "price adjusted for splits"
_ADJUSTED = (
    "adjusted close",
    "adjusted",
    f"Adj Close Adjusted close {_TOOLTIP} and dividend and/or capital gain distributions.",
)
_CLOSE = ("Close/Last", "close price", "closing price", f"Close Close {_TOOLTIP}.", "Zamknięcie", "Schluss", "Zuletzt")
_RATIO = r"(?i)^(?P<new>\d+(?:\.\d+)?) ?(?::|/|-?for-?) ?(?P<old>\d+(?:\.\d+)?)$"
_COLUMNS = {
    "ticker": ("symbol",),
    "date": ("trade date", "trading date", "dates", "timestamp", "datetime", "day", "time", "Data", "Datum"),
    "open": ("open price", "PX_OPEN", "Otwarcie", "Eröffnung", "Eröffn."),
    "high": ("high price", "PX_HIGH", "Najwyższy", "Hoch"),
    "low": ("low price", "PX_LOW", "Najniższy", "Tief"),
    "close": (*_CLOSE, "PX_LAST", "last price", "last", "price", "adj close"),
    "adj_close": _ADJUSTED,
    "volume": ("Vol.", "Wolumen", "Volumen", "PX_VOLUME"),
    "split_ratio": ("Stock Splits", "split coefficient", "split factor", "splits", "split"),
}
PLAIN = Layout("table", PRICES, _COLUMNS, needs=("date", "close"), whole=True)
LAYOUTS = (
    replace(PLAIN, name="bloomberg", marks=("PX_LAST",)),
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


def _prepare(sheet: Sheet) -> None:
    unstack_tickers(sheet)
    _name_tickers(sheet)
    if "split_ratio" in sheet.cells:
        # Set aside, since 4:1 is no number, and says nothing of the file's decimal mark.
        given = as_value(sheet.cells["split_ratio"])
        sides = extract(given, _RATIO).astype(float)
        sheet.cells["split_stated"] = (sides["new"] / sides["old"].where(sides["old"] > 0)).mask(given.isna(), 1.0)
        sheet.cells["split_ratio"] = given.mask(sheet.cells["split_stated"].notna())


def _name_tickers(sheet: Sheet) -> None:
    if "ticker" in sheet.cells and (inside := as_text(sheet.cells["ticker"])).notna().any():
        # Stooq marks US listings, where Yahoo's symbols have no suffix.
        sheet.cells["ticker"] = mend(inside.str.upper(), r"\.US$", lambda tickers: tickers.str[:-3])
    elif ticker := ticker_for(sheet.name.stem, sheet.hints, sheet.worksheet):
        sheet.cells["ticker"] = ticker
    elif len(sheet.cells):
        raise InputError("Neither it nor its name gives a ticker. Add --ticker, or name it like NVDA.csv.")


def _check(sheet: Sheet) -> None:
    sheet.reject(sheet.cells["close"] <= 0, "close is not above zero")
    for name in ("volume", "split_ratio"):
        sheet.leave_empty(name, sheet.cells[name] < 0, f"{name} is below zero")
    # For a day without a split, yfinance writes 0 and Alpha Vantage 1.
    stated = cells_of(sheet, "split_stated").astype(float)
    sheet.cells["split_ratio"] = sheet.cells["split_ratio"].fillna(stated).replace(0.0, 1.0)
    # Vendors write 0 for an unknown open, and Yahoo's adjustment can take old prices below zero.
    optional = ["open", "high", "low", "adj_close"]
    sheet.cells[optional] = sheet.cells[optional].where(sheet.cells[optional] > 0)
    _undo_utc(sheet)
    sheet.cells = sheet.cells.drop_duplicates(PRICES.column_names).sort_values(["ticker", "date"])
    _require_daily(sheet.cells)
    _unite_days(sheet)
    sheet.reject(sheet.cells.duplicated(["ticker", "date"], keep=False), "the day occurs again with other prices")


def _unite_days(sheet: Sheet) -> None:
    """Rows that agree on a day's close are one. An optional value on which they differ is left empty."""
    key = ["ticker", "date", "close"]
    if sheet.cells.duplicated(key).any():
        for name in (name for name in PRICES.column_names if name not in key):
            values = sheet.cells.groupby(key)[name]
            differing = values.transform("nunique") > 1
            sheet.cells[name] = values.transform("first")
            sheet.leave_empty(name, differing, f"the day occurs again with another {name}")
        sheet.cells = sheet.cells.drop_duplicates(key)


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


KIND = Kind(LAYOUTS, formats=[_reply], prepare=_prepare, check=_check)
