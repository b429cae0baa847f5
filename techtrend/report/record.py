"""What a brief was made from: its inputs, seed and versions, and the credit that their owners ask for."""

import base64
import json
import re
from collections.abc import Collection

import pandas as pd

from techtrend.core.errors import SettingsError
from techtrend.report.privacy import source_name
from techtrend.report.results import Results, Row, records

# A word in a load's layout, then the wording and address of its credit.
_CREDITS = {
    "lens": ("Data sourced from The Lens", "https://www.lens.org/"),
    "epo": ("Patent data from the European Patent Office", "https://www.epo.org/"),
    "espacenet": ("Patent data from the European Patent Office", "https://www.epo.org/"),
    "google": ("Patent data from Google Patents", "https://patents.google.com/"),
    "patentsview": ("Patent data from PatentsView, USPTO, under CC BY 4.0", "https://patentsview.org/"),
    "uspto": ("Patent data from the USPTO", "https://data.uspto.gov/"),
    "bigquery": (
        "Google Patents Public Data, by IFI CLAIMS Patent Services and Google, under CC BY 4.0",
        "https://github.com/google/patents-public-data",
    ),
    "openalex": ("Papers from OpenAlex", "https://openalex.org/"),
    "arxiv": ("Thank you to arXiv for use of its open access interoperability", "https://arxiv.org/"),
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


def credits(results: Results, used: Collection[str]) -> list[Row]:
    """For the kinds of input that are `used`. Made-up data is only in these vendors' formats, and owes them nothing."""
    if results.synthetic:
        return []
    layouts = results.loads.layout[results.loads.kind.isin(used)]
    words = {word for layout in layouts for word in re.findall("[a-z]+", layout.lower())}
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


def inputs(results: Results, used: Collection[str]) -> list[Row]:
    """One row for each file or service, with its last load's fingerprint. Price files, named by share, make one row."""
    loads = results.loads[results.loads.kind.isin(used)]
    names = pd.Series([source_name(origin) for origin in loads.origin], loads.index, dtype="str")
    loads = loads.assign(origin=names.mask(loads.kind.isin(("prices", "earnings")), loads.layout))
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


def made_with(results: Results) -> list[str]:
    """The seed and the versions, once for all the steps that shared them."""
    made = (
        {"seed": json.loads(step.settings)["seed"], **json.loads(step.versions)} for step in results.steps.itertuples()
    )
    return list(dict.fromkeys(", ".join(f"{name} {value}" for name, value in one.items()) for one in made))
