"""The formats of reference managers and of PubMed, as records under our column names."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from techtrend.sources.files.delimited import lines_of
from techtrend.sources.files.tagged import tagged_records

Record = dict[str, Any]
"""With its `line`, and a `fault` if it must be rejected."""

CUT_SHORT = "the record is cut short"
_MEDLINE_FIELD = re.compile(r"(?=.{4}- )([A-Z]{2,4}) *- (.*)")
# A word processor turns the hyphen after a tag into a dash.
_TYPESET_DASH = re.compile(r"^([A-Z][A-Z\d ]{3})[\u2013\u2014]")
_CORRESPONDING = re.compile(r"(?i).*\((?:corresponding|reprint) author\),")
_LEADING_NAME = re.compile(r"([^,;]+), [^,;]+(?:, (?:Jr|Sr|I+)\.?)?[,;] ")


def web_of_science_records(text: str) -> Iterator[Record]:
    names = {"paper_id": "UT", "title": "TI", "year": "PY", "month": "PD", "online": "EA", "abstract": "AB"}
    names |= {"venue": "SO", "doi": "DI", "cited_by": "TC"}
    for line, fields, whole in tagged_records(text):
        record: Record = {name: " ".join(fields.get(tag, ())) for name, tag in names.items()}
        addresses = "; ".join(fields.get("C1", ()))
        yield record | {"affiliations": addresses, "line": line, "fault": None if whole else CUT_SHORT}


def medline_records(text: str) -> Iterator[Record]:
    for line, lines in _blocks(text, "PMID-"):
        fields: dict[str, list[str]] = {}
        values = [""]
        for row in lines:
            if found := _MEDLINE_FIELD.match(row):
                values = fields.setdefault(found[1], [])
                values.append(found[2].strip())
            else:
                values[-1] += f" {row.strip()}"
        first = {tag: given[0] for tag, given in fields.items()}
        identifiers = (*fields.get("LID", ()), *fields.get("AID", ()))
        yield {
            "line": line,
            "paper_id": first.get("PMID"),
            "title": first.get("TI") or first.get("BTI"),
            "published": first.get("DP"),
            "year": first.get("DP", "")[:4],
            "online": first.get("DEP"),
            "abstract": first.get("AB"),
            "venue": first.get("JT"),
            "affiliations": "; ".join(fields.get("AD", ())),
            "doi": next((one for one in identifiers if "[doi]" in one), None),
            "url": f"https://pubmed.ncbi.nlm.nih.gov/{first.get('PMID', '').strip()}/",
        }


def ris_records(text: str) -> Iterator[Record]:
    """Record by record, since the parser would drop one that is cut short without a word."""
    import rispy

    names = {"paper_id": "AN", "title": "TI T1", "published": "DA Y1", "year": "PY Y1", "abstract": "AB N2"}
    names |= {"venue": "T2 JF JO", "doi": "DO", "url": "UR"}
    mapping = {tag: tag for tag in ("TY", "ER", "UK", "AD", *" ".join(names.values()).split())}
    options = {"mapping": mapping, "list_tags": ["AD"], "delimiter_tags_mapping": {}, "skip_unknown_tags": True}
    for line, lines in _blocks(text, "TY  -"):
        entries = rispy.loads("\n".join(lines), **options)
        entry = entries[0] if entries else {}
        record = {name: next(filter(None, map(entry.get, tags.split())), None) for name, tags in names.items()}
        addresses = "; ".join(entry.get("AD", ()))
        yield record | {"affiliations": addresses, "line": line, "fault": None if entries else CUT_SHORT}


def bibtex_records(text: str) -> Iterator[Record]:
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock

    # Its complaints would quote the entry, with its authors. They become rejected rows instead.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    for block in bibtexparser.parse_string(text).blocks:
        line = (block.start_line or 0) + 1
        # Scopus repeats fields, and joined files repeat keys. Such entries are whole all the same.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            fields = {field.key.lower(): str(field.value) for field in reversed(entry.fields)}
            yield _bibtex_record(fields) | {"line": line}
        elif isinstance(block, ParsingFailedBlock) and entry is None:
            yield {"line": line, "fault": "the entry is cut short, or its braces do not match"}


def _bibtex_record(fields: dict[str, str]) -> Record:
    def first(*keys: str) -> str:
        return next((_without_latex(fields[key]) for key in keys if key in fields), "")

    surnames = {name.partition(",")[0].strip().lower() for name in first("author").split(" and ")}
    # Web of Science has an address on each line. Others separate them by semicolons, and wrap lines anywhere.
    addresses = fields.get("affiliation") or fields.get("affiliations") or ""
    lines = addresses.splitlines() if "unique-id" in fields else [addresses]
    return {
        "paper_id": first("unique-id"),
        "title": first("title"),
        "published": first("date"),
        "year": first("year"),
        "month": first("month"),
        "online": first("early access date", "earlyaccessdate"),
        "abstract": first("abstract"),
        "venue": first("journal", "journaltitle", "booktitle"),
        "affiliations": "; ".join(_without_authors(_without_latex(line), surnames) for line in lines),
        "doi": fields.get("doi", "").replace("\\", "").strip('{}"'),
        "url": fields.get("url", "").replace("\\", "").strip('{}"'),
        "cited_by": first("times-cited") or "".join(re.findall(r"(?i)cited by:? (\d+)", first("note"))[:1]),
    }


def _without_authors(address: str, surnames: set[str]) -> str:
    address = _CORRESPONDING.sub("", address[:2000]).strip()
    while (name := _LEADING_NAME.match(address)) and name[1].lower() in surnames:
        address = address[name.end() :]
    return address


def _without_latex(text: str) -> str:
    text = " ".join(text.split())
    if re.search(r"\\(?![&%_#$])", text):
        from pylatexenc.latex2text import LatexNodes2Text

        # Exports leave these bare, and LaTeX would take the rest of an abstract for a comment.
        return " ".join(LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", text)).split())
    return re.sub(r"[{}]|\\(?=[&%_#$])", "", text)


def _blocks(text: str, opening: str) -> Iterator[tuple[int, list[str]]]:
    """The lines of each record that starts with `opening`, and the number of its first."""
    start = 0
    lines: list[str] = []
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.lstrip("\ufeff").replace("\xa0", " ").rstrip("\r\n")
        line = _TYPESET_DASH.sub(r"\1-", line)
        if line.startswith(opening):
            if start:
                yield start, lines
            start, lines = number, []
        lines.append(line)
    if start:
        yield start, lines
