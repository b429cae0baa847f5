"""Where a fetch resumes."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

Span = tuple[datetime, datetime]
"""From the first moment up to, but not including, the second. UTC."""


class Mark(NamedTuple):
    """A watermark as it was when the fetch began. A batch moves it with `watermarks={mark.name: value}`."""

    name: str
    value: str | None


class Covered:
    """The spans of time that are stored in full. One watermark thus serves what is new, the backfill and any outage."""

    def __init__(self, mark: Mark) -> None:
        self._name = mark.name
        self._spans = [
            (datetime.fromisoformat(start), datetime.fromisoformat(end))
            for start, end in json.loads(mark.value or "[]")
        ]

    @property
    def length(self) -> timedelta:
        return sum((end - start for start, end in self._spans), timedelta())

    @property
    def spans(self) -> list[Span]:
        """Oldest first."""
        return list(self._spans)

    def share_of(self, start: datetime, end: datetime) -> float:
        return 1 - sum((last - first for first, last in self.gaps(start, end)), timedelta()) / (end - start)

    def gaps(self, start: datetime, end: datetime, *, late: timedelta = timedelta()) -> list[Span]:
        """What is still to fetch, newest first. When time has moved on, so are the last rows, which can come `late`."""
        if self._spans and self._spans[-1][1] < end:
            settled = self._spans[-1][1] - late
            self._spans = [(first, min(last, settled)) for first, last in self._spans if first < settled]
        edges = [start, *(min(max(edge, start), end) for span in self._spans for edge in span), end]
        return [(first, last) for first, last in zip(edges[::2], edges[1::2], strict=True) if first < last][::-1]

    def add(self, start: datetime, end: datetime) -> dict[str, str]:
        """The watermarks for the batch that completes this span."""
        merged: list[Span] = []
        for first, last in sorted([*self._spans, (start, end)] if start < end else self._spans):
            if merged and first <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(merged[-1][1], last))
            else:
                merged.append((first, last))
        self._spans = merged
        return {self._name: json.dumps([[first.isoformat(), last.isoformat()] for first, last in merged])}
