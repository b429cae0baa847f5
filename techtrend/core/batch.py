"""What a source hands over to be stored."""

from dataclasses import dataclass, field

import pandas as pd

from techtrend.core.tables import Table


@dataclass(frozen=True)
class Batch:
    """One file or one fetched page. It is stored whole or not at all, as one load."""

    table: Table
    rows: pd.DataFrame
    origin: str
    """The file's path, or the service's name. Never holds a token."""
    layout: str
    """The vendor's format, such as "lens" or "yahoo". The brief credits its sources by it."""
    rejected: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Columns line, reason and content."""
    query: str | None = None
    """The search that produced the rows, where it is known."""
    watermarks: dict[str, str] = field(default_factory=dict)
    """Where the next fetch resumes. They move in the same transaction as the rows."""
    unused: tuple[str, ...] = ()
    """The file's headings that were not read."""
    unread: dict[str, int] = field(default_factory=dict)
    """For each reason, how many optional cells were left empty. Their rows are kept."""
    options: str = ""
    """The options that the file was read with, always spelt alike. Empty for none."""
