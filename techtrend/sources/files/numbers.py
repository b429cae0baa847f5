"""Numbers in any common spelling. The decimal mark is settled once for a whole file, or not at all."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from techtrend.core.errors import InputError
from techtrend.sources.files.values import as_value, blank, holds, mend, replace

_DRESSING = r"^(?:US|HK|[ACR])?[$€£¥₩₹]|[$€£¥₩₹]$|[\s'’]"
_SCALES = {"K": "e3", "M": "e6", "B": "e9"}
_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}(e\d)?$"


def _spelling(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    return rf"^[+-]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d{{1,3}})?$"


def as_numbers(columns: Mapping[str, pd.Series], stated: bool | None, separator: str | None) -> dict[str, pd.Series]:
    """All of a file's numeric columns, null where a cell is no number. `stated` is whether the mark is a comma."""
    numbers = {name: column.astype(float) for name, column in columns.items() if is_numeric(column)}
    texts = {
        name: mend(as_value(column), r"[^\d.,+-]", _undress) for name, column in columns.items() if name not in numbers
    }
    if texts:
        decimal, thousands = ",." if _settle_comma(pd.concat(texts, ignore_index=True), stated, separator) else ".,"
        for name, text in texts.items():
            valid = blank(text, ~holds(text, _spelling(decimal, thousands)))
            plain = valid.str.replace(thousands, "").str.replace(decimal, ".")
            numbers[name] = plain.astype("float64[pyarrow]").astype(float)
    return {name: column.where(np.isfinite(column)) for name, column in numbers.items()}


def without_doubtful_marks(column: pd.Series) -> pd.Series:
    """Null where a number can be read only once the decimal mark is settled."""
    return column if is_numeric(column) else blank(as_value(column), holds(as_value(column), "[.,]"))


def as_counts(column: pd.Series) -> pd.Series:
    """Small whole numbers, in which a mark before three digits can only be one of thousands."""
    digits = replace(as_value(column), r"[.,]0{1,2}$")
    digits = blank(digits, ~holds(digits, r"^(\d{1,9}|\d{1,3}([.,'\pZ]\d{3}){1,2})$"))
    return replace(digits, r"\D").astype("float64[pyarrow]").astype(float)


def is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column)


def _undress(cells: pd.Series) -> pd.Series:
    """$ 1 234.5 becomes 1234.5, and 39.42M becomes 39.42e6."""
    cells = replace(cells.str.normalize("NFKC").str.replace("−", "-").str.upper(), _DRESSING)
    for letter, exponent in _SCALES.items():
        cells = replace(cells, f"{letter}$", exponent)
    return cells


def _settle_comma(digits: pd.Series, stated: bool | None, separator: str | None) -> bool:
    with_point, with_comma = holds(digits, _spelling(".", ",")), holds(digits, _spelling(",", "."))
    points, commas = (with_point & ~with_comma).sum(), (with_comma & ~with_point).sum()
    if stated is not None and bool(points) == bool(commas):
        return stated
    if points != commas:
        return bool(commas > points)
    # Such numbers as 1,234 and 1.234 are left. Semicolons part fields where commas mark decimals, and commas never do.
    doubtful = digits[holds(digits, _EITHER) | (with_point != with_comma)]
    if separator != ";" and not points:
        doubtful = doubtful[holds(doubtful, ",") & (separator != ",")]
    if len(doubtful):
        raise InputError(
            f"Nothing in it tells whether {doubtful.iloc[0]} has a decimal mark or a mark of thousands."
            " Load it with `techtrend ingest` and --decimal-comma or --decimal-point."
        )
    return False
