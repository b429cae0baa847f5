"""Stack Exchange's questions, from its API and from its data dump, as records with our column names."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any
from xml.parsers import expat

from techtrend.core import limits
from techtrend.core.errors import InputError
from techtrend.sources.files.documents import dig, field_too_long

EPOCH = datetime(1970, 1, 1)
_LATEST_SECOND = 2**33
_QUESTIONS_AT_ONCE = 50_000
_API_FIELDS = {"post_id": "question_id", "title": "title", "tags": "tags", "url": "link"}
_DUMP_FIELDS = {"post_id": "Id", "created_at": "CreationDate", "title": "Title", "tags": "Tags"}


def api_questions(items: Iterable[Any]) -> list[dict[str, Any]]:
    return [
        {"created_at": _moment(dig(item, "creation_date"))}
        | {ours: dig(item, theirs) for ours, theirs in _API_FIELDS.items()}
        for item in items
    ]


def _moment(seconds: Any) -> Any:
    return EPOCH + timedelta(seconds=seconds) if isinstance(seconds, int) and 0 <= seconds < _LATEST_SECOND else seconds


def dump_questions(chunks: Iterable[bytes]) -> Iterator[list[dict[str, Any]]]:
    """The questions of a Posts.xml, a block at a time, so that memory does not grow with the file."""
    parser, block, read, last_element = expat.ParserCreate(), [], 0, 0

    def keep_question(name: str, row: dict[str, str]) -> None:
        nonlocal last_element
        last_element = parser.CurrentByteIndex
        if name == "row" and row.get("PostTypeId") == "1":
            fields = {ours: row.get(theirs) for ours, theirs in _DUMP_FIELDS.items()}
            block.append({"line": parser.CurrentLineNumber, **fields})

    def refuse_doctype(*declaration: object) -> None:
        raise InputError("It has a DOCTYPE, which could declare XML entities, and no data dump has one. Remove it.")

    parser.StartElementHandler, parser.StartDoctypeDeclHandler = keep_question, refuse_doctype
    try:
        for chunk in chunks:
            parser.Parse(chunk)
            read += len(chunk)
            if read - last_element > 4 * limits.MAX_FIELD_CHARACTERS:
                raise field_too_long()
            if len(block) >= _QUESTIONS_AT_ONCE:
                yield block
                block = []
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise InputError(f"It is not valid XML: {error}. Was it cut short? Unpack or download it again.") from None
    yield block
