"""Columns and sheets that the workbooks of a brief, a profile and a dossier have in common."""

from collections.abc import Sequence

import pandas as pd

from techtrend.core.documents import PATENTS, DocumentKind
from techtrend.report import notes
from techtrend.report.office.sheets import Cell, Column, Sheet
from techtrend.report.periods import Periods
from techtrend.report.wording import capital, document_address

_LABELS = ("name", "direction", "confidence", "kind", "status", "role", "movement", "evidence", "period", "position")


def labelled(rows: pd.DataFrame, keys: Sequence[str] = _LABELS) -> pd.DataFrame:
    """With a capital at the start of each name and category."""
    return rows.assign(**{key: rows[key].map(capital, na_action="ignore") for key in keys if key in rows})


def period_columns(periods: Periods | None, kind: DocumentKind) -> list[Column]:
    names = (
        {"before": f", {periods.before}", "recent": f", {periods.recent}"}
        if periods
        else {"before": " before", "recent": " lately"}
    )
    counts = [Column(f"documents_{key}", f"{capital(kind.many)}{name}", Cell.COUNT) for key, name in names.items()]
    return counts + [Column(f"share_{key}", f"Share{name}", Cell.SHARE) for key, name in names.items()]


def finding_columns(periods: Periods | None, kind: DocumentKind) -> list[Column]:
    return [
        Column("name", "Technology", widest=34),
        Column("direction", "Change"),
        Column("confidence", "Confidence"),
        *period_columns(periods, kind),
        Column("companies", "Led by", widest=40),
        Column("description", "What it is", widest=90),
        Column("sentence", "In words", widest=60),
    ]


def years_sheet(name: str, series: pd.DataFrame, subjects: Sequence[Column], kind: DocumentKind) -> Sheet:
    """`series` has the columns of `finding_series`, and those that say what each row is of."""
    columns = [
        *subjects,
        Column("year", "Year", Cell.YEAR),
        Column("documents", capital(kind.many), Cell.COUNT),
        Column("all_documents", f"All {kind.many}", Cell.COUNT),
        Column("share", "Share", Cell.SHARE),
        Column("complete", "Complete year"),
    ]
    return Sheet(name, notes.BY_YEAR, series.assign(year=pd.to_datetime(series["period_start"]).dt.year), columns)


def countries_sheet(rows: pd.DataFrame, counts: Sequence[Column]) -> Sheet:
    """Empty for an export of one office's patents, which says nothing about countries."""
    rows = rows if rows["country"].nunique() > 1 else rows[:0]
    about = (
        "Where the families were first filed, and where protection was sought. A family without a priority country is"
        " placed at the office that published it first."
    )
    return Sheet(
        "Countries", about, rows, [Column("country_name", "Country or office"), Column("role", "Role"), *counts]
    )


def documents_sheet(
    name: str, about: str, documents: pd.DataFrame, own: Sequence[Column], kind: DocumentKind, *, synthetic: bool
) -> Sheet:
    """`documents` has columns of the `documents` view, `companies`, and the `own` ones that follow the title."""
    real_patents = kind is PATENTS and not synthetic
    urls, numbers = (documents[key].astype(object).where(documents[key].notna(), None) for key in ("url", "source_id"))
    rows = documents.assign(url=[document_address(*pair, real_patents) for pair in zip(urls, numbers, strict=True)])
    if "dated_by_year" in rows and (by_year := rows["dated_by_year"].eq(True).fillna(False)).any():
        dates = rows["publication_date"]
        rows = rows.assign(year=dates.dt.year, publication_date=dates.mask(by_year))
    columns = [
        Column("title", "Title", widest=60),
        *own,
        Column("year", "Year", Cell.YEAR),
        Column("publication_date", "Published", Cell.DATE),
        Column("companies", "Organisations", widest=30),
        Column("source_id", "Number" if kind is PATENTS else "Id", widest=22),
        Column("url", "Link", Cell.LINK, widest=32),
        Column("cited_by", "Cited by", Cell.COUNT),
        Column("family_size", "Family size", Cell.COUNT),
        Column("legal_status", "Legal status", widest=18),
        Column("classes", "CPC" if kind is PATENTS else "Classes", widest=36),
        Column("abstract", "Abstract", widest=100),
    ]
    return Sheet(name, about, rows, columns, lines=2)
