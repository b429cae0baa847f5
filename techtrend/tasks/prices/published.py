"""The published price method: nine models tuned for each share on its own."""

import time
from typing import TYPE_CHECKING

import pandas as pd

from techtrend.analysis.prices.history import History
from techtrend.analysis.prices.published_call import PUBLISHED_FEWEST_DAYS
from techtrend.core.errors import TechtrendError
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables.prices import CORRELOGRAM, FORECASTS, PRICE_MODELS, PRICE_PATHS
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.prices.method import CUT_SHORT, Calls, PriceMethod
from techtrend.tasks.runtime.dask_map import ClusterError

if TYPE_CHECKING:
    from techtrend.analysis.prices.published import PublishedOutlook


class PublishedMethod(PriceMethod):
    fewest_days = PUBLISHED_FEWEST_DAYS
    tables = (FORECASTS, PRICE_MODELS, PRICE_PATHS, CORRELOGRAM)

    def check_models(self) -> None:
        """It has every model that the settings accept."""

    def forecast(self, step: Step, wanted: list[History], loaded: list[History], *, retune: bool) -> Calls:
        """The shares divide the tuning time among them, and one share's failure spares the others."""
        calls: Calls = {}
        frames: dict[Table, list[pd.DataFrame]] = {}
        deadline = time.time() + self.settings.tuning_seconds
        for done, history in enumerate(wanted):
            ticker = history.ticker
            try:
                outlook = self._outlook(history, seconds=(deadline - time.time()) / (len(wanted) - done))
            except ClusterError:
                raise
            except (TechtrendError, ValueError, RuntimeError) as error:
                message = f"The outlook for {ticker} failed: {error}"
                step.notices.append(Notice("error", ticker, message, NoticeCode.NO_PRICE_OUTLOOK))
                calls[ticker] = {"outlook": "not available", "condition": "failed", "statement": message}
                continue
            calls[ticker] = {"outlook": outlook.call, "statement": outlook.statement}
            for table, rows in _rows(ticker, outlook).items():
                frames.setdefault(table, []).append(rows)
            if outlook.cut_short:
                step.notices.append(Notice("warning", ticker, CUT_SHORT))
        step.frames |= {table: pd.concat(parts, ignore_index=True) for table, parts in frames.items()}
        return calls

    def _outlook(self, history: History, seconds: float) -> PublishedOutlook:
        from techtrend.analysis.prices.published import published_outlook

        store = self.model_store("prices-published", {"epochs", "path_days"}, history.ticker)
        checkpoints = store.checkpoints(history.last_date, history.rows)
        seed = self.context.settings.seed
        return published_outlook(history, self.settings, seed, seconds, checkpoints, self.context.map)


def _rows(ticker: str, outlook: PublishedOutlook) -> dict[Table, pd.DataFrame]:
    frames = {
        SCORES: outlook.scores,
        FORECASTS: outlook.forecasts,
        PRICE_MODELS: outlook.models,
        PRICE_PATHS: outlook.paths,
        CORRELOGRAM: outlook.correlogram,
    }
    return {table: rows.assign(ticker=ticker).reindex(columns=table.column_names) for table, rows in frames.items()}
