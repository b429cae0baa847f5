"""Patents: the exports of search tools, PatentsView and plain tables."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.inputs import PATENTS
from techtrend.sources.files import patent_numbers as numbers
from techtrend.sources.files.documents import decode, dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.patent_details import claims_in, first_office, inventors_among, only_value
from techtrend.sources.files.patent_layouts import DERWENT, LAYOUTS, SCHOLARLY
from techtrend.sources.files.patent_vendors import prepare_for_vendor
from techtrend.sources.files.replies import uspto
from techtrend.sources.files.replies.derwent import derwent_patents
from techtrend.sources.files.replies.lens import lens_patents
from techtrend.sources.files.rows import cells_of, check_rows, reject_faults
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.tagged import is_tagged
from techtrend.sources.files.values import (
    as_lists,
    as_prose,
    as_text,
    as_value,
    gather,
    holds,
    items_of,
    map_items,
    replace,
)

_QUERY = re.compile(r"(?is)search URL:[\s,;]*(\S+)|(?:\d+ results? found for|Query:) (.+)")
_WORDS_FOR_TITLE = 12
_TUESDAY = 1


def patent_batch(
    patents: pd.DataFrame | Sequence[Mapping[str, Any]], origin: str, layout: str, query: str | None = None
) -> Batch:
    return check_rows(KIND, Layout(layout, PATENTS), patents, origin, query=query)


def _lens_json(source: Source, hints: Hints) -> list[Batch] | None:
    records = dig(source.json, "data") or source.json
    records = records if isinstance(records, list) else [records]
    if not dig(records, 0, "lens_id") or dig(records, 0, "publication_date"):
        return None
    if not any(dig(record, "jurisdiction") or dig(record, "biblio") for record in records):
        raise InputError(SCHOLARLY)
    return [patent_batch(lens_patents(records), source.origin, "lens")]


def _derwent_tagged(source: Source, hints: Hints) -> list[Batch] | None:
    if not is_tagged(source.opening):
        return None
    return [patent_batch(derwent_patents(decode(source.read())), source.origin, DERWENT.name)]


def _uspto_weekly(source: Source, hints: Hints) -> list[Batch] | None:
    if not uspto.is_weekly_file(source.opening):
        return None
    # The weeks of one series answer one search, and are compared with each other as such.
    series = f"USPTO weekly {'grants' if 'us-patent-grant' in source.opening else 'applications'}"
    return [patent_batch(list(uspto.uspto_patents(source.chunks())), source.origin, uspto.LAYOUT, series)]


def _prepare(sheet: Sheet) -> None:
    reject_faults(sheet)
    if "family_id" in sheet.cells:
        # BigQuery's id for "no family" would make one family of all that lack one.
        families = numbers.identifiers(sheet.cells["family_id"])
        sheet.cells["family_id"] = families.mask(families == "-1")
    prepare_for_vendor(sheet)
    countries, kinds = (as_value(cells_of(sheet, name)) for name in ("country", "kind_code"))
    given = numbers.whole_numbers(numbers.identifiers(cells_of(sheet, "patent_id")), countries, kinds)
    sheet.cells["patent_id"] = numbers.publication_numbers(given)
    if "cpc" in sheet.cells:
        # Whatever parts the symbols, even a space, each starts in the same way.
        parted = replace(as_value(sheet.cells["cpc"]), r"[,\s]+([A-HY]\d\d[A-Z])", r";\1")
        sheet.cells["cpc"] = as_lists(parted, r"[;|\n]")
    for row in sheet.preamble:
        if found := _QUERY.match(" ".join(row).strip()):
            sheet.query = found[1] or found[2]


def _join(sheet: Sheet, companion: Sheet) -> bool:
    """Fill the sheet's empty cells. A companion's number without a kind code stands for any kind."""
    ids, cells = sheet.cells["patent_id"], companion.cells
    offered = pd.Index(cells["patent_id"].dropna().unique())
    keys = ids.where(offered.get_indexer(ids) >= 0, numbers.without_kind(ids))
    wanted = pd.Index(keys.dropna().unique())
    cells = cells[wanted.get_indexer(cells["patent_id"]) >= 0]
    if cells.empty:
        return False
    if "sequence" in cells:
        cells = cells.sort_values("sequence", key=lambda order: pd.to_numeric(order, errors="coerce"), kind="stable")
    for column in PATENTS.columns:
        if column.name == "patent_id" or column.name not in cells:
            continue
        if column.type == "VARCHAR[]":
            own = _lists(sheet, column.name)
            items = items_of(as_lists(cells[column.name], companion.layout.list_separator))
            added = gather(items.set_axis(cells["patent_id"][items.index]), wanted)
        else:
            own = (as_text if column.required else as_value)(cells_of(sheet, column.name))
            added = as_value(cells[column.name]).set_axis(cells["patent_id"]).dropna()
            added = added[~added.index.duplicated()]
        sheet.cells[column.name] = own.where(own.notna(), added.reindex(keys).set_axis(own.index))
    return True


def _complete(sheet: Sheet) -> None:
    if sheet.as_read is not None:
        # Inventors are private people. Not even a rejected row keeps them.
        sheet.as_read = sheet.as_read.drop(columns="inventors", errors="ignore")
    cells = sheet.cells
    _mend_centuries(sheet)
    cells["title"] = cells["title"].mask(cells["title"].isin(["-", "--"]))
    if cells["patent_id"].duplicated().any():
        # A row that only adds a class or an applicant may leave the rest empty.
        for name in ("title", "publication_date"):
            cells[name] = cells[name].fillna(cells.groupby("patent_id")[name].transform("first"))
    if (untitled := cells["title"].isna()).any():
        opening = replace(cells["abstract"][untitled], rf"^((?:\S+ ){{{_WORDS_FOR_TITLE - 1}}}\S+) .*", r"\1")
        stand_in = replace(opening.str[:150], r"[.,;: ]+$") + "…"
        cells["title"] = cells["title"].fillna(as_prose(as_value(cells_of(sheet, "original_title")))).fillna(stand_in)


def _check(sheet: Sheet) -> None:
    rounded = "was rounded by a spreadsheet; save that column as text"
    sheet.reject(numbers.is_rounded(sheet.cells["patent_id"]), f"patent_id {rounded}")
    sheet.leave_empty("family_id", numbers.is_rounded(sheet.cells["family_id"]), f"family_id {rounded}")
    cells = sheet.cells
    _mark_us_grants(cells)
    _read_priorities(sheet)
    # Espacenet ends a name with its country, and Lens an owner's with the day of the transfer.
    cells["applicants"] = map_items(cells["applicants"], lambda names: replace(names, r"\s*\[[A-Z]{2}\]$"))
    cells["owners"] = map_items(cells["owners"], lambda names: replace(names, r"\s*\(\d{4}-\d\d-\d\d\)$"))
    if "inventors" in cells:
        parties = [cells["applicants"], cells["owners"]]
        cells["inventor_applicants"] = inventors_among(parties, _lists(sheet, "inventors"))
    cells["cpc"] = map_items(cells["cpc"], numbers.cpc_symbols)
    cells["priority_numbers"] = map_items(cells["priority_numbers"], numbers.priority_numbers, sort=True)
    cells["document_type"] = numbers.document_types(cells["patent_id"], cells["document_type"])
    cells["family_id"] = cells["family_id"].fillna(_lens_family(sheet))
    cells["family_countries"] = map_items(cells["family_countries"], numbers.as_offices, sort=True)
    cells["legal_status"] = as_prose(cells["legal_status"]).str.lower()


def _lists(sheet: Sheet, name: str) -> pd.Series:
    return as_lists(cells_of(sheet, name), sheet.layout.list_separator)


def _read_priorities(sheet: Sheet) -> None:
    cells = sheet.cells
    claims = claims_in(_lists(sheet, "priority_claims" if "priority_claims" in cells else "priority_numbers"))
    # Older Lens exports have no priority date, but end each priority number with one.
    cells["priority_date"] = cells["priority_date"].fillna(claims["day"].groupby(level=0).min())
    if "application_number" in cells:
        # Newer ones give no dates, but list the application itself, which is the first if it was filed on that day.
        row = cells.loc[claims.index]
        own = (claims["number"] == as_text(row["application_number"])).to_numpy()
        first = (row["filing_date"] == row["priority_date"]).to_numpy()
        later = (row["filing_date"] > row["priority_date"]).to_numpy()
        settled = claims.index.isin(claims.index[own & first])
        claims = claims[(own & first) | (~settled & ~(own & later))]
    stated = only_value(numbers.as_offices(items_of(_lists(sheet, "priority_country"))))
    cells["priority_country"] = stated.reindex(cells.index).fillna(first_office(claims)).astype("str")


def _mend_centuries(sheet: Sheet) -> None:
    cells = sheet.cells
    # A spreadsheet saves 1925 as 25, which reads as 2025. Lens's column of years still has the century.
    stated_year = pd.to_numeric(as_value(cells_of(sheet, "publication_year")), errors="coerce")
    _go_back_a_century(cells, "publication_date", cells["publication_date"].dt.year - stated_year == 100)
    for name in ("priority_date", "filing_date"):
        _go_back_a_century(cells, name, cells[name].dt.year - cells["publication_date"].dt.year > 50)


def _go_back_a_century(cells: pd.DataFrame, name: str, where: pd.Series) -> None:
    cells[name] = cells[name].mask(where, cells[name] - pd.DateOffset(years=100))


def _mark_us_grants(cells: pd.DataFrame) -> None:
    """A table cut from PatentsView has bare numbers. That all bear a Tuesday, the US day of issue, gives them away."""
    bare = holds(cells["patent_id"], r"^(\d{7,8}|D\d{6,7}|(RE|PP)\d{5})$")
    if bare.all() and (cells["publication_date"].dt.day_of_week == _TUESDAY).all():
        cells["patent_id"] = numbers.publication_numbers("US" + cells["patent_id"])


def _lens_family(sheet: Sheet) -> pd.Series:
    """Lens's CSV names a family only by its members, so the first of their Lens IDs stands for it in every format."""
    members = items_of(_lists(sheet, "family_members"))
    own = as_value(cells_of(sheet, "lens_id"))[members.index.unique()]
    everyone = pd.concat([members, own]).dropna().sort_values()
    return everyone[~everyone.index.duplicated()]


KIND = Kind(
    LAYOUTS,
    formats=[_uspto_weekly, _lens_json, _derwent_tagged],
    prepare=_prepare,
    complete=_complete,
    check=_check,
    join=_join,
)
