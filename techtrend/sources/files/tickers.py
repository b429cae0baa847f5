"""Which share a price file is about, where only its name or a second row of headings says so."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.inputs import PRICES
from techtrend.sources.files.layout import fold
from techtrend.sources.files.sheet import Hints, Sheet
from techtrend.sources.files.values import as_text

_SYMBOL = r"\^?[A-Z0-9]{1,6}(?:-[A-Z]{1,3})?(?:\.[A-Z]{1,3}|=[XF])?"
_STOOQ_NAME = r"(?i)([a-z-]{1,7})[._]us(?:_d)?"
_NO_TICKERS = {
    *("BOOK1", "CHART", "CLOSE", "COPY", "CSV", "DAILY", "DATA", "EOD", "EXPORT", "FILE", "INPUT", "NASDAQ", "NYSE"),
    *("OHLC", "OHLCV", "OUTPUT", "PRICE", "PRICES", "QUOTES", "SHARES", "SHEET1", "STOCK", "STOCKS", "STOOQ", "TABLE"),
    *("YAHOO", "USD", "EUR", "GBP", "JPY", "KRW", "CNY", "CHF", "CAD"),
}
# Vendors' daily returns of one share differ by rounding. Those of two shares differ by a per cent or so.
_SAME_RETURNS = 0.003


def ticker_for(stem: str, hints: Hints, worksheet: str | None = None) -> str | None:
    """For a file with no ticker inside. Among several files, --ticker is for those whose names give none."""
    if worksheet and _is_symbol(worksheet) and not worksheet.isdigit():
        return worksheet
    stated, named = (hints.ticker or "").strip().upper(), ticker_in_name(stem)
    if not (stated and named and hints.among_others) or named == stated:
        return stated or named
    if named.partition(".")[0] in stem or re.fullmatch(_STOOQ_NAME, stem):
        return named
    # In lower case, msft.csv and old.csv look alike.
    raise InputError(
        f"Its name suggests the ticker {named}, and --ticker says {stated}. Load it by itself with the right --ticker,"
        " or name it by its ticker in capitals."
    )


class OneShare:
    """Keeps --ticker from filing the prices of several shares under one name."""

    def __init__(self, ticker: str | None) -> None:
        self._ticker = (ticker or "").strip().upper()
        self._closes: dict[str, pd.Series] = {}

    def check(self, batch: Batch) -> None:
        if batch.table is not PRICES or not self._ticker:
            return
        closes = batch.rows[batch.rows["ticker"] == self._ticker].set_index("date")["close"]
        for origin, earlier in self._closes.items():
            # A split or a corrected close changes the ratio on a day or two, and another share on every day.
            changes = np.log((closes / earlier).dropna().sort_index()).diff().dropna().abs()
            if len(changes) and changes.quantile(0.25, interpolation="lower") > _SAME_RETURNS:
                raise InputError(
                    f"Its prices move unlike those of {PurePath(origin).name}, so both cannot be {self._ticker}."
                    " Load each by itself with its own --ticker."
                )
        if len(closes):
            self._closes[batch.origin] = closes


def ticker_in_name(stem: str) -> str | None:
    stem = re.sub(r"(?i)(?: ?\(\d+\)|[ -]+copy(?: \d+)?)+$", "", stem)
    if stooq := re.fullmatch(_STOOQ_NAME, stem):
        return stooq[1].upper()
    if yfinance := re.match(r"([A-Z0-9]{1,6})-([A-Z]{1,2})-1d\b", stem):
        return f"{yfinance[1]}.{yfinance[2]}"
    if _is_symbol(stem.upper()):
        return stem.upper()
    words = re.split(r"[_\s]+|-(?![A-Z]{1,3}(?![a-z]))", stem)
    if capitals := {word for word in words if _is_symbol(word) and not word.isdigit()}:
        return capitals.pop() if len(capitals) == 1 else None
    # In lower case, as in nvda_prices_2024, a ticker stands out only if nothing else could be one.
    rest = [word.upper() for word in words if word.upper() not in _NO_TICKERS and not word.isdigit()]
    return rest[0] if len(rest) == 1 and len(rest[0]) in (3, 4) and _is_symbol(rest[0]) else None


def _is_symbol(word: str) -> bool:
    return bool(re.fullmatch(_SYMBOL, word)) and word not in _NO_TICKERS and not re.fullmatch(r"(19|20)\d\d", word)


def unstack_tickers(sheet: Sheet) -> None:
    """yfinance and Bloomberg give each ticker its own columns, and name it above or below their headings."""
    if sheet.grid is None or "ticker" in sheet.cells:
        return
    top = sheet.grid.head(2).apply(as_text).fillna("").to_numpy().tolist()
    above = [row for row in sheet.preamble[-1:] if len(row) == len(sheet.headings)]
    above += [_bloomberg_tickers(row, len(sheet.headings)) for row in sheet.preamble[-2:]]
    for row in [*top[:1], *above]:
        if columns := _columns_by_ticker(sheet, row):
            headers = sum(fold(first[0]) in ("", "ticker", "symbols", "date") for first in top)
            body = sheet.grid.iloc[headers:]
            shared = {"date": body[0], "line": sheet.cells["line"].iloc[headers:]}
            parts = [
                pd.DataFrame({name: body[place] for name, place in places.items()} | shared).assign(ticker=ticker)
                for ticker, places in columns.items()
            ]
            if len(parts) > 1:
                # A day on which only the other tickers traded.
                parts = [part[as_text(part["close"]).notna()] for part in parts]
            sheet.cells = pd.concat(parts, ignore_index=True)
            sheet.used |= {place for places in columns.values() for place in places.values()}
            return


def _bloomberg_tickers(row: Sequence[str], width: int) -> list[str]:
    """A security is named above the first of its columns. Only a US one is spelt as Yahoo spells it."""
    tickers = [""] * width
    for place, cell in enumerate(row[:width]):
        if found := re.fullmatch(r"(?i)(\S+) (\w\w) Equity", cell.strip()):
            ticker = found[1].replace("/", "-") if found[2].upper() in ("US", "UN", "UQ", "UW") else ""
            tickers[place:] = [ticker] * (width - place)
    return tickers


def _columns_by_ticker(sheet: Sheet, row: Sequence[str]) -> dict[str, dict[str, int]]:
    tickers = [cell.strip().upper() for cell in row]
    if fold(row[0]) not in ("", "ticker", "symbols"):
        return {}
    columns = {}
    for ticker in filter(None, dict.fromkeys(tickers[1:])):
        own = [
            heading if place and tickers[place] == ticker else "?other" for place, heading in enumerate(sheet.headings)
        ]
        columns[ticker] = sheet.layout.positions(own)
        if "close" not in columns[ticker] or ticker in _NO_TICKERS or not re.fullmatch(r"\S*[A-Z]\S*", ticker):
            return {}
    return columns
