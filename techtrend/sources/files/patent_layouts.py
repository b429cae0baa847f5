"""The columns of each vendor's patent tables."""

from dataclasses import replace

from techtrend.core.tables.inputs import PATENTS
from techtrend.sources.files.layout import Layout

SCHOLARLY = "It is a Lens export of scholarly works, not of patents. On lens.org, search Patents and export those."

_TITLE_OR_ABSTRACT = {"title": "abstract"}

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
        "application_number": (),
        "inventors": (),
        "cited_by": ("Cited by Patent Count", "Cited Count"),
        "family_size": ("Simple Family Size",),
        "family_countries": ("Simple Family Member Jurisdictions",),
    },
    marks=("Lens ID",),
    stand_ins=_TITLE_OR_ABSTRACT,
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
        "inventors": (),
        "cited_by": ("Total Cited by Patent Count of Family",),
        "family_size": ("Simple Family Size",),
        "family_countries": ("Jurisdictions",),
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
        "inventors": ("inventor/author",),
    },
    marks=("result link",),
)

ESPACENET = Layout(
    "espacenet",
    PATENTS,
    {
        "patent_id": ("Publication number",),
        "priority_date": ("Earliest priority",),
        "family_id": ("Family number",),
        "inventors": (),
    },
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

_CPC = ("cpc codes", "CPC Classifications", "CPC Classification", "CPCs", "classifications cpc", "cpc class")
# The CPC refines the IPC, so an IPC symbol will do where an export has no other.
_IPC = ("IPC", "IPCs", "IPC codes", "IPC Classifications", "IPCR Classifications")
_PLAIN: dict[str, tuple[str, ...]] = {
    "patent_id": ("publication number", "patent number", "Display Key", "publication no", "patent no", "document id"),
    "country": (
        "publication country",
        "publication country code",
        "country code",
        "jurisdiction",
        "authority",
        "office",
    ),
    "kind_code": ("publication kind code", "kind"),
    "title": ("invention title", "patent title"),
    "priority_date": ("earliest priority date", "priority dates"),
    "filing_date": ("application date", "date filed", "filed"),
    "publication_date": ("date published", "published", "pub date", "grant date", "issue date", "date"),
    "applicants": (
        "applicant",
        "original assignee",
        "original assignees",
        "assignees",
        "assignee",
        "applicant name",
        "assignee name",
    ),
    "owners": ("owner", "current assignee", "current assignees", "current owner"),
    "inventors": ("inventor", "inventor name", "inventor names"),
    "cpc": (*_CPC, *_IPC),
    "priority_numbers": ("priority number",),
    "cited_by": ("cited by count", "cited by patent count", "count of cited by patents", "forward citations"),
    "family_size": ("simple family size", "simple family count"),
    "family_countries": ("simple family members", "simple family", "family members"),
    "legal_status": ("simple legal status",),
    "priority_country": ("priority country code",),
}
PLAIN = Layout("table", PATENTS, _PLAIN, stand_ins=_TITLE_OR_ABSTRACT)
BIGQUERY = replace(PLAIN, name="google-bigquery", marks=("publication_number", "family_id", "cpc_codes"))


def _export(vendor: str, mark_pattern: str, **headings: tuple[str, ...]) -> Layout:
    """A vendor whose users choose their columns. Its own headings come before the common ones."""
    columns = {name: (*headings.get(name, ()), *_PLAIN.get(name, ())) for name in _PLAIN | headings}
    return replace(PLAIN, name=vendor.lower(), vendor=vendor, mark_pattern=mark_pattern, columns=columns)


DERWENT = _export(
    "Derwent",
    "dwpi|^assigneeapplicant",
    title=("Title (English)", "Title - DWPI", "Title (Original language)"),
    abstract=("Abstract (English)", "Abstract - DWPI", "Abstract - DWPI Novelty", "Abstract (Original language)"),
    family_id=("DWPI Accession Number",),
    priority_date=("Priority Date - Earliest", "Priority Date - DWPI"),
    applicants=(
        "Assignee/Applicant",
        "Assignee - Original",
        "Assignee - Standardized",
        "Assignee/Applicant First",
        "Assignee - DWPI",
    ),
    owners=("Optimized Assignee", "Assignee - Current US"),
    inventors=("Inventor", "Inventor - Original", "Inventor - w/address", "Inventor - DWPI"),
    cpc=("CPC - Current", "CPC - Current - DWPI", *_CPC, "IPC - Current", "IPC - Current - DWPI"),
    cited_by=("Count of Citing Patents",),
    family_size=("DWPI Count of Family Members",),
    family_countries=("DWPI Family Members", "DWPI Family Members Dead/Alive"),
    legal_status=("Dead/Alive",),
    priority_country=("Priority Country - Earliest", "Priority Country/Region - Earliest"),
)

ORBIT = _export(
    "Orbit",
    "^questel|^familypublicationdetails|^publicationdataincluding|^earliestpatentprioritydate|^lateststandardizedassignees",
    patent_id=("Publication numbers with kind code", "Publication numbers"),
    publication_date=("Publication dates",),
    family_id=("Questel unique family ID (FAN)", "FAN"),
    title=("English title", "Titles"),
    abstract=("English abstract", "Abstracts"),
    priority_date=("Earliest patent priority date",),
    owners=("Current assignees", "Latest standardized assignees - inventors removed", "CA"),
    cpc=("CPC - Cooperative classification", *_CPC, "IPC - International classification"),
    legal_status=("Family legal status", "Legal state (Alive, Dead)"),
)
# One cell has the number, kind and date of each of the family's publications.
_DETAILS = ("Family publication details", "Publication data including kind & date")
ORBIT_FAMILIES = replace(
    ORBIT, vendor=None, columns={**ORBIT.columns, "patent_id": _DETAILS, "publication_date": _DETAILS}
)

PATSNAP = _export(
    "PatSnap",
    "patsnap|^公开公告号",
    patent_id=("公开(公告)号",),
    title=("标题(译)(English)", "Title (Translated)(English)", "标题"),
    abstract=("摘要(译)(English)", "Abstract (Translated)(English)", "摘要"),
    original_title=("标题", "标题(译)(简体中文)"),
    publication_date=("公开(公告)日",),
    filing_date=("申请日",),
    priority_date=("最早优先权日", "优先权日"),
    priority_numbers=("优先权号",),
    priority_country=("优先权国家/地区", "优先权国家", "Priority Country/Region"),
    applicants=("[标]原始申请(专利权)人", "原始申请(专利权)人", "Standardized Original Assignee"),
    owners=("[标]当前申请(专利权)人", "当前申请(专利权)人", "Standardized Current Assignee"),
    inventors=("发明人",),
    cpc=("CPC分类号", *_CPC, "IPC分类号"),
    cited_by=("被引用专利数量",),
    family_size=("简单同族成员数量", "简单同族专利申请数量"),
    family_countries=("简单同族",),
    legal_status=("简单法律状态", "法律状态/事件", "Legal Status & Events"),
)

PATENTSCOPE = replace(
    _export("Patentscope", "", patent_id=(*_PLAIN["patent_id"], "Application Id")),
    marks=("Application Id", "Application Number", "Country"),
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
    DERWENT,
    ORBIT_FAMILIES,
    ORBIT,
    PATSNAP,
    PATENTSCOPE,
    BIGQUERY,
    PLAIN,
    _patentsview_companion("abstract", "patent_abstract"),
    _patentsview_companion("abstract", "application_abstract"),
    _patentsview_companion("applicants", "disambig_assignee_organization", sequence=("assignee_sequence",)),
    _patentsview_companion("applicants", "raw_assignee_organization", sequence=("assignee_sequence",)),
    _patentsview_companion("cpc", "cpc_group", sequence=("cpc_sequence",)),
    replace(_patentsview_companion("filing_date"), marks=("application_id", "series_code")),
    replace(PLAIN, needs=("patent_id", "abstract"), companion=True),
    replace(PLAIN, columns=_PLAIN | {"cpc": _CPC}, needs=("patent_id", "cpc"), companion=True),
)
