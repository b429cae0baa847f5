"""The stored results that a brief is made from."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

from techtrend.core.documents import DOCUMENT_KINDS, PATENTS, DocumentKind
from techtrend.core.run import Run, RunKind
from techtrend.core.settings import Settings
from techtrend.core.tables import Table, attention, fields, findings, news, next_day, organisations, posts, prices, runs
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.dossiers import DOSSIER_TABLES
from techtrend.core.tables.research import RESEARCH_TABLES

Row = dict[str, Any]

SHOWN_TABLES = (
    *(runs.NOTICES, runs.SCORES),
    *(news.BURSTS, news.THEMES, news.BURST_HEADLINES, news.COMPANY_SIGNALS, news.COMPANY_ATTENTION),
    *(prices.FORECASTS, prices.PRICE_CALLS, prices.OUTLOOK_WEIGHTS),
    *(prices.PRICE_MODELS, prices.PRICE_PATHS, prices.CORRELOGRAM),
    *(*trend_tables.TREND_TABLES, trend_tables.TREND_CALLS),
    *(*findings.FINDING_TABLES, *attention.ATTENTION_TABLES),
    *RESEARCH_TABLES,
    *DOSSIER_TABLES,
    *(next_day.DAILY_SENTIMENT, next_day.SENTIMENT_MODEL, next_day.NEXT_DAY_FORECASTS),
    *(fields.FIELD_EDGES, fields.FILING_GAPS, fields.NEW_ENTRANTS),
    *(organisations.ORGANISATIONS, organisations.LEADERS, organisations.CONCENTRATION, organisations.COUNTRIES),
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
    tables: Mapping[Table, pd.DataFrame]
    earlier: Mapping[Table, pd.DataFrame]
    steps: pd.DataFrame
    loads: pd.DataFrame
    """Of the documents' kind, only the loads that hold one of those analysed."""
    sources: pd.DataFrame
    closes: pd.DataFrame

    def __getitem__(self, table: Table) -> pd.DataFrame:
        return self.tables[table]

    def rows(self, table: Table, order: str | None = None) -> list[Row]:
        return records(self[table].sort_values(order, kind="stable") if order else self[table])

    def first(self, table: Table) -> Row | None:
        return next(iter(records(self[table].head(1))), None)

    @cached_property
    def window(self) -> Row | None:
        return self.first(trend_tables.TREND_WINDOWS)

    @property
    def field(self) -> str | None:
        return self.run.scope.field

    @cached_property
    def kind(self) -> DocumentKind:
        window = self.window
        return DOCUMENT_KINDS[(window and window["document_kind"]) or self.run.scope.document_kind or PATENTS.name]

    @property
    def is_patents(self) -> bool:
        return self.kind is PATENTS

    @property
    def real_patents(self) -> bool:
        return self.is_patents and not self.synthetic

    def counted(self, number: int) -> str:
        """In words that stand alone: "3 patent families", where a table would say "3 families"."""
        return self.kind.counted(number).replace(" ", " patent " if self.is_patents else " ", 1)

    @cached_property
    def documents(self) -> pd.DataFrame:
        """`trend_patents`. Where no periods were compared, those of the recent window have the period "recent"."""
        members, window = self[trend_tables.TREND_PATENTS], self.window
        if window is None or window["period_recent_start"]:
            return members
        recent = members.publication_date >= pd.Timestamp(window["recent_start"])
        return members.assign(period=pd.Series("recent", members.index, dtype="str").where(recent))

    @property
    def narrowed(self) -> bool:
        """Whether the trends are of named companies or of everyone, and so not of those that the news selected."""
        window = self.window
        scope = self.run.scope_of(window["scope"]) if window else self.run.scope.standing
        return bool(scope.companies or scope.everyone)

    def asked_for(self, table: Table) -> bool:
        """Whether the user computed this table last, by its own command, and so wants to see it in any case."""
        row, window = self.first(table), self.window
        later = row is not None and row["run_id"] > (window["run_id"] if window else 0)
        return window is None or (later and self.run.kind is RunKind.STEP)

    @property
    def outdated(self) -> bool:
        """Whether any result rests on a load that has since been undone."""
        frames = (rows for table, rows in self.tables.items() if table not in (runs.NOTICES, runs.SCORES))
        return any(rows["outdated"].any() for rows in frames if "outdated" in rows)

    @property
    def ranked_by_size(self) -> bool:
        return self.settings.patents.rank_by == "size"

    @cached_property
    def synthetic(self) -> bool:
        """Results made from made-up data stay labelled, whatever the settings say now."""
        return self.settings.synthetic or any(json.loads(text)["synthetic"] for text in self.steps.settings)


def records(frame: pd.DataFrame) -> list[Row]:
    """Plain Python values, with None for every kind of missing one."""
    return list(pa.Table.from_pandas(frame, preserve_index=False, nthreads=1).to_pylist()) if len(frame) else []


def grouped(rows: Iterable[Row], key: str) -> defaultdict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def top_of_each(frame: pd.DataFrame, key: str, count: int) -> defaultdict[Any, list[Row]]:
    return grouped(records(frame.groupby(key).head(count)), key)
