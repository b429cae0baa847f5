"""The brief is mailed on, so a message that it quotes loses its folders, and all of an address but the site."""

import re
from pathlib import PureWindowsPath

_ADDRESS = re.compile(r"\b[a-z][a-z+]*://(?:[^/\s]*@)?([^/\s?#]*)\S*?(?=[.,;:)'\"`]*(?:\s|$))", re.IGNORECASE)
# From a root, a home or a drive to the last separator. A folder's name may hold spaces and commas, but no full stop
# or colon before a space, nor end in a space, so that the words between two paths stay.
_FOLDERS = re.compile(r"(?<![\w/\\.…)-])(?:~|\.\.?|[A-Za-z]:|\\)?[/\\](?=\S)(?:(?:(?![.:] )[^/\\\n`\"])+(?<! )[/\\])+")
_FEED_MARK = re.compile(r" \(feed \w+\)")


def without_places(text: str) -> str:
    return _FOLDERS.sub("", _ADDRESS.sub(r"\1", text))


def source_name(origin: str) -> str:
    """A file's name, or the site of a feed or service."""
    if "://" in origin:
        return _ADDRESS.sub(r"\1", origin)
    return _FEED_MARK.sub("", PureWindowsPath(origin).name)
