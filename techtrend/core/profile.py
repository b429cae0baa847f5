"""A profile of one company, or of several side by side."""

from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Profile:
    """Counts are of patent families. "Before" and "recent" are the two periods of the company's row of `companies`."""

    as_of: date
    synthetic: bool
    field: str | None
    companies: pd.DataFrame
    """One row for each: its documents, their dates and periods, and how much of its portfolio they may be."""
    technologies: pd.DataFrame
    """Each company's documents and share in each technology. With several, `position` is lead, gap or null."""
    moves: pd.DataFrame
    """Each company's findings, as in the view of that name."""
    move_series: pd.DataFrame
    """Each move by year, as in `finding_series`."""
    new: pd.DataFrame
    """The sub-topics in which a company had nothing before the recent period, each with a typical patent."""
    years: pd.DataFrame
    """Each company's documents by year of first publication."""
    countries: pd.DataFrame
    """Where each company first files and seeks protection, as in the view of that name."""
    newest: pd.DataFrame
    """Each company's latest patents."""
    filing_gaps: pd.DataFrame
    """As in the view of that name; empty unless our own company is among those profiled."""
    new_entrants: pd.DataFrame
    loads: pd.DataFrame
    """The files and searches that the documents come from."""
    documents: pd.DataFrame
    """Each company's families, the newest first, with their abstracts, technology and period."""
    page: Path | str = ""
    """The path of the page or workbook or, for Markdown, its text."""

    @property
    def names(self) -> list[str]:
        return self.companies["company"].tolist()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.type is pd.DataFrame}
