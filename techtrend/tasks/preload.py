"""Loading the heavy libraries that a chain will need, in the seconds that Prefect's server takes to start."""

from importlib import import_module

from techtrend.core.tables import Table
from techtrend.core.tables.inputs import NEWS, PRICES
from techtrend.storage.inputs import public_rows
from techtrend.tasks.runtime.context import Context

# With fewer, an unknown organisation seldom bursts, and only that needs the tagger.
_MANY_STORIES = 20_000


def preload(context: Context) -> None:
    """Only what the loaded input calls for, so that a small home waits for nothing that it does not use."""
    if _rows(context, PRICES):
        import_module("techtrend.analysis.prices.pooled")
    if _rows(context, NEWS) >= _MANY_STORIES and not context.field:
        import_module("spacy")


def _rows(context: Context, table: Table) -> int:
    return int(public_rows(context.warehouse, table, context.run.as_of)["rows"].sum())
