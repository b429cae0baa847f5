"""A run's errors in a few lines, for its state in the UI and for its alert."""

from collections.abc import Iterable
from typing import NamedTuple

from techtrend.core.notice import Notice
from techtrend.core.text import printable

_TOLD_IN_FULL = 2
_MOST_NAMED = 20


class Failure(NamedTuple):
    step: str
    field: str | None
    notice: Notice


def describe_failures(failures: Iterable[Failure]) -> str:
    """Each step has lines of its own, so that many dead feeds cannot crowd out a refused key. Empty without errors."""
    by_step: dict[str, dict[str, str]] = {}
    for step, field, notice in failures:
        if notice.level == "error":
            where = f"In {field}: " if field else ""
            by_step.setdefault(step, {})[where + notice.sentence] = notice.subject or field or step
    lines = []
    for step, subject_of in by_step.items():
        lines += list(subject_of)[:_TOLD_IN_FULL]
        if others := list(dict.fromkeys(list(subject_of.values())[_TOLD_IN_FULL:])):
            more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
            lines.append(f"Also failed in {step}: {', '.join(others[:_MOST_NAMED])}{more}.")
    return printable("\n".join(lines))
