"""The USPTO's weekly files since 2005: thousands of XML documents joined end to end, of which front pages are read."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from techtrend.core import limits
from techtrend.core.errors import InputError

LAYOUT = "uspto-xml"
_DECLARATION = b"<?xml "
_ROOT = re.compile(rb"<(us-patent-(?:application|grant))[\s>]")
_AFTER_FRONT_PAGE = re.compile(rb"<(?:drawings|description|claims|us-claim-statement|us-sequence-list-doc)[\s>]")
_FRONT_PAGE_BYTES = 16 * limits.MIB
"""The rest of a document, such as a gene's sequence, is passed over without being held."""


def is_weekly_file(opening: str) -> bool:
    if re.search(r"<!DOCTYPE (?:patent-application-publication|PATDOC)\b", opening):
        raise InputError("It is in the USPTO's format of 2001 to 2004, which cannot be read. Use files from 2005 on.")
    return opening.startswith("<") and bool(re.search(r"<(?:!DOCTYPE )?us-patent-(?:application|grant)\s", opening))


def uspto_patents(chunks: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """One that cannot be parsed has only its `line`, which is its place in the file, and a `fault`."""
    for number, document in enumerate(_documents(chunks), 1):
        if not (root := _ROOT.search(document)):
            continue
        # Without its DOCTYPE no entity can be declared, and without its description it parses ten times as fast.
        rest = _AFTER_FRONT_PAGE.search(document, root.start())
        front = document[root.start() : rest.start()] + b"</%s>" % root[1] if rest else document[root.start() :]
        front = front[: front.rfind(b"</%s>" % root[1]) + len(root[1]) + 3]
        try:
            yield _patent(fromstring(front)) | {"line": number}
        except ParseError, RecursionError:
            yield {"line": number, "fault": "the document is cut short, or is not valid XML"}


def _documents(chunks: Iterable[bytes]) -> Iterator[bytes]:
    document, pending = b"", b""
    for chunk in chunks:
        *ended, pending = (pending + chunk).split(_DECLARATION)
        for ending in ended:
            if whole := document + ending:
                yield whole
            document = b""
        # The last bytes wait, since a declaration may straddle two chunks.
        if len(document) < _FRONT_PAGE_BYTES:
            document += pending[: -len(_DECLARATION)]
        pending = pending[-len(_DECLARATION) :]
    yield document + pending


def _patent(root: Element) -> dict[str, Any]:
    def texts(path: str) -> list[str]:
        return [text for found in root.iterfind(path) if (text := "".join(found.itertext()).strip())]

    def one(path: str) -> str:
        return next(iter(texts(path)), "")

    number = re.sub(r"^([A-Z]*)0+", r"\1", one("*/publication-reference/*/doc-number"))
    filed = one("*/application-reference/*/date")
    claims = [*root.iterfind("*/priority-claims/*"), *root.iterfind("*/*/us-provisional-application/document-id")]
    earlier = [(claim.findtext("date") or "", claim.findtext("country") or "") for claim in claims]
    earlier += [(day, "") for day in texts("*/us-related-documents/*/relation/parent-doc/document-id/date")]
    first_day, first_country = min((pair for pair in [*earlier, (filed, "US")] if pair[0]), default=("", ""))
    # People are left out. A company is named as applicant, as assignee, or as both.
    filers = [*texts("*/*/us-applicants/*//orgname"), *texts("*/*/applicants/*//orgname")]
    filers += texts("*/assignees/*//orgname")
    classes = [*root.iterfind("*/classifications-cpc/*/classification-cpc")] or root.iterfind(
        "*/classifications-ipcr/*"
    )
    return {
        "patent_id": f"US{number}{one('*/publication-reference/*/kind')}" if number else None,
        "title": one("*/invention-title"),
        "abstract": " ".join(texts("abstract/p")),
        "publication_date": one("*/publication-reference/*/date"),
        "filing_date": filed,
        "priority_date": first_day,
        "priority_country": first_country,
        # Its own number is what an application shares with its grant.
        "priority_numbers": [f"US{own}" for own in texts("*/application-reference/*/doc-number")],
        "applicants": list({name.casefold(): name for name in filers}.values()),
        "cpc": [_symbol(element) for element in classes],
    }


def _symbol(element: Element) -> str:
    parts = [element.findtext(name, "").strip() for name in ("section", "class", "subclass", "main-group", "subgroup")]
    return f"{''.join(parts[:4])}/{parts[4]}"
