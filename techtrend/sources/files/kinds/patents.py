"""Patents: Lens, Google Patents, Espacenet, PatentsView and plain tables."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.inputs import PATENTS
from techtrend.sources.files import patent_numbers as numbers
from techtrend.sources.files.dates import as_dates
from techtrend.sources.files.documents import dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.patent_layouts import ESPACENET, GOOGLE, LAYOUTS, LENS_FAMILIES, SCHOLARLY
from techtrend.sources.files.replies.lens import lens_patents
from techtrend.sources.files.rows import cells_of, check_rows
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.values import (
    as_lists,
    as_text,
    as_value,
    extract,
    gather,
    holds,
    items_of,
    map_items,
    replace,
)

_QUERY = re.compile(r"(?is)search URL:[\s,;]*(\S+)|\d+ results? found for (.+)")
_LEGAL_FORMS = (
    r"inc|incorporated|ltd|ltda|limited|l\.? ?l\.? ?c|(?:l\.? ?)?l\.? ?p|co|corp|corporation|company|plc|pbc|gmbh|ag"
    r"|s\.? ?[al]\.?[su]?|s\.?r\.?l|s\.?p\.?a|n\.? ?[av]|b\.? ?v|a[./]?s|ab|oy|jr|ii|iii"
    r"|인크|인코포레이티드|엘엘씨|리미티드"
)
# Google parts assignees by commas, which also come before a legal form.
_BETWEEN_ASSIGNEES = re.compile(rf"(?i), (?!(?:{_LEGAL_FORMS})\.?(?:$|[ ,])|インコーポレ)")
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


def _prepare(sheet: Sheet) -> None:
    if sheet.layout is ESPACENET:
        _one_row_a_document(sheet)
    elif sheet.layout is LENS_FAMILIES:
        _first_document_of_family(sheet)
    sheet.cells["patent_id"] = numbers.publication_numbers(_given_numbers(sheet))
    if sheet.layout is GOOGLE:
        names = as_value(cells_of(sheet, "applicants"))
        sheet.cells["applicants"] = names.map(_BETWEEN_ASSIGNEES.split, na_action="ignore")
    if "cpc" in sheet.cells:
        # Whatever parts the symbols, even a space, each starts in the same way.
        parted = replace(as_value(sheet.cells["cpc"]), r"[,\s]+([A-HY]\d\d[A-Z])", r";\1")
        sheet.cells["cpc"] = as_lists(parted, r"[;|\n]")
    for row in sheet.preamble:
        if found := _QUERY.match(" ".join(row).strip()):
            sheet.query = found[1] or found[2]


def _given_numbers(sheet: Sheet) -> pd.Series:
    given = _identifiers(cells_of(sheet, "patent_id"))
    if sheet.layout is GOOGLE:
        # The link has the number in full, and the id has it with digits dropped.
        return extract(as_text(sheet.cells["url"]), r"/patent/(?P<number>\w+)")["number"].fillna(given)
    if "country" in sheet.cells:
        kind = as_value(cells_of(sheet, "kind_code")).mask(holds(given, r"\d[A-Z]\d?$"))
        return sheet.cells["country"] + replace(given, "^US") + kind.fillna("")
    return given


def _identifiers(cells: pd.Series) -> pd.Series:
    """pandas writes a column of whole numbers with a gap in it as 123.0."""
    return replace(as_value(cells), r"^(\d+)\.0$", r"\1")


def _one_row_a_document(sheet: Sheet) -> None:
    """Espacenet lists an application's publications in one cell and their dates, each once, in another."""
    documents = []
    listed = {name: as_text(sheet.cells[name]).fillna("") for name in ("patent_id", "publication_date")}
    for row in sheet.cells.assign(**listed).to_dict("records"):
        ids = row["patent_id"].split() or [""]
        days = [day.strip() for day in row["publication_date"].strip().splitlines()] or [""]
        pairs = zip(ids, days, strict=True) if len(ids) == len(days) else [(ids[0], days[0])]
        documents += [row | {"patent_id": number, "publication_date": day} for number, day in pairs]
    sheet.cells = pd.DataFrame(documents, columns=sheet.cells.columns)


def _first_document_of_family(sheet: Sheet) -> None:
    """The row has only the family's first date, which belongs to an application if it lists one."""
    listed = as_text(sheet.cells["patent_id"])
    application = extract(listed, r"(?:^|;;)(?P<number>[^;]* A\d?)(?:;;|$)")["number"]
    sheet.cells["patent_id"] = application.fillna(replace(listed, ";;.*"))
    sheet.cells["title"] = replace(as_text(sheet.cells["title"]), "(?s);;.*")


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
            own = as_lists(cells_of(sheet, column.name), sheet.layout.list_separator)
            items = items_of(as_lists(cells[column.name], companion.layout.list_separator))
            added = gather(items.set_axis(cells["patent_id"][items.index]), wanted)
        else:
            own = (as_text if column.required else as_value)(cells_of(sheet, column.name))
            added = as_value(cells[column.name]).set_axis(cells["patent_id"]).dropna()
            added = added[~added.index.duplicated()]
        sheet.cells[column.name] = own.where(own.notna(), added.reindex(keys).set_axis(own.index))
    return True


def _check(sheet: Sheet) -> None:
    cells = sheet.cells
    _mend_dates(sheet)
    _mark_us_grants(cells)
    # Espacenet ends a name with its country, and Lens an owner's with the day of the transfer.
    cells["applicants"] = map_items(cells["applicants"], lambda names: replace(names, r"\s*\[[A-Z]{2}\]$"))
    cells["owners"] = map_items(cells["owners"], lambda names: replace(names, r"\s*\(\d{4}-\d\d-\d\d\)$"))
    cells["cpc"] = map_items(cells["cpc"], numbers.cpc_symbols)
    cells["priority_numbers"] = map_items(cells["priority_numbers"], numbers.priority_numbers, sort=True)
    cells["document_type"] = numbers.document_types(cells["patent_id"], cells["document_type"])
    cells["family_id"] = _identifiers(cells["family_id"]).fillna(_lens_family(sheet))
    if sheet.layout is ESPACENET:
        cells["family_id"] = replace(cells["family_id"], "^0+")


def _mend_dates(sheet: Sheet) -> None:
    cells = sheet.cells
    # Older Lens exports have no priority date, but end each priority number with one.
    claimed = extract(items_of(cells["priority_numbers"]), r" (?P<day>\d{8})$")["day"].groupby(level=0).min()
    cells["priority_date"] = cells["priority_date"].fillna(as_dates(claimed, day_first=False))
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
    members = items_of(as_lists(cells_of(sheet, "family_members"), sheet.layout.list_separator))
    own = as_value(cells_of(sheet, "lens_id"))[members.index.unique()]
    everyone = pd.concat([members, own]).dropna().sort_values()
    return everyone[~everyone.index.duplicated()]


KIND = Kind(LAYOUTS, formats=[_lens_json], prepare=_prepare, check=_check, join=_join)
