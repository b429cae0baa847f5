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

    @cached_property
    def _headings(self) -> dict[str, list[str]]:
        names = dict.fromkeys([*self.columns, *self.table.column_names])
        return {name: [fold(heading) for heading in (name, *self.columns.get(name, ()))] for name in names}

    @property
    def needed(self) -> Sequence[str]:
        return [column.name for column in self.table.columns if column.required] if self.needs is None else self.needs

    def positions(self, headings: Sequence[str]) -> dict[str, int]:
        """Where each of our columns is, for those that are there."""
        folded = [fold(heading) for heading in headings]
        found = ((name, [known for known in choices if known in folded]) for name, choices in self._headings.items())
        return {name: folded.index(present[0]) for name, present in found if present}

    def missing(self, headings: Sequence[str]) -> list[str]:
        found = self.positions(headings)
        return [name for name in self.needed if name not in found]

    def is_marked(self, headings: Sequence[str]) -> bool:
        return set(map(fold, self.marks)) <= set(map(fold, headings))


@lru_cache(maxsize=4096)
def fold(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", heading[:200]).casefold())


def match_layout(layouts: Sequence[Layout], headings: Sequence[str]) -> Layout | None:
    return next((layout for layout in layouts if layout.is_marked(headings) and not layout.missing(headings)), None)
