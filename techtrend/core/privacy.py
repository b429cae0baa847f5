"""What may be said in public about a feed or a setting.

The path or query of a private feed is its password, and nothing tells a private feed from a public one. So a feed's
address is kept only in the settings file, and everything that is stored, logged or shown uses its name.
"""

import hashlib
import json
import re
from typing import Any
from urllib.parse import unquote, urlsplit

_HOST_PREFIX = re.compile(r"^(www|feeds?|rss)\.(?=.*\.)")
_FEED_WORDS = re.compile(r"/(feeds?|rss|atom|index|headlines)\b(?!-)|\.(xml|rss|atom)$")
_SHORTEST_TOKEN = 8
# A long run with a digit in it, or one longer than any word. A section's name, such as "clean-energy", is neither.
_TOKEN_LIKE = re.compile(r"(?i)(?=[a-z]*\d)[a-z\d]{10}|[a-z]{20}")


def feed_name(url: str) -> str:
    """The public name, which is also the key of its watermark and loads: "example.org (feed 1a2b3c4d)"."""
    return f"{_site(url)} (feed {hashlib.sha256(url.encode()).hexdigest()[:8]})"


def outlet(url: str) -> str:
    """The source of a feed's stories. A site's main feed shares it with its archive, and a section's feed does not."""
    parts = urlsplit(url)
    return feed_name(url) if parts.query or _FEED_WORDS.sub("", parts.path.rstrip("/")) else _site(url)


def without_address(text: str, url: str) -> str:
    """For a message about this feed, since a server's error page may repeat any part of the address."""
    parts = urlsplit(url)
    whole = [parts.query and f"?{parts.query}", parts.path if _FEED_WORDS.sub("", parts.path.rstrip("/")) else ""]
    spellings = {spelling for part in whole + _pieces(url) if part for spelling in (part, unquote(part))}
    if not spellings:
        return text
    private = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))))
    # The name is kept whole, even where the path repeats a word of the host.
    name = feed_name(url)
    return name.join(private.sub("…", rest) for rest in text.replace(url, name).split(name))


def tokens_in(url: str) -> list[str]:
    """The pieces of a feed's address that look like a password. Its stories may repeat them, in a link or in text."""
    pieces = [re.sub(r"\.(xml|rss|atom)$", "", piece) for piece in _pieces(url)]
    return [spelling for piece in pieces if _TOKEN_LIKE.search(piece) for spelling in (piece, unquote(piece))]


def _pieces(url: str) -> list[str]:
    parts = urlsplit(url)
    return [piece for piece in re.split("[/&=;]", f"{parts.path}/{parts.query}") if len(piece) >= _SHORTEST_TOKEN]


def public_settings(settings_json: str) -> str:
    """The settings as a run records them: feeds by name, and without the name and e-mail that are given to the SEC."""
    return json.dumps(json.loads(settings_json, object_hook=_public_section), ensure_ascii=False, separators=(",", ":"))


def _public_section(section: dict[str, Any]) -> dict[str, Any]:
    for key in ("feeds", "wordpress"):
        if isinstance(section.get(key), list):
            section[key] = [feed_name(url) for url in section[key]]
    if isinstance(section.get("sec_contact"), str):
        section["sec_contact"] = "(set)"
    return section


def _site(url: str) -> str:
    return _HOST_PREFIX.sub("", urlsplit(url).netloc.rpartition("@")[2].lower())
