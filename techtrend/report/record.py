"""What a brief was made from: its runs, settings, inputs, and the credit that their owners ask for."""

import base64
import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from techtrend.core.errors import SettingsError
from techtrend.report.results import Results, Row, records

# A word in a load's layout, then the wording and address of its credit.
_CREDITS = {
    "lens": ("Data sourced from The Lens", "https://www.lens.org/"),
    "epo": ("Patent data from the European Patent Office", "https://www.epo.org/"),
    "espacenet": ("Patent data from the European Patent Office", "https://www.epo.org/"),
    "google": ("Patent data from Google Patents", "https://patents.google.com/"),
    "patentsview": ("Patent data from PatentsView, USPTO, under CC BY 4.0", "https://patentsview.org/"),
    "yahoo": ("Share prices from Yahoo Finance", "https://finance.yahoo.com/"),
    "hacker": ("Headlines from Hacker News, through Algolia", "https://hn.algolia.com/"),
    "stack": ("Posts from Stack Exchange, under CC BY-SA", "https://stackexchange.com/"),
    "fred": (
        "This product uses the FRED® API but is not endorsed or certified by the Federal Reserve Bank of St. Louis",
        "https://fred.stlouisfed.org/",
    ),
    "sec": ("Earnings from SEC EDGAR", "https://www.sec.gov/edgar"),
    "alpha": ("Earnings from Alpha Vantage", "https://www.alphavantage.co/"),
}
# The page is sent on, and a private feed's address may hold a password or a key.
_PRIVATE_PARTS = re.compile(r"(?<=://)[^/\s\"]*@|(?<=\?)[^\s\"]*=[^\s\"]*")
_PERSONAL = {"next_day.sec_contact"}


def credits(results: Results) -> list[Row]:
    """Made-up data is only written in these vendors' formats, and owes them nothing."""
    if results.synthetic:
        return []
    words = {word for layout in results.loads.layout for word in re.findall("[a-z]+", layout.lower())}
    owed = {credit: key for key, credit in _CREDITS.items() if key in words}
    return [
        {"text": text, "url": url, "logo": _lens_logo(results) if key == "lens" else None}
        for (text, url), key in owed.items()
    ]


def _lens_logo(results: Results) -> str | None:
    path = results.settings.brief.lens_logo
    if path is None:
        return None
    try:
        return f"data:image/png;base64,{base64.b64encode(path.expanduser().read_bytes()).decode()}"
    except OSError as error:
        raise SettingsError(f"Cannot read the logo {path}: {error.strerror}. Correct brief.lens_logo.") from None


def inputs(results: Results) -> list[Row]:
    """One row for each file. A service's many fetches make one row, which has the last one's fingerprint."""
    loads = results.loads.assign(origin=[_origin_name(origin) for origin in results.loads.origin])
    return records(
        loads.groupby(["kind", "origin"], as_index=False).agg(
            loads=("load_id", "size"),
            rows_public=("rows_public", "sum"),
            rows_rejected=("rows_rejected", "sum"),
            first_date=("first_date", "min"),
            last_date=("last_date", "max"),
            fingerprint=("fingerprint", "last"),
        )
    )


def _origin_name(origin: str) -> str:
    return _PRIVATE_PARTS.sub("…", origin) if "://" in origin else PurePath(origin).name


def made_with(results: Results) -> list[Row]:
    """Settings and versions, once for all the steps that shared them."""
    steps = results.steps.groupby(["settings", "versions"], sort=False).step.agg(list)
    return [
        {"steps": names, "settings": dict(_flat(json.loads(settings))), "versions": json.loads(versions)}
        for (settings, versions), names in steps.items()
    ]


def _flat(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            shown = "…" if value and prefix + key in _PERSONAL else value
            yield prefix + key, _PRIVATE_PARTS.sub("…", json.dumps(shown, ensure_ascii=False))
