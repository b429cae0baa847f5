"""Numbers in any common spelling. The decimal mark is settled once for a whole file, or not at all."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from techtrend.core.errors import InputError
from techtrend.sources.files.values import as_value, extract, holds, mend, replace

_DRESSING = r"^(?:US|HK|[ACR])?[$€£¥₩₹]|[$€£¥₩₹]$|[\s'’]"
_PARTS = r"^(?P<digits>[+-]?[\d.,]*\d[.]?(?:[eE][+-]?\d+)?)(?P<scale>[KkMmBb]?)$"
_SCALES = {"": 1.0, "K": 1e3, "M": 1e6, "B": 1e9}
_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def _spelling(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    return rf"^[+-]?(?:\d*|{grouped})(?:[{decimal}]\d*)?(?:[eE][+-]?\d+)?$"


def as_numbers(columns: Mapping[str, pd.Series], stated: bool | None, separator: str | None) -> dict[str, pd.Series]:
    """All of a file's numeric columns, null where a cell is no number. `stated` is whether the mark is a comma."""
    numbers = {name: column.astype(float) for name, column in columns.items() if is_numeric(column)}
    parts = {name: _parts(column) for name, column in columns.items() if name not in numbers}
    if parts:
        digits = pd.concat([part["digits"] for part in parts.values()], ignore_index=True)
        decimal, thousands = ",." if _settle_comma(digits, stated, separator) else ".,"
        for name, part in parts.items():
            valid = part["digits"].where(holds(part["digits"], _spelling(decimal, thousands)))
            values = valid.str.replace(thousands, "").str.replace(decimal, ".").astype("float64[pyarrow]").astype(float)
            if (scaled := part["scale"].str.len() > 0).any():
                values = values.mask(scaled, (values * part["scale"].str.upper().map(_SCALES)).round(6))
            numbers[name] = values
    return {name: column.where(np.isfinite(column)) for name, column in numbers.items()}


def is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column)


def _parts(column: pd.Series) -> pd.DataFrame:
    def undress(cells: pd.Series) -> pd.Series:
        return replace(cells.str.normalize("NFKC").str.replace("−", "-"), _DRESSING)

    return extract(mend(as_value(column), r"[^\d.,+-]", undress), _PARTS)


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
