"""Bytes to text, JSON and XML, within the limits. Replies of services go through here as files do."""

import json
import re
from contextlib import suppress
from typing import Any
from xml.parsers import expat

import charset_normalizer

from techtrend.core import limits
from techtrend.core.errors import InputError

# What spreadsheets write. Left to choose among all code pages, the detector takes Western text for Baltic or Turkish.
_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp1252",
    "mac_roman",
    "cp1251",
    "cp932",
    "cp949",
    "gb18030",
]
_SPACE = re.compile(r"\s*")


def decode(content: bytes) -> str:
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("It is not text in any common encoding. Save it as CSV in UTF-8.")
    return str(match).removeprefix("\ufeff")


def parse_json(text: str | bytes) -> Any:
    """One JSON document, or a list of them where several follow each other, as in JSON Lines."""
    text = text if isinstance(text, str) else decode(text)
    decoder, documents = json.JSONDecoder(strict=False), []
    position = _after_space(text, 0)
    try:
        while position < len(text) or not documents:
            document, end = decoder.raw_decode(text, position)
            documents.append(document)
            position = _after_space(text, end)
    except RecursionError:
        raise _too_deep("JSON") from None
    except ValueError as error:
        raise InputError(f"It is not valid JSON: {error}. Was it cut short?") from None
    _check_json(documents)
    return documents[0] if len(documents) == 1 else documents


def check_xml(content: bytes) -> None:
    """Refuse declared entities and deep nesting. Other faults are left to the parser, since feeds are often sloppy."""
    # Searched for, not parsed: a lenient parser would still expand a declaration that comes after a syntax error.
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise InputError("It declares XML entities, which are never expanded. Remove its DOCTYPE.")
    depth = 0

    def descend(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_NESTING:
            raise _too_deep("XML")

    def ascend(name: str) -> None:
        nonlocal depth
        depth -= 1

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = descend, ascend
    with suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(content.lstrip(), True)


def dig(document: Any, *path: str | int) -> Any:
    """The value at the end of `path`, or None where any step is missing."""
    try:
        for step in path:
            document = document[step]
    except (LookupError, TypeError):
        return None
    return document


def field_too_long() -> InputError:
    return InputError(
        f"A field is longer than {limits.MAX_FIELD_CHARACTERS:,} characters, the limit."
        " Look for a quotation mark that is never closed, or shorten the field."
    )


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _check_json(level: list[Any]) -> None:
    for _ in range(limits.MAX_NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise _too_deep("JSON")


def _too_deep(language: str) -> InputError:
    return InputError(f"Its {language} is nested more than {limits.MAX_NESTING} levels deep, the limit.")
