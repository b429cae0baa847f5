"""A table on its way from cells to checked rows, and what a kind of input declares."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.sources.files.layout import Layout
from techtrend.sources.files.source import Source
from techtrend.sources.files.values import cell_text

_KEPT_CHARACTERS = 2000


@dataclass(frozen=True)
class Hints:
    """What the user says about files that do not say it themselves."""

    ticker: str | None = None
    day_first: bool | None = None
    decimal_comma: bool | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our name for a column, then the file's heading."""
    among_others: bool = False
    """The options were given for several files, so they need not be meant for this one."""
    narrow: Callable[[Batch], Batch] | None = None
    """Keeps only the rows that were asked for."""

    @property
    def text(self) -> str:
        """The options that were given, always spelt alike."""
        given = {"ticker": self.ticker, "day_first": self.day_first, "decimal_comma": self.decimal_comma}
        stated = {name: value for name, value in given.items() if value is not None} | dict(self.columns)
        return json.dumps(stated, sort_keys=True, ensure_ascii=False) if stated else ""


@dataclass
class Sheet:
    cells: pd.DataFrame
    """Columns under our names, and `line`. The index is unique."""
    layout: Layout
    origin: str
    hints: Hints = field(default_factory=Hints)
    name: PurePath = field(default_factory=PurePath)
    """The file's name."""
    worksheet: str | None = None
    """Its title, in a workbook with several of this kind."""
    headings: Sequence[str] = ()
    used: set[int] = field(default_factory=set)
    """The positions of the headings that were read."""
    preamble: Sequence[Sequence[str]] = ()
    """The rows above the headings."""
    grid: pd.DataFrame | None = None
    """Every column by position, indexed as `cells` is, where the layout asks for it."""
    separator: str | None = None
    query: str | None = None
    rejected: list[tuple[int, str, str]] = field(default_factory=list)
    unread: Counter[str] = field(default_factory=Counter)
    """How many optional cells were left empty, for each reason."""
    as_read: pd.DataFrame | None = None
    """The cells before they were given their types, so that a rejected row is shown as the file has it."""

    def reject(self, where: pd.Series, reason: str) -> None:
        """Move the rows where the mask is true from `cells` to `rejected`."""
        where = where.reindex(self.cells.index).fillna(False).astype(bool)
        if where.any():
            rows = (self.cells if self.as_read is None else self.as_read).loc[where.index[where]]
            for row in rows.to_dict("records"):
                line, texts = row.pop("line"), {name: cell_text(cell) for name, cell in row.items()}
                self.reject_line(line, reason, json.dumps(texts, ensure_ascii=False))
            self.cells = self.cells[~where]

    def leave_empty(self, name: str, where: pd.Series, reason: str) -> None:
        """Drop an optional column's values where the mask is true, and keep their rows."""
        where = where.reindex(self.cells.index).fillna(False).astype(bool)
        if where.any():
            self.unread[reason] += int(where.sum())
            self.cells = self.cells.assign(**{name: self.cells[name].mask(where)})

    def reject_line(self, line: int, reason: str, content: str) -> None:
        self.rejected.append((line, reason, content[:_KEPT_CHARACTERS]))


def _nothing(sheet: Sheet) -> None:
    """The default for a kind that needs no such step."""


@dataclass(frozen=True)
class Kind:
    layouts: Sequence[Layout]
    """The first that fits is used, so vendors come before the plain table."""
    formats: Sequence[Callable[[Source, Hints], Iterable[Batch] | None]] = ()
    """Readers of what is not a table. Each is tried first, and returns None for a file that is not its own."""
    prepare: Callable[[Sheet], None] = _nothing
    """Changes `sheet.cells` while they are still as the file has them."""
    complete: Callable[[Sheet], None] = _nothing
    """Fills or corrects cells once they have their types, before any row is rejected for them."""
    check: Callable[[Sheet], None] = _nothing
    """Changes or rejects rows once every column of the table is there and has its type."""
    join: Callable[[Sheet, Sheet], bool] | None = None
    """Adds to a prepared sheet the columns of a prepared companion. Says whether they had any row in common."""
