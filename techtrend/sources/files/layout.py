"""How a vendor names and fills its columns, as data, and matching a row of headings against that."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from techtrend.core.tables import Table


@dataclass(frozen=True)
class Layout:
    name: str
    table: Table
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Our name, then the vendor's headings for it, best first. Case, accents and punctuation do not count.

    Each of the table's columns is also found under its own name. Other names are for the kind's `prepare` and `check`.
    """
    needs: Sequence[str] | None = None
    """Our columns without which this is another layout. By default, those that the table requires."""
    marks: Sequence[str] = ()
    """Headings by which the vendor is recognised."""
    mark_pattern: str = ""
    """A regular expression that one of the folded headings must hold, for a vendor whose users choose the columns."""
    vendor: str | None = None
    """If set, a file with the marks and without a needed column is refused as this vendor's, and not tried further."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """A needed column, and another that will do in its place."""
    list_separator: str = r"[;|\n]"
    """A regular expression."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """Columns that the vendor leaves out because they never vary."""
    companion: bool = False
    """Its rows only add columns to those of other files."""
    whole: bool = False
    """Keep every column in `Sheet.grid`, for tables whose headings are themselves data."""
    refusal: str | None = None
    """Set for a file that is often mistaken for this kind: says what it is."""
    chosen: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Our name, then the heading that the user gave for it."""

    @cached_property
    def _headings(self) -> dict[str, list[str]]:
        names = dict.fromkeys([*self.columns, *self.table.column_names])
        return {name: [fold(heading) for heading in (name, *self.columns.get(name, ()))] for name in names}

    @property
    def names(self) -> list[str]:
        return list(self._headings)

    @property
    def needed(self) -> Sequence[str]:
        return [column.name for column in self.table.columns if column.required] if self.needs is None else self.needs

    def positions(self, headings: Sequence[str]) -> dict[str, int]:
        """Where each of our columns is, for those that are there."""
        folded = [fold(heading) for heading in headings]
        chosen = {name: place_of(heading, headings) for name, heading in self.chosen.items()}
        places = {}
        for name, (own, *synonyms) in self._headings.items():
            present = [folded.index(known) for known in (own, *synonyms) if known in folded]
            # A heading that the user gave for one column is no longer a synonym of another.
            present = [place for place in present if place not in chosen.values() or folded[place] == own]
            if (place := chosen.get(name)) is not None:
                places[name] = place
            elif present:
                places[name] = present[0]
        return places

    def missing(self, headings: Sequence[str]) -> list[str]:
        found = self.positions(headings)
        return [name for name in self.needed if name not in found and self.stand_ins.get(name) not in found]

    def is_marked(self, headings: Sequence[str]) -> bool:
        folded = set(map(fold, headings))
        return set(map(fold, self.marks)) <= folded and any(re.search(self.mark_pattern, one) for one in folded)


@lru_cache(maxsize=4096)
def fold(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", heading[:200]).casefold())


def place_of(heading: str, headings: Sequence[str]) -> int | None:
    """As it is spelt, or else whatever its case and punctuation."""
    exact = (place for place, other in enumerate(headings) if other.strip() == heading.strip())
    loose = (place for place, other in enumerate(headings) if fold(other) == fold(heading) != "")
    return next(exact, next(loose, None))


def match_layout(layouts: Sequence[Layout], headings: Sequence[str]) -> Layout | None:
    """The first that fits, or that is surely the vendor's although it lacks a column."""
    marked = (layout for layout in layouts if layout.is_marked(headings))
    return next((layout for layout in marked if layout.vendor or not layout.missing(headings)), None)
