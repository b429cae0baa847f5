"""Something that the reader of a result should know. Notices are stored with it and shown in the brief."""

from enum import StrEnum
from typing import Literal, NamedTuple


class NoticeCode(StrEnum):
    """For the notices that code acts on. A message is for people alone, and may be reworded at any time."""

    TOO_LITTLE_EVIDENCE = "too_little_evidence"
    ONLY_PAPERS = "only_papers"
    NO_PRICE_OUTLOOK = "no_price_outlook"
    STEP_FAILED = "step_failed"
    STEP_SKIPPED = "step_skipped"


class Notice(NamedTuple):
    level: Literal["info", "warning", "error"]
    """An error means that work was left undone, and makes a flow run visibly not clean."""
    subject: str | None
    message: str
    code: NoticeCode | None = None

    @property
    def sentence(self) -> str:
        named = not self.subject or self.subject in self.message
        return self.message if named else f"{self.subject}: {self.message}"
