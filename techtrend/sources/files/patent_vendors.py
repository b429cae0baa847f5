"""What each vendor's patent cells need before they are read as a plain table's are."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from techtrend.core.legal_forms import LEGAL_FORMS
from techtrend.sources.files import patent_layouts as layouts
from techtrend.sources.files.rows import cells_of
from techtrend.sources.files.sheet import Sheet
from techtrend.sources.files.values import as_lists, as_text, as_value, extract, map_items, replace

_OTHER_ENDINGS = ("na", "sl", "sau", "slu", "jr", "ii", "iii", "인크", "인코포레이티드", "엘엘씨", "리미티드")
_ENDING = "|".join(r"[./]? ?".join(form) for form in (*sorted(LEGAL_FORMS), *_OTHER_ENDINGS))
# Google parts assignees by commas, which also come before a legal form. Yet SAS Institute starts with one.
_BETWEEN_ASSIGNEES = re.compile(rf"(?i), (?!(?:(?:{_ENDING})\b\.? ?){{1,3}}(?:$|[,&(])|(?:inc|ltd|llc)\b|インコーポレ)")
# As in "US20240000001  A1 2024-01-04 [US20240000001]".
_ORBIT_PUBLICATION = re.compile(r"(?m)^[ \t]*([A-Z]{2}[\w/-]+(?: +[A-Z]\d?)?) +(\d{4}-\d\d-\d\d|\d{8})\b")


def prepare_for_vendor(sheet: Sheet) -> None:
    if prepare := _BY_VENDOR.get(sheet.layout.name):
        prepare(sheet)


def _google(sheet: Sheet) -> None:
    # The link has the number in full, and the id has it with digits dropped.
    linked = extract(as_text(cells_of(sheet, "url")), r"/patent/(?P<number>\w+)")["number"]
    sheet.cells["patent_id"] = linked.fillna(as_text(sheet.cells["patent_id"]))
    names = as_value(cells_of(sheet, "applicants"))
    sheet.cells["applicants"] = names.map(_BETWEEN_ASSIGNEES.split, na_action="ignore")


def _lens(sheet: Sheet) -> None:
    """A family's row has only its first date, which belongs to an application if it lists one."""
    if sheet.layout == layouts.LENS_FAMILIES:
        listed = as_text(sheet.cells["patent_id"])
        application = extract(listed, r"(?:^|;;)(?P<number>[^;]* A\d?)(?:;;|$)")["number"]
        sheet.cells["patent_id"] = application.fillna(replace(listed, ";;.*"))
        sheet.cells["title"] = replace(as_text(cells_of(sheet, "title")), "(?s);;.*")


def _espacenet(sheet: Sheet) -> None:
    """An application's publications are in one cell and their dates, each once, in another."""

    def publications(row: dict[str, Any]) -> Iterable[tuple[str, str]]:
        ids = row["patent_id"].split() or [""]
        days = [day.strip() for day in row["publication_date"].strip().splitlines()] or [""]
        return zip(ids, days, strict=True) if len(ids) == len(days) else [(ids[0], days[0])]

    _one_row_a_document(sheet, publications)
    sheet.cells["family_id"] = replace(as_value(cells_of(sheet, "family_id")), "^0+")


def _orbit(sheet: Sheet) -> None:
    """A row is a family, with a line for each publication. Each text starts with the number that it is taken from."""

    def publications(row: dict[str, Any]) -> Iterable[tuple[str, str]]:
        if detailed := _ORBIT_PUBLICATION.findall(row["publication_date"]):
            return detailed
        ids, days = (row[name].splitlines() or [""] for name in ("patent_id", "publication_date"))
        # Lists of unequal length do not tell which date is whose.
        return zip(ids, days, strict=True) if len(ids) == len(days) else [(ids[0], row["publication_date"])]

    for name in ("title", "abstract"):
        sheet.cells[name] = replace(as_text(cells_of(sheet, name)), r"^\([A-Z]{2}[\w/-]*\d\w*\)\s*")
    # Its family numbers look like the EPO's, but are its own.
    sheet.cells["family_id"] = "orbit:" + as_value(cells_of(sheet, "family_id"))
    _one_row_a_document(sheet, publications)
    if sheet.layout == layouts.ORBIT_FAMILIES:
        members = sheet.cells.groupby("line")["patent_id"]
        sheet.cells["family_size"] = members.transform("size")
        sheet.cells["family_countries"] = members.transform("\n".join)


def _derwent(sheet: Sheet) -> None:
    # An address follows a name after a comma without a space: "ACME, INC.,San Jose,CA,US".
    for name in ("applicants", "owners"):
        names = as_lists(cells_of(sheet, name), sheet.layout.list_separator)
        sheet.cells[name] = map_items(names, lambda items: replace(items, r"(?:,[^ ,][^,]*|,)*,[A-Z]{2}$"))
    # Its editors head each part of an abstract. The headings and the key to the drawing would pass for key phrases.
    abstracts = replace(as_text(cells_of(sheet, "abstract")), r"(?s)DESCRIPTION OF DRAWINGS?(\(S\))? - .*")
    parts = "NOVELTY|USE|ADVANTAGE|DETAILED DESCRIPTION|ACTIVITY|MECHANISM OF ACTION"
    sheet.cells["abstract"] = replace(abstracts, rf"\b({parts}) - ")


def _one_row_a_document(sheet: Sheet, publications: Callable[[dict[str, Any]], Iterable[tuple[str, str]]]) -> None:
    listed = {name: as_text(sheet.cells[name]).fillna("") for name in ("patent_id", "publication_date")}
    rows: list[dict[Any, Any]] = sheet.cells.assign(**listed).to_dict("records")
    documents = [
        row | {"patent_id": number, "publication_date": day} for row in rows for number, day in publications(row)
    ]
    sheet.cells = pd.DataFrame(documents, columns=sheet.cells.columns)


_BY_VENDOR = {
    layouts.GOOGLE.name: _google,
    layouts.LENS.name: _lens,
    layouts.ESPACENET.name: _espacenet,
    layouts.ORBIT.name: _orbit,
    layouts.DERWENT.name: _derwent,
}
