"""Something that the reader of a result should know. Notices are stored with it and shown in the brief."""

from typing import Literal, NamedTuple


class Notice(NamedTuple):
    level: Literal["info", "warning", "error"]
    """An error means that work was left undone, and makes a flow run visibly not clean."""
    subject: str | None
    message: str
