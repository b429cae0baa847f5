"""The stored results that a brief is made from."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from techtrend.core.run import Run
from techtrend.core.settings import Settings
from techtrend.core.tables import Table, fields, news, next_day, posts, prices, runs
from techtrend.core.tables import trends as trend_tables

Row = dict[str, Any]

SHOWN_TABLES = (
    *(runs.NOTICES, runs.SCORES),
    *(
        news.BURSTS,
        news.THEMES,
        news.BURST_HEADLINES,
        news.COMPANY_SIGNALS,
        news.COMPANY_ATTENTION,
        news.COMPANY_REVIEW,
    ),
    *(prices.FORECASTS, prices.PRICE_CALLS, prices.OUTLOOK_WEIGHTS),
    *(prices.PRICE_MODELS, prices.PRICE_PATHS, prices.CORRELOGRAM),
    *(*trend_tables.TREND_TABLES, trend_tables.TREND_CALLS),
    *(next_day.DAILY_SENTIMENT, next_day.SENTIMENT_MODEL, next_day.NEXT_DAY_FORECASTS),
    *(fields.FIELD_EDGES, fields.FILING_GAPS, fields.NEW_ENTRANTS),
    *(posts.DEMAND, posts.DEMAND_SERIES, posts.DEMAND_FORECASTS, posts.DEMAND_LINKS),
)
# A run that wrote one of these has something for a brief to lead with.
LEADING_TABLES = (
    posts.DEMAND,
    trend_tables.TRENDS,
    news.COMPANY_SIGNALS,
    prices.PRICE_CALLS,
    next_day.DAILY_SENTIMENT,
    next_day.NEXT_DAY_FORECASTS,
)
# "Since the last brief" also needs these as they were one run earlier.
COMPARED_TABLES = (trend_tables.TREND_WINDOWS, news.COMPANY_SIGNALS)


@dataclass(frozen=True)
class Results:
    run: Run
    settings: Settings
    inbox: Path
    tables: Mapping[Table, pd.DataFrame]
    earlier: Mapping[Table, pd.DataFrame]
    steps: pd.DataFrame
    loads: pd.DataFrame
    sources: pd.DataFrame
    closes: pd.DataFrame

    def __getitem__(self, table: Table) -> pd.DataFrame:
        return self.tables[table]

    def rows(self, table: Table, order: str | None = None) -> list[Row]:
        return records(self[table].sort_values(order, kind="stable") if order else self[table])

    def first(self, table: Table) -> Row | None:
        return next(iter(records(self[table].head(1))), None)

    @property
    def field(self) -> str | None:
        return self.run.scope.field

    @property
    def ranked_by_size(self) -> bool:
        return self.settings.patents.rank_by == "size"

    @cached_property
    def synthetic(self) -> bool:
        """Results made from made-up data stay labelled, whatever the settings say now."""
        return self.settings.synthetic or any(json.loads(text)["synthetic"] for text in self.steps.settings)


def records(frame: pd.DataFrame) -> list[Row]:
    """Plain Python values, with None for every kind of missing one."""
    return list(pa.Table.from_pandas(frame, preserve_index=False).to_pylist())


def grouped(rows: Iterable[Row], key: str) -> defaultdict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def top_of_each(frame: pd.DataFrame, key: str, count: int) -> defaultdict[Any, list[Row]]:
    return grouped(records(frame.groupby(key).head(count)), key)
