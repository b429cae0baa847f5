"""SQL that makes one row of each group, where most groups have one row already.

An aggregate keeps a state of several kilobytes for each group, which DuckDB cannot move to the disk. So the columns
are described once, through `Merge`, and written out twice: as aggregates, and as what those give for a lone row.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Merge:
    alone: bool

    def by(self, aggregate: str, value: str, order: str | None = None, *, where: str | None = None) -> str:
        """For aggregates that pick one value: min, max, bool_or, bool_and and, by `order`, arg_min or arg_max."""
        if self.alone:
            return f"CASE WHEN {where} THEN {value} END" if where else f"({value})"
        return f"{aggregate}({value}{f', ({order})' if order else ''}){f' FILTER ({where})' if where else ''}"

    def all(self, value: str, *, where: str | None = None) -> str:
        """A list of the values, nulls included."""
        return self.by("list", f"[{value}]" if self.alone else value, where=where)

    def distinct(self, value: str) -> str:
        return f"list_sort(list_distinct({self.all(value)}))"

    def united(self, lists: str) -> str:
        """The items of all the lists, each once and in order."""
        return f"list_sort(list_distinct(flatten({self.all(lists)})))"


def merged(columns: Callable[[Merge], str], rows: str, key: str) -> str:
    """A query for the `columns` of each `key`. The query `rows` must say of each row whether it is `alone`."""
    return f"""
        SELECT {columns(Merge(alone=True))} FROM ({rows}) AS member WHERE alone
        UNION ALL SELECT {columns(Merge(alone=False))} FROM ({rows}) AS member WHERE NOT alone GROUP BY {key}
    """
