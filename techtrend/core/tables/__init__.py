"""Every table is declared once, here. Its DDL, its write-time check and the data dictionary derive from that."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from techtrend.core.discovery import modules_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    meaning: str
    required: bool = False
    analysed_as: str | None = None
    """Its name in analysis that serves any kind of document, where the stored name speaks of patents."""


@dataclass(frozen=True)
class Table:
    name: str
    schema: Literal["main", "observed", "computed"]
    """main: bookkeeping. observed: inputs as they were loaded. computed: results, only ever added to."""
    grain: str
    """What one row stands for."""
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    """Unique within one write."""
    known_from: str = ""
    """Observed tables: a SQL expression for the day on which the row became public."""
    newest_by: tuple[str, ...] = ()
    """Computed tables: a run replaces, in the views, only the rows that share these values, such as one ticker."""

    @property
    def qualified(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def analysed_names(self) -> list[str]:
        return [column.analysed_as or column.name for column in self.columns]

    def as_stored(self, rows: pd.DataFrame) -> pd.DataFrame:
        """This table's columns of a frame from analysis, by their stored names. Those that it lacks are null."""
        return rows.reindex(columns=self.analysed_names).set_axis(self.column_names, axis="columns")

    def as_analysed(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.rename(columns=dict(zip(self.column_names, self.analysed_names, strict=True)))


@cache
def declared_tables() -> tuple[Table, ...]:
    found = (value for module in modules_of(__name__) for value in vars(module).values() if isinstance(value, Table))
    return tuple(dict.fromkeys(found))
