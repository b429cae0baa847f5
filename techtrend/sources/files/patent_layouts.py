"""The columns of each vendor's patent tables."""

from dataclasses import replace

from techtrend.core.tables.inputs import PATENTS
from techtrend.sources.files.layout import Layout

SCHOLARLY = "It is a Lens export of scholarly works, not of patents. On lens.org, search Patents and export those."

LENS = Layout(
    "lens",
    PATENTS,
    {
        "patent_id": ("Display Key", "Publication Number", "Lens ID"),
        "priority_date": ("Earliest Priority Date",),
        "filing_date": ("Application Date",),
        "owners": ("Owners (US)",),
        "cpc": ("CPC Classifications",),
        "document_type": ("Type",),
        "lens_id": (),
        "family_members": ("Simple Family Members",),
        "publication_year": (),
    },
    marks=("Lens ID",),
    list_separator=";;",
)

LENS_FAMILIES = Layout(
    "lens",
    PATENTS,
    {
        "patent_id": ("Publication Numbers",),
        "title": ("Titles",),
        "abstract": ("First English Abstract",),
        "priority_date": ("Earliest Priority Date",),
        "filing_date": ("Earliest Application Date",),
        "publication_date": ("Earliest Publication Date",),
        "cpc": ("CPC Classifications",),
        "priority_numbers": ("Sorted Priority Numbers",),
        "url": ("First URL",),
    },
    marks=("Lens IDs",),
    list_separator=";;",
)

GOOGLE = Layout(
    "google-patents",
    PATENTS,
    {
        "patent_id": ("id",),
        "applicants": ("assignee",),
        "filing_date": ("filing/creation date",),
        "url": ("result link",),
    },
    marks=("result link",),
)

ESPACENET = Layout(
    "espacenet",
    PATENTS,
    {"patent_id": ("Publication number",), "priority_date": ("Earliest priority",), "family_id": ("Family number",)},
    marks=("Earliest priority",),
    list_separator=r"[\r\n]+",
)

_PATENTSVIEW_ID = {"patent_id": ("pgpub_id", "patent_number")}
PATENTSVIEW = Layout(
    "patentsview",
    PATENTS,
    _PATENTSVIEW_ID
    | {
        "title": ("patent_title", "application_title"),
        "abstract": ("patent_abstract", "application_abstract"),
        "publication_date": ("patent_date", "published_date"),
        "applicants": ("disambig_assignee_organization", "assignee_organization"),
        "cpc": ("cpc_group",),
        "kind_code": ("wipo_kind",),
    },
    marks=("patent_date",),
    constants={"country": "US"},
)

PLAIN = Layout(
    "table",
    PATENTS,
    {
        "patent_id": ("publication number", "patent number", "Display Key"),
        "priority_date": ("earliest priority date",),
        "publication_date": ("date published", "published"),
        "applicants": ("applicant", "assignees", "assignee"),
        "cpc": ("cpc codes", "CPC Classifications"),
    },
)


def _patentsview_companion(column: str, *headings: str, **others: tuple[str, ...]) -> Layout:
    columns = _PATENTSVIEW_ID | {column: headings} | others
    marks = headings[:1]
    return replace(PATENTSVIEW, columns=columns, needs=("patent_id", column), marks=marks, companion=True)


LAYOUTS = (
    *(
        Layout("lens", PATENTS, needs=(), marks=("Lens ID", mark), refusal=SCHOLARLY)
        for mark in ("Fields of Study", "Citing Works Count", "Source Title", "Author/s", "ISSNs")
    ),
    LENS,
    LENS_FAMILIES,
    GOOGLE,
    ESPACENET,
    PATENTSVIEW,
    replace(PATENTSVIEW, marks=("pgpub_id",)),
    PLAIN,
    _patentsview_companion("abstract", "patent_abstract"),
    _patentsview_companion("abstract", "application_abstract"),
    _patentsview_companion("applicants", "disambig_assignee_organization", sequence=("assignee_sequence",)),
    _patentsview_companion("applicants", "raw_assignee_organization", sequence=("assignee_sequence",)),
    _patentsview_companion("cpc", "cpc_group", sequence=("cpc_sequence",)),
    replace(_patentsview_companion("filing_date"), marks=("application_id", "series_code")),
    replace(PLAIN, needs=("patent_id", "abstract"), companion=True),
    replace(PLAIN, needs=("patent_id", "cpc"), companion=True),
)
