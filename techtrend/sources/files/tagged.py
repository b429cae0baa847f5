"""The tagged text of Web of Science and Derwent: a field starts with a two-letter tag, and ER ends a record."""

import re
from collections.abc import Iterator

from techtrend.sources.files.delimited import lines_of

_FIELD = re.compile(r"[A-Z][A-Z0-9](?: |$)")


def is_tagged(opening: str) -> bool:
    return bool(re.match(r"(?:[^\r\n]*[\r\n]+){0,2}PT ?[A-Z][ \t]*[\r\n]", opening))


def tagged_records(text: str) -> Iterator[tuple[int, dict[str, list[str]], bool]]:
    """Each record's first line number, the lines of each of its fields, and whether it is whole."""
    record: dict[str, list[str]] = {}
    start, tag = 0, ""
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.lstrip("\ufeff").replace("\xa0", " ").rstrip()
        if _FIELD.match(line):
            tag, line = line[:2], line[3:]
            if tag in ("PT", "ER") and record:
                yield start, record, tag == "ER"
                record = {}
            if tag == "PT":
                start = number
        if line.strip() and (record or tag == "PT"):
            record.setdefault(tag, []).append(line.strip())
    if record:
        yield start, record, False
