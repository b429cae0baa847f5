"""Something that the reader of a result should know. Notices are stored with it and shown in the brief."""

from typing import Literal, NamedTuple


class Notice(NamedTuple):
    level: Literal["info", "warning", "error"]
    """An error means that work was left undone, and makes a flow run visibly not clean."""
    subject: str | None
    message: str

    @property
    def sentence(self) -> str:
        named = not self.subject or self.subject in self.message
        return self.message if named else f"{self.subject}: {self.message}"
