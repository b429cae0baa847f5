"""One step's results."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from techtrend.core.notice import Notice
from techtrend.core.tables import Table


@dataclass
class Step:
    """Collected while the step runs, and stored together when it ends."""

    name: str
    frames: dict[Table, pd.DataFrame] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    parts: dict[Table, Sequence[str]] = field(default_factory=dict)
    """Parts of a table, such as tickers, that the step covered even if it has no rows for them. Older rows go."""
    fingerprint: str | None = None
    """Of all that decided its results, if a later run may reuse them. See `Context.fingerprint`."""
