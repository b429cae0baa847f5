"""Which share a price file is about, where only its name or a second row of headings says so."""

import re
from collections.abc import Sequence

import pandas as pd

from techtrend.sources.files.layout import fold
from techtrend.sources.files.sheet import Sheet
from techtrend.sources.files.values import as_text

_SYMBOL = r"\^?[A-Z0-9]{1,6}(?:-[A-Z]{1,3})?(?:\.[A-Z]{1,3}|=[XF])?"
_NO_TICKERS = {
    *("BOOK1", "CHART", "CLOSE", "COPY", "CSV", "DAILY", "DATA", "EOD", "EXPORT", "FILE", "INPUT", "NASDAQ", "NYSE"),
    *("OHLC", "OHLCV", "OUTPUT", "PRICE", "PRICES", "QUOTES", "SHARES", "SHEET1", "STOCK", "STOCKS", "STOOQ", "TABLE"),
    *("YAHOO", "USD", "EUR", "GBP", "JPY", "KRW", "CNY", "CHF", "CAD"),
}


def ticker_in_name(stem: str) -> str | None:
    stem = re.sub(r"(?i)(?: ?\(\d+\)|[ -]+copy(?: \d+)?)+$", "", stem)
    if stooq := re.fullmatch(r"(?i)([a-z-]{1,7})[._]us(?:_d)?", stem):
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
    """yfinance's `download` gives each ticker its own columns, and names it above or below their headings."""
    if sheet.grid is None or "ticker" in sheet.cells:
        return
    top = sheet.grid.head(2).apply(as_text).fillna("").to_numpy().tolist()
    above = [row for row in sheet.preamble[-1:] if len(row) == len(sheet.headings)]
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
            return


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
        if "close" not in columns[ticker] or ticker in _NO_TICKERS or not re.search("[A-Z]", ticker):
            return {}
    return columns
