"""Scientific papers: the databases' exports, and plain tables. Authors' names and addresses are never kept."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.papers import PAPERS
from techtrend.sources.files.documents import decode, dig
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.papers import citations, layouts, periods
from techtrend.sources.files.papers.affiliations import EMAIL, organisations_in
from techtrend.sources.files.replies.papers import arxiv_snapshot_papers, openalex_papers
from techtrend.sources.files.rows import cells_of, check_rows, reject_faults
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.tagged import is_tagged
from techtrend.sources.files.values import (
    as_lists,
    as_text,
    as_value,
    blank,
    extract,
    gather,
    holds,
    items_of,
    mend,
    replace,
)

_NOT_AVAILABLE = r"(?i)^\[?(no (title|abstract) available|not available)\]?\.?$"
# The publisher's line would make findings of its own, and some name the authors.
_RIGHTS = r"(?:\b[Cc]opyright:? )?(?:©|\([Cc]\) ?(?:19|20)\d\d|\bCopyright:? (?:19|20)\d\d|Published by Elsevier)"
_RIGHTS_AT_END = rf"(?s)([.!?)\]])\s*(?:Crown )?{_RIGHTS}.{{0,400}}$"
_RIGHTS_AT_START = rf"^{_RIGHTS}(?:[^.]|\b[A-Z]\.){{0,150}}\.\s*(?:All rights reserved\.\s*)?"
_PADDING_VENDORS = (layouts.OPENALEX.name, layouts.LENS.name)
_ADDRESS = re.compile(r",[^,]*,|@|\d{3}")
_AFTER_AUTHOR = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)(?=;|$)")


def paper_batch(
    papers: Iterable[Mapping[str, Any]], origin: str, layout: str, query: str | None = None, hints: Hints | None = None
) -> Batch:
    return check_rows(KIND, Layout(layout, PAPERS), list(papers), origin, query=query, hints=hints)


def _citations(source: Source, hints: Hints) -> list[Batch] | None:
    opening = source.opening
    if re.search(r"(?:^|[\r\n])TY  - ", opening):
        layout, read = "ris", citations.ris_records
    elif opening.startswith("PMID- "):
        layout, read = layouts.PUBMED.name, citations.medline_records
    elif is_tagged(opening):
        layout, read = layouts.WEB_OF_SCIENCE.name, citations.web_of_science_records
    elif source.name.suffix.lower() == ".bib" or re.search(r"(?:^|[\r\n])@[A-Za-z]+ ?\{", opening):
        layout, read = "bibtex", citations.bibtex_records
    else:
        return None
    text = decode(source.read())
    if re.search(r"(?m)^UT DIIDW:", text):
        raise InputError(layouts.PATENTS_NOT_PAPERS)
    if not (records := list(read(text))):
        raise InputError("It holds no records. Export or download it again.")
    return [paper_batch(records, source.origin, layout, hints=hints)]


def _saved_replies(source: Source, hints: Hints) -> list[Batch] | None:
    if (document := source.json) is None:
        return None
    records = dig(document, "results") or document
    records = records if isinstance(records, list) else [records]
    first = next((record for record in records if isinstance(record, dict)), {})
    if "versions" in first and "categories" in first:
        return [paper_batch(arxiv_snapshot_papers(records), source.origin, "arxiv")]
    if "authorships" in first or "abstract_inverted_index" in first:
        return [paper_batch(openalex_papers(records), source.origin, layouts.OPENALEX.name)]
    return None


def _prepare(sheet: Sheet) -> None:
    # A line that did not fit the headings is whole, with its authors.
    sheet.rejected[:] = [(line, reason, "(not kept, since it names people)") for line, reason, _ in sheet.rejected]
    title, abstract = as_text(cells_of(sheet, "title")), as_value(cells_of(sheet, "abstract"))
    abstract = mend(abstract, "@", lambda cells: replace(cells, EMAIL))
    abstract = mend(abstract, _RIGHTS, lambda cells: replace(replace(cells, _RIGHTS_AT_END, r"\1"), _RIGHTS_AT_START))
    sheet.cells = sheet.cells.assign(
        paper_id=replace(as_value(cells_of(sheet, "paper_id")), r"^https?://openalex\.org/"),
        title=blank(title, holds(title, _NOT_AVAILABLE)),
        abstract=blank(abstract, holds(abstract, _NOT_AVAILABLE)),
        affiliations=_organisations(sheet),
        doi=extract(as_value(cells_of(sheet, "doi")), r"(?P<doi>\b10\.\d{4,9}/\S*[^\s.,;])")["doi"].str.lower(),
    )
    reject_faults(sheet)
    _date(sheet)


def _organisations(sheet: Sheet) -> pd.Series:
    cells, vendor = cells_of(sheet, "affiliations"), sheet.layout.name
    if vendor == layouts.DIMENSIONS.name:
        cells = as_value(cells).map(lambda cell: "; ".join(_AFTER_AUTHOR.findall(cell)), na_action="ignore")
    elif isinstance(cells.dtype, pd.StringDtype) or vendor == layouts.WEB_OF_SCIENCE.name:
        # Web of Science puts the authors in brackets before each address. A list in quotes is something else.
        cells = replace(as_value(cells), r"""\[[^\]'"][^\]]*\]\s*(\pL)""", r"\1")
    lists = as_lists(cells, sheet.layout.list_separator)
    if vendor == layouts.OPENALEX.name:
        return lists
    addresses = items_of(lists)
    # Dimensions gives an organisation's name where it knows it, and else the address as the author wrote it.
    named = vendor == layouts.DIMENSIONS.name
    found = {
        address: [address] if named and not _ADDRESS.search(address) else organisations_in(address)
        for address in addresses.unique()
    }
    return gather(addresses.map(found).explode().astype("str"), lists.index)


def _date(sheet: Sheet) -> None:
    """Of a paper's dates the earliest, since that is when it became public."""
    year, month = (replace(as_value(cells_of(sheet, name)), r"\.0$") for name in ("year", "month"))
    cited = extract(as_value(cells_of(sheet, "citation")), r"\. (?P<date>\d{4} [A-Z][a-z]{2}(?: \d\d?)?)[;:.]")["date"]
    given = [
        cells_of(sheet, "published"),
        cells_of(sheet, "online"),
        replace(year + " " + month, r"^(\d{4}) (\d\d?)$", r"\1-\2"),
        cited,
        year,
    ]
    read = [periods.read_periods(cells, sheet.hints.day_first) for cells in given if cells.notna().any()]
    first = periods.earliest(read or [periods.read_periods(year, None)])
    stated = as_value(cells_of(sheet, "date_precision")).str.lower()
    stated = stated.where(stated.isin([periods.DAY, periods.MONTH, periods.YEAR]) & (first["precision"] == periods.DAY))
    inferred = periods.unpadded(first["day"], first["precision"], vendor_pads=sheet.layout.name in _PADDING_VENDORS)
    unreadable = first["day"].isna() & (as_value(given[0]).notna() | year.notna())
    sheet.reject(unreadable, "published is not a date")
    sheet.cells = sheet.cells.assign(published=first["day"], date_precision=stated.fillna(inferred)).loc[~unreadable]


def _check(sheet: Sheet) -> None:
    """Only now, since the end of the present year would have been rejected as lying in the future."""
    sheet.cells = sheet.cells.assign(
        published=periods.period_ends(sheet.cells["published"], sheet.cells["date_precision"])
    )


KIND = Kind(layouts.LAYOUTS, formats=[_citations, _saved_replies], prepare=_prepare, check=_check)
