"""Telling HTML from text that only looks like it, such as a<b and c>d, or vector<int>."""

import re

_TAG = re.compile(r"<(?P<closing>/?)(?P<name>[A-Za-z][\w:-]*+)(?P<rest>\s[^<>]*+|/?)>")
_ATTRIBUTE = re.compile(r"\s++[\w:-]++\s*+=")
_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "sb", "sp", "small", "code", "mark", "font"}
_HTML = _INLINE | {
    *("p", "br", "hr", "div", "img", "ul", "ol", "li", "table", "tr", "td", "th", "blockquote", "pre", "figure"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "source", "input", "meta", "link", "iframe", "embed", "wbr"),
}


def without_tags(text: str) -> str:
    """The text as it is, unless it has a pair of tags, a break, a link or a picture: a lone <dialog> is a subject."""
    closed = {tag["name"].lower() for tag in _TAG.finditer(text) if tag["closing"]}

    def is_tag(tag: re.Match[str]) -> bool:
        name = tag["name"].lower()
        well_formed = not tag["rest"].strip("/ ") or bool(_ATTRIBUTE.match(tag["rest"]))
        # A single letter before bare words is a variable: <b and c>. A longer name is a tag: <video controls>.
        return (well_formed or len(name) > 1) if name in closed else (well_formed and name in _HTML)

    def shows_markup(tag: re.Match[str]) -> bool:
        name = tag["name"].lower()
        linked = name in ("a", "img") and ("href" in tag["rest"].lower() or "src" in tag["rest"].lower())
        return name in closed or linked or name == "br" or (name == "p" and tag.start() == 0)

    if not any(not tag["closing"] and is_tag(tag) and shows_markup(tag) for tag in _TAG.finditer(text)):
        return text
    return _TAG.sub(lambda tag: tag[0] if not is_tag(tag) else "" if tag["name"].lower() in _INLINE else " ", text)
