"""Printing results. Every value is shown as plain text: never as markup or a terminal escape."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import TYPE_CHECKING, Any

from techtrend.core.notice import Notice
from techtrend.core.text import printable

if TYPE_CHECKING:
    import pandas as pd


def say(text: str = "") -> None:
    sys.stdout.write(printable(text) + "\n")


def warn(text: str) -> None:
    sys.stderr.write(printable(text) + "\n")


def show_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        warn(f"{'Note' if notice.level == 'info' else notice.level.capitalize()}: {notice.sentence}")


def cell_text(value: Any, spec: str = "") -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if value is None or repr(value) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, datetime) and not spec:
        spec = "%Y-%m-%d" if value.time() == time() else "%Y-%m-%d %H:%M"
    return printable(format(value, spec or (".6g" if isinstance(value, float) and abs(value) < 1e5 else "")))


def show_rows(title: str | None, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(cell_text(value)) for value in row))
    # A pipe has no width to respect, and a row folded over several lines defeats grep.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    if title:
        console.print(Text(f"\n{printable(title)}", style="bold"))
    console.print(table)


def show_frame(title: str | None, frame: pd.DataFrame, columns: Mapping[str, str]) -> None:
    """`columns` maps each column to show to its format, such as "+.0%"; "" is the plain one."""
    rows = frame[list(columns)].itertuples(index=False)
    cells = ([cell_text(value, spec) for value, spec in zip(row, columns.values(), strict=True)] for row in rows)
    show_rows(title, [name.replace("_", " ") for name in columns], cells)
