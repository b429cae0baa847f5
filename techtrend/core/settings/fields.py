"""The [fields.NAME] sections."""

import re
from typing import Annotated

from pydantic import Field, field_validator

from techtrend.core.cpc import SYMBOL, holds, subgroup_range
from techtrend.core.settings.section import Section

SHORTEST_ABOUT = 3
_NARROWING_WORDS = re.compile(r"\s(?:for|with|in|on|by|from|using)\s", re.IGNORECASE)
_LISTING_WORDS = re.compile(
    r"[,;:.()]|(?<!-)\b(?:and|or|of|to|for|with|in|on|that|which|such as|including|about|the|an?|"
    r"their|its|all|any|new|everything|anything|we|is|are|watch|follow|related|used?|technolog(?:y|ies))\b(?!-)",
    re.IGNORECASE,
)


def check_field_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w -]{0,59}", name) or name in ("default", "all"):
        raise ValueError("name a field with letters, digits, spaces and hyphens, and neither 'default' nor 'all'")
    return name


class FieldSettings(Section):
    """A subject of your own, with its own companies, trends and brief."""

    about: str = Field(min_length=SHORTEST_ABOUT)
    """A sentence that describes it. Patents and headlines are matched to it by meaning."""
    widen: float = Field(0, ge=-0.3, le=0.3)
    """Moves the line: 0.05 lets in what fell just outside, and -0.05 drops what fell just inside."""
    keywords: tuple[str, ...] = ()
    """Any text that holds one of these is inside."""
    exclude: tuple[str, ...] = ()
    """Any text that holds one of these is outside."""
    cpc: tuple[str, ...] = ()
    """Any patent in one of these CPC classes, such as H01M, H02J7 or the range G06N3/02-10, is inside."""
    arxiv: tuple[Annotated[str, Field(pattern=r"^[a-z-]+(\.[A-Za-z-]+)?$")], ...] = ()
    """arXiv categories, such as cs.LG, whose papers are fetched if they hold the field's words."""
    companies: tuple[str, ...] = ()
    """Companies that are always followed in this field."""
    feeds: tuple[str, ...] = ()
    """RSS or Atom feeds, all of whose stories are inside."""

    @field_validator("cpc")
    @classmethod
    def _as_stored(cls, symbols: tuple[str, ...]) -> tuple[str, ...]:
        tidied = tuple(symbol.replace(" ", "").upper().removesuffix("/00") for symbol in symbols)
        if not all(map(SYMBOL.fullmatch, tidied)):
            raise ValueError("write CPC classes as H01M, H02J7, H01M10/0562 or, for a range, G06N3/02-10")
        if any(first[: len(last)] > last for first, last in map(subgroup_range, tidied) if first):
            raise ValueError("write a range of CPC subgroups with the lower one first, as in G06N3/02-10")
        return tidied

    def has_class(self, symbol: str) -> bool:
        return any(holds(own, symbol) for own in self.cpc)

    def search_groups(self) -> list[list[str]]:
        """The sentence as a patent search: a text must hold one phrase of every group.

        "chips and hardware for AI" gives [["chips", "hardware"], ["AI"]]. A keyword or a CPC class matches by itself.
        The search is wide on purpose, since matching by meaning narrows it later.
        """
        clauses = (_LISTING_WORDS.split(clause) for clause in _NARROWING_WORDS.split(self.about, maxsplit=1))
        groups = ([" ".join(part.split()) for part in clause if part.strip()] for clause in clauses)
        return [group for group in groups if group] or [[self.about]]
