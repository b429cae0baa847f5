"""Economic series: FRED's and ALFRED's files and replies, ISM files, and plain tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.market_inputs import MACRO
from techtrend.sources.files.documents import dig
from techtrend.sources.files.layout import Layout, fold
from techtrend.sources.files.rows import cells_of, check_rows
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.values import as_value, holds

_COLUMNS = {
    "series": ("series id", "indicator"),
    "date": ("observation date", "period start date", "period", "month"),
    "release_date": ("released", "realtime start", "realtime start date"),
    "realtime_end": ("realtime end date",),
}
PLAIN = Layout("table", MACRO, _COLUMNS, needs=("date",), whole=True)
_PRICES = Layout(
    "table",
    MACRO,
    needs=(),
    marks=("open", "high", "low"),
    refusal="It holds prices, not economic series. Check the kind.",
)
LAYOUTS = (_PRICES, replace(PLAIN, name="fred", marks=("observation_date",)), PLAIN)

MANUFACTURING, SERVICES = "ISM_MAN_PMI", "ISM_NONMAN_NMI"
_ISM = {"PMI": MANUFACTURING, "NAPM": MANUFACTURING, "NMI": SERVICES, "NMFCI": SERVICES}
_ISM_WORDS = {"pmi", "us", "man", "manufacturing", "non", "nonman", "nonmanufacturing", "services"}
_NO_NAMES = ("value", "index", "actual", "level", "pmi")
# Days from a period's first day to its release, erring late. ISM reports on the first and third working day.
_DELAYS = {"UMCSENT": 65, "PERMIT": 55, "GDP": 125, "GDPC1": 125, MANUFACTURING: 35, SERVICES: 38}
# For any other series: the longest gap between its dates in days, and the delay.
_DELAYS_BY_PERIOD = ((4, 4), (14, 14), (31, 70), (92, 190))
_ANNUAL_DELAY = 640
_NUMBER = r"^[^\pL]*\d[^\pL]*([eE][+-]?\d+|[KMBT])?$"


def fred_batch(observations: Sequence[Mapping[str, Any]], series: str, origin: str) -> Batch:
    rows = [
        {
            "series": series,
            "release_date": dig(row, "realtime_start"),
            **{key: dig(row, key) for key in ("date", "value")},
        }
        for row in observations
    ]
    return check_rows(KIND, Layout("fred", MACRO), rows, origin)


def _reply(source: Source, hints: Hints) -> list[Batch] | None:
    """A reply does not name its series, so the file must."""
    if isinstance(observations := dig(source.json, "observations"), list):
        return [fred_batch(observations, source.name.stem, source.origin)]
    return None


def _stack_series(sheet: Sheet) -> None:
    """To one row for each value, since FRED gives each series a column, headed by its id."""
    if sheet.grid is not None and "value" not in sheet.cells:
        known = sheet.layout.positions(sheet.headings).values()
        places = [place for place in sheet.grid if place not in known and fold(sheet.headings[place])]
        # A column of remarks is no series.
        places = [place for place in places if holds(as_value(sheet.grid[place]), _NUMBER).any()] or places
        if not places:
            raise InputError("It has no column of values. Add one, headed by the series' id.")
        sheet.used |= set(places)
        stacked = [
            sheet.cells.assign(value=sheet.grid[place], **_series_in(sheet, sheet.headings[place], len(places)))
            for place in places
        ]
        sheet.cells = pd.concat(stacked, ignore_index=True)
    names = as_value(cells_of(sheet, "series")).fillna(sheet.name.stem).str.upper()
    sheet.cells["series"] = names.replace(_ISM)
    # A blank or a dot is a period with no observation, and no fault.
    sheet.cells = sheet.cells[as_value(cells_of(sheet, "value")).notna()]


def _series_in(sheet: Sheet, heading: str, columns: int) -> dict[str, str]:
    if "series" in sheet.cells and columns == 1:
        return {}
    if vintage := re.fullmatch(r"(\w+)_(\d{8})", heading):
        return {"series": vintage[1], "release_date": vintage[2]}
    if columns > 1 or fold(heading) not in _NO_NAMES:
        return {"series": heading}
    return {"series": _ism_in(sheet.name.stem, heading) or sheet.name.stem}


def _ism_in(name: str, heading: str) -> str | None:
    """The ISM series that a file holds. Others publish PMIs too: `china_pmi` is a series of its own."""
    words = set(re.findall("[a-z]+", name.lower()))
    is_pmi = fold(heading) == "pmi" or "pmi" in words
    if not (words & {"ism", "nmi"} or (is_pmi and words <= _ISM_WORDS)):
        return None
    if "nmi" in words or re.search("nonman|servic", fold(name)):
        return SERVICES
    return MANUFACTURING if is_pmi else None


def _date_releases(sheet: Sheet) -> None:
    rows = sheet.cells.drop_duplicates(["series", "date", "value", "release_date"]).sort_values(["series", "date"])
    delays = {series: _delay(str(series), dates) for series, dates in rows.groupby("series")["date"]}
    assumed = rows["date"] + pd.to_timedelta(rows["series"].map(delays).astype(float), unit="D")
    # A snapshot dates all of history by the day on which it was taken, and says nothing of the first releases.
    first = rows.groupby("series")["release_date"].transform("min")
    stated = rows["release_date"].notna() & ~(
        (rows["release_date"] == first) & (assumed < first - pd.Timedelta(days=31))
    )
    sheet.cells = rows.assign(
        release_date=rows["release_date"].where(stated, assumed),
        release_basis=stated.map({True: "stated", False: "assumed"}).astype("str"),
    )
    sheet.reject(sheet.cells["release_date"] < sheet.cells["date"], "it is released before its period begins")
    repeated = sheet.cells.duplicated(["series", "date", "release_date"], keep=False)
    sheet.reject(repeated, "the period occurs again with another value")


def _delay(series: str, dates: pd.Series) -> int:
    gap = dates.drop_duplicates().diff().dt.days.tail(24).median()
    by_period = (delay for longest, delay in _DELAYS_BY_PERIOD if (31 if pd.isna(gap) else gap) <= longest)
    return _DELAYS.get(series) or next(by_period, _ANNUAL_DELAY)


KIND = Kind(LAYOUTS, formats=[_reply], prepare=_stack_series, check=_date_releases)
