"""What is known of one technology: the answer of `topic`."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path

import pandas as pd

from techtrend.core.documents import DocumentKind

FEWEST_TEXTS = 5


class Stage(StrEnum):
    EMERGING = "emerging"
    GROWING = "growing"
    MATURE = "mature"
    DECLINING = "declining"
    TOO_LITTLE = "too little evidence"


@dataclass(frozen=True)
class Topic:
    text: str
    as_of: date
    headlines: int
    families: int
    shares: pd.DataFrame
    """kind (news, patents or papers), year, matches, total, share (corrected for coverage), and whether the year is
    `complete` and has enough texts to be `drawn`."""
    companies: pd.DataFrame
    """company, families, papers and headlines."""
    trends: pd.DataFrame
    """The nearest stored trends, the topic's documents in each (`families`), and whether `outdated`."""
    examples: pd.DataFrame
    """kind, date, title and url, the closest first."""
    synthetic: bool
    papers: int
    subject: str
    """`text` or, where hardly any document uses those words, the term of theirs that was followed instead."""
    other_names: list[str]
    """Terms of the documents that were taken to mean the same."""
    related: list[str]
    """Terms of the documents that are near, and worth a look-up of their own."""
    kind: DocumentKind
    """That of the verdict, and of the frames from `window` to `countries`."""
    verdicts: pd.DataFrame
    """A row for each kind that is loaded, `kind`'s first: kind, stage, the three sentences (change_sentence,
    stage_sentence, certainty_sentence), news_sentence, by_count, and documents, share and filers, each
    _before and _recent."""
    window: pd.DataFrame
    """One row: period_before_start, period_recent_start and period_end; the `documents` searched and how many
    `by_title`; their number of `sources`, and how many organisations are `filers` of the matches."""
    reading: pd.DataFrame
    """Ten to read: rank, reason, document_id, source_id, title, organisation, publication_date, url, cited_by,
    family_size and legal_status."""
    subtopics: pd.DataFrame
    """name, documents, documents_before and documents_recent."""
    leaders: pd.DataFrame
    """This and the next two have the columns of the views of their names."""
    concentration: pd.DataFrame
    countries: pd.DataFrame
    documents: pd.DataFrame
    """Every match of either kind, the closest first: kind, document_id, source_id, title, abstract, publication_date,
    companies (a list), url, cited_by, family_size, legal_status, dated_by_year, period, matched_by (words or
    meaning) and score."""
    near_misses: pd.DataFrame
    """The nearest that were not counted, with the columns of `documents`."""
    stories: pd.DataFrame
    """Every headline on it, the newest first: published_at, title and url."""
    lead: str
    """Which of patents, papers and headlines changed first. Empty unless two of them show a change."""
    loads: pd.DataFrame
    """What was searched, for the credits."""
    page: Path | str | None = None
    """The file that was asked for or, for Markdown, its text."""

    @property
    def stage(self) -> Stage:
        return Stage(next(iter(self.verdicts["stage"]), Stage.TOO_LITTLE))

    @property
    def too_little_evidence(self) -> bool:
        """Whether next to nothing matches. The `stage` needs more, and says so itself."""
        return max(self.headlines, self.families, self.papers) < FEWEST_TEXTS
