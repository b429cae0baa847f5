"""Cells as text, prose and lists. Each function takes and returns a whole column."""

import html
import re
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from techtrend.core import limits
from techtrend.sources.files.documents import field_too_long
from techtrend.sources.files.markup import without_tags

_NO_VALUE = ("NaN", "NaT", "null", "None", "N/A", "NA", "<NA>", "-", "--", "—", ".", "\\N")
_SPREADSHEET_ERRORS = ("#N/A", "#N/A N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!")
_MISSING = [*_NO_VALUE, *map(str.lower, _NO_VALUE), *map(str.upper, _NO_VALUE), *_SPREADSHEET_ERRORS]
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_HIDDEN = r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->"
_TAGGED = r"(?is)<[a-z].*</[a-z]|<(br|p|a|img)[\s/>]"
_DECOMPOSED = r"[\pM\x{1100}-\x{11ff}]"
_INVISIBLE = (
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\x{ad}\x{200b}\x{202a}-\x{202e}\x{2066}-\x{2069}\x{feff}]"
)
_ODD_SPACE = r"[\t-\r\x85\x{a0}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{3000}]"
_BREAK = "\x01"
_QUOTED_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")


def cell_text(value: Any) -> str | None:
    """A typed cell as a CSV would hold it."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list | tuple | np.ndarray):
        return "; ".join(filter(None, map(cell_text, value)))
    if isinstance(value, dict):
        return cell_text(value.get("name"))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if pd.isna(value):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else str(value)


def as_text(column: pd.Series) -> pd.Series:
    """Trimmed strings, null where the cell is empty."""
    if not isinstance(column.dtype, pd.StringDtype):
        column = pd.Series([cell_text(value) for value in column], column.index, dtype="str")
    elif column.isna().all():
        return column.astype("str")
    column = column.astype("str").str.strip()
    lengths = column.str.len()
    if lengths.max() > limits.MAX_FIELD_CHARACTERS:
        raise field_too_long()
    return blank(column, lengths == 0)


def as_value(column: pd.Series) -> pd.Series:
    """As `as_text`, and null too where the cell says that it has no value."""
    column = as_text(column)
    return blank(column, column.isin(_MISSING))


def blank(column: pd.Series, where: pd.Series) -> pd.Series:
    return column.mask(where) if where.any() else column


def holds(column: pd.Series, pattern: str) -> pd.Series:
    """Patterns in this package run on RE2, whose time is linear whatever a cell holds."""
    found = pc.match_substring_regex(pa.array(column, pa.large_string()), pattern).fill_null(False)
    return pd.Series(found.to_numpy(zero_copy_only=False), column.index)


def replace(column: pd.Series, pattern: str, replacement: str = "") -> pd.Series:
    changed = pc.replace_substring_regex(pa.array(column, pa.large_string()), pattern, replacement)
    return pd.Series(changed, column.index, dtype="str")


def extract(column: pd.Series, pattern: str) -> pd.DataFrame:
    """One column for each named group, null where the pattern is not found."""
    found = pc.extract_regex(pa.array(column, pa.large_string()), pattern)
    groups = {group.name: pc.struct_field(found, group.name) for group in found.type}
    return pd.DataFrame({name: pd.Series(values, column.index, dtype="str") for name, values in groups.items()})


def mend(column: pd.Series, pattern: str, change: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Apply `change` to just the cells that hold `pattern`, which are usually few."""
    where = holds(column, pattern)
    if where.any():
        column = column.copy()
        column[where] = change(column[where]).astype("str")
    return column


def as_prose(column: pd.Series) -> pd.Series:
    """Plain text on one line, without entities, markup or invisible characters."""
    column = mend(as_text(column), f"[&<]|  |{_ODD_SPACE}|{_INVISIBLE}", _plain)
    return mend(column, _DECOMPOSED, lambda cells: cells.str.normalize("NFC"))


def _plain(column: pd.Series) -> pd.Series:
    # Twice, since feeds often escape what was escaped already. Tags go first, so that an escaped <div> stays.
    for _ in range(2):
        column = _unescaped(_untagged(column))
    column = _untagged(column)
    return as_text(replace(replace(column, _INVISIBLE), f"(?: |{_ODD_SPACE})+", " "))


def _untagged(column: pd.Series) -> pd.Series:
    return mend(column, _TAGGED, lambda cells: replace(cells, _HIDDEN, " ").map(without_tags))


def _unescaped(column: pd.Series) -> pd.Series:
    """Only whole entities: `html.unescape` alone would also change the "&not" of "Q&notes"."""

    def unescape(text: str) -> str:
        return _ENTITY.sub(lambda entity: html.unescape(entity.group()), text)

    return mend(column, _ENTITY.pattern, lambda cells: cells.map(unescape))


def as_lists(column: pd.Series, separator: str) -> pd.Series:
    """Lists of distinct texts, from real lists, from lists as Python or JSON write them, or from joined text."""
    if isinstance(column.dtype, pd.ArrowDtype):
        return column
    if column.isna().all():
        return _no_lists(column.index)
    if not isinstance(column.dtype, pd.StringDtype):
        cells = [_join(map(cell_text, cell)) if _is_list(cell) else cell for cell in column]
        column = pd.Series(cells, column.index, dtype=object)
    column = mend(as_value(column), r"""(?s)^\[\s*(['"].*)?\]$""", lambda cells: cells.map(_join_quoted))
    column = mend(column, f"^[^{_BREAK}]*$", lambda cells: replace(_unescaped(cells), separator, _BREAK))
    lists = pc.split_pattern(pa.array(column, pa.large_string()), _BREAK)
    return map_items(
        pd.Series(pd.arrays.ArrowExtensionArray(lists), column.index), lambda items: as_prose(as_value(items))
    )


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | np.ndarray)


def _join(items: Iterable[str | None]) -> str:
    """Every item ends in the mark, so that even a list of one is not split again."""
    return "".join(f"{item}{_BREAK}" for item in items if item)


def _join_quoted(literal: str) -> str:
    items = (single or double for single, double in _QUOTED_ITEM.findall(literal))
    return _join(item.encode("latin-1", "backslashreplace").decode("unicode_escape", "replace") for item in items)


def items_of(lists: pd.Series) -> pd.Series:
    """Every item, indexed by its row."""
    array = _contiguous(pa.array(lists))
    rows = lists.index[pc.list_parent_indices(array).to_numpy()]
    return pd.Series(pc.list_flatten(array), rows, dtype="str")


def map_items(lists: pd.Series, change: Callable[[pd.Series], pd.Series], *, sort: bool = False) -> pd.Series:
    """Change every item of every list at once. Items that become null or repeat are dropped."""
    items = items_of(lists)
    # Classes and names recur, so each is changed once.
    places, distinct = pd.factorize(items, use_na_sentinel=False)
    changed = change(pd.Series(distinct, dtype="str")).take(places).set_axis(items.index) if len(items) else items
    return gather(changed.sort_values() if sort else changed, lists.index)


def gather(items: pd.Series, index: pd.Index) -> pd.Series:
    """For each label of `index`, the distinct items that bear it, in their order; null where there are none."""
    if items.empty:
        return _no_lists(index)
    pairs = pd.DataFrame({"row": index.get_indexer(items.index), "item": items.array}).dropna().drop_duplicates()
    pairs = pairs[pairs["row"] >= 0].sort_values("row", kind="stable")
    counts = np.bincount(pairs["row"], minlength=len(index))
    flat = _contiguous(pa.array(pairs["item"], pa.large_string()))
    lists = pa.LargeListArray.from_arrays(np.append(0, counts.cumsum()), flat, mask=pa.array(counts == 0))
    return pd.Series(pd.arrays.ArrowExtensionArray(lists), index)


def _no_lists(index: pd.Index) -> pd.Series:
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.nulls(len(index), pa.large_list(pa.large_string()))), index)


def _contiguous(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
