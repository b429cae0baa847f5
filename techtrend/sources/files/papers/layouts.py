"""The columns of each vendor's export of papers. No layout names a column of authors, so those are never read."""

from techtrend.core.tables.papers import PAPERS
from techtrend.sources.files.layout import Layout

PATENTS_NOT_PAPERS = "It holds patents, not papers. Load it with `techtrend ingest patents`."


def _layout(name: str, vendor: str | None, marks: tuple[str, ...] = (), **columns: tuple[str, ...]) -> Layout:
    """Besides the table's columns there are `year`, `month` (with or without a day) and `online`, an earlier date."""
    return Layout(name, PAPERS, columns, marks=marks, vendor=vendor, stand_ins={"published": "year"})


SCOPUS = _layout(
    "scopus",
    "Scopus",
    ("Source title", "EID"),
    paper_id=("EID",),
    year=("Year",),
    venue=("Source title",),
    url=("Link",),
)
WEB_OF_SCIENCE = _layout(
    "web-of-science",
    "Web of Science",
    ("PT", "UT"),
    paper_id=("UT",),
    title=("TI",),
    year=("PY",),
    month=("PD",),
    online=("EA",),
    abstract=("AB",),
    venue=("SO",),
    affiliations=("C1",),
    doi=("DI",),
    cited_by=("TC",),
)
WEB_OF_SCIENCE_WORKBOOK = _layout(
    "web-of-science",
    "Web of Science",
    ("Article Title", "UT (Unique WOS ID)"),
    paper_id=("UT (Unique WOS ID)",),
    title=("Article Title",),
    year=("Publication Year",),
    month=("Publication Date",),
    online=("Early Access Date",),
    venue=("Source Title",),
    cited_by=("Times Cited, WoS Core",),
)
PUBMED = _layout(
    "pubmed",
    "PubMed",
    ("PMID", "Journal/Book"),
    paper_id=("PMID",),
    year=("Publication Year",),
    citation=("Citation",),
    venue=("Journal/Book",),
)
OPENALEX = _layout(
    "openalex",
    "OpenAlex",
    ("id", "primary_location.source.display_name"),
    paper_id=("id",),
    title=("display_name",),
    published=("publication_date",),
    year=("publication_year",),
    venue=("primary_location.source.display_name",),
    affiliations=("authorships.institutions.display_name",),
    cited_by=("cited_by_count",),
)
DIMENSIONS = _layout(
    "dimensions",
    "Dimensions",
    ("Publication ID", "PubYear"),
    paper_id=("Publication ID",),
    published=("Publication date",),
    year=("PubYear",),
    venue=("Source title", "Source title/Anthology title"),
    affiliations=("Authors Affiliations",),
    url=("Dimensions URL",),
    cited_by=("Times cited",),
)
LENS = _layout(
    "lens-scholarly",
    "Lens",
    ("Lens ID", "Source Title"),
    paper_id=("Lens ID",),
    published=("Date Published",),
    year=("Publication Year",),
    venue=("Source Title",),
    url=("External URL",),
    cited_by=("Citing Works Count",),
)
IEEE = _layout(
    "ieee-xplore",
    "IEEE Xplore",
    ("Document Title", "Publication Title"),
    title=("Document Title",),
    year=("Publication Year",),
    online=("Online Date",),
    venue=("Publication Title",),
    affiliations=("Author Affiliations",),
    url=("PDF Link",),
    cited_by=("Article Citation Count",),
)
PLAIN = _layout(
    "table",
    None,
    paper_id=("id", "key"),
    title=("paper title", "article title", "document title"),
    published=("publication date", "date published", "published date", "published at", "published on", "date"),
    year=("publication year", "pub year", "year published"),
    abstract=("abstract note", "summary"),
    venue=("journal", "source title", "publication title", "conference", "booktitle"),
    affiliations=("affiliation", "author affiliations", "institutions", "organisations", "organizations"),
    url=("link",),
    cited_by=("citations", "citation count", "cited by count", "times cited"),
)
_PATENT_EXPORTS = [
    Layout("table", PAPERS, needs=(), marks=(mark,), refusal=PATENTS_NOT_PAPERS)
    for mark in ("Applicants", "Assignee", "Current assignees", "patent_id", "Publication number")
]
LAYOUTS = [
    *_PATENT_EXPORTS,
    *(SCOPUS, WEB_OF_SCIENCE, WEB_OF_SCIENCE_WORKBOOK, PUBMED, OPENALEX, DIMENSIONS, LENS, IEEE, PLAIN),
]
