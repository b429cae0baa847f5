"""Where a fetch resumes."""

from typing import NamedTuple


class Mark(NamedTuple):
    """A watermark as it was when the fetch began. A batch moves it with `watermarks={mark.name: value}`."""

    name: str
    value: str | None
