"""The kinds of document in which trends are found, and the words for each."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class DocumentKind:
    name: str
    """As in `ingest patents`, and in the `kind` column of the `documents` view."""
    one: str
    many: str

    def counted(self, number: int) -> str:
        return f"{number:,} {self.one if number == 1 else self.many}"


PATENTS = DocumentKind("patents", "family", "families")
PAPERS = DocumentKind("papers", "paper", "papers")
DOCUMENT_KINDS = {kind.name: kind for kind in (PATENTS, PAPERS)}


class Outcome(StrEnum):
    """What a trends run did with a loaded document, as stored in `family_accounting`."""

    IN_TRENDS = "in trends"
    BY_TITLE = "in trends, by their title alone"
    DESIGN = "design rights"
    OTHER_COMPANY = "filed by other companies"
    OUTSIDE_FIELD = "outside the field"
    TOO_OLD = "older than was asked for"
    NO_TEXT = "no usable English text"
    UNFINISHED = "part of a download that is not complete yet"
