"""Bytes to text, JSON and XML, within the limits. Replies of services go through here as files do."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.parsers import expat

import chardet

from techtrend.core import limits
from techtrend.core.errors import InputError

# What spreadsheets write. Left to choose among all code pages, the detector can take Western text for Baltic.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "iso-8859-1", "mac-roman", "cp1251", "cp932", "cp949", "gb18030"),
)


def decode(content: bytes) -> str:
    return content.decode(_encoding_of(content), errors="replace").removeprefix("\ufeff")


def decoded_blocks(content: bytes) -> Iterator[str]:
    """The text of `decode` in blocks of whole lines. As one string it could take four bytes for each letter."""
    with io.TextIOWrapper(io.BytesIO(content), _encoding_of(content), errors="replace", newline="\n") as text:
        block = text.read(limits.MIB).removeprefix("\ufeff")
        while block:
            yield block + text.readline()
            block = text.read(limits.MIB)


def _encoding_of(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("It is not text, nor a format that can be read. Save it as CSV in UTF-8.")
    # As in browsers: what passes for Latin-1 has Windows's quotation marks in it.
    return "cp1252" if encoding == "ISO-8859-1" else encoding


def parse_json(text: str | bytes) -> Any:
    """One JSON document, or a list for JSON Lines, in which a line that is no JSON stays as text."""
    text = text if isinstance(text, str) else decode(text)
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise _too_deep("JSON") from None
    except ValueError as error:
        if not str(error).startswith("Extra data"):
            raise InputError(f"It is not valid JSON: {error}. Was it cut short?") from None
        document = [_json_line(line) for line in re.split(r"[\r\n]", text) if line.strip()]
    _check_json([document])
    return document


def _json_line(line: str) -> Any:
    try:
        return json.loads(line.removeprefix("\ufeff"), strict=False)
    except RecursionError:
        raise _too_deep("JSON") from None
    except ValueError:
        return line


def check_xml(content: bytes) -> None:
    """Refuse declared entities and deep nesting. Other faults are left to the parser, since feeds are often sloppy."""

    def refuse_entity(*declaration: object) -> None:
        raise InputError("It declares XML entities, which are never expanded. Remove its DOCTYPE.")

    # Also searched for, since a lenient parser would read a declaration that comes after a syntax error.
    if b"<!ENTITY" in re.split(rb"<\w", content.replace(b"\0", b""), maxsplit=1)[0]:
        refuse_entity()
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
    parser.EntityDeclHandler = refuse_entity
    with suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(content.lstrip(), True)


def dig(document: Any, *path: str | int) -> Any:
    """The value at the end of `path`, or None where any step is missing."""
    try:
        for step in path:
            document = document[step]
    except LookupError, TypeError:
        return None
    return document


def field_too_long() -> InputError:
    return InputError(
        f"A field is longer than {limits.MAX_FIELD_CHARACTERS:,} characters, the limit."
        " Look for a quotation mark that is never closed, or shorten the field."
    )


def _check_json(level: list[Any]) -> None:
    for _ in range(limits.MAX_NESTING):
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
