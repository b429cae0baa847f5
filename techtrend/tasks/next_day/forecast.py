"""The next-day step and its backtest: gather the inputs, run the models, store the results."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from techtrend.analysis.next_day import record
from techtrend.analysis.next_day.closes import LONGEST_CLOSURE
from techtrend.analysis.next_day.experiment import pools, run_experiment
from techtrend.analysis.next_day.indicators import WARM_UP_DAYS
from techtrend.analysis.next_day.nightly import update
from techtrend.analysis.next_day.panel import (
    FEWEST_DAYS,
    FEWEST_TRAINING_DAYS,
    INPUT_OF,
    DailyPanel,
    Inputs,
    build_panel,
    default_since,
    group_of,
)
from techtrend.analysis.prices.history import History
from techtrend.core.checkpoint import Checkpoint
from techtrend.core.errors import InputError
from techtrend.core.fingerprint import code_fingerprint
from techtrend.core.notice import Notice
from techtrend.core.progress import log
from techtrend.core.step import Step
from techtrend.core.tables.next_day import NEXT_DAY_BACKTEST, NEXT_DAY_FORECASTS, NEXT_DAY_SUBSETS
from techtrend.core.tables.runs import SCORES
from techtrend.storage.models import ModelStore
from techtrend.tasks.next_day.shared import STEP
from techtrend.tasks.prices.outlook import NO_PRICES, named_tickers, read_histories
from techtrend.tasks.runtime.context import Context

_STALE_DAYS = 10
_LARGE_NETWORK = 500
_FETCH_SETTINGS = {"fred_series", "sec_contact", "fred_url", "fred_keyless_url", "sec_url", "sec_tickers_url"}


def forecast_next_day(context: Context, names: Sequence[str] = (), *, retrain: bool = False) -> Step:
    """A live run goes on from the last one's checkpoint, unless that is old or `retrain` is set."""
    settings, as_of = context.settings.next_day, context.run.as_of
    histories = read_histories(context)
    with context.step(STEP) as step:
        wanted = _wanted(context, names, histories)
        # Naming no shares replaces every earlier forecast, also that of a share that has since been dropped.
        covered = wanted if names else [*wanted, *context.results(NEXT_DAY_FORECASTS)["ticker"]]
        step.parts = {NEXT_DAY_FORECASTS: covered, SCORES: [f"{STEP}|{name}" for name in (record.ALL, *covered)]}
        step.frames = {NEXT_DAY_FORECASTS: pd.DataFrame(), SCORES: pd.DataFrame()}
        if not (tickers := _long_enough(context, step, wanted, histories)):
            return step
        store = _model_store(context, tickers)
        start = None if retrain else store.newest("start")
        if start and (as_of - date.fromisoformat(start.details["trained"])).days > settings.reuse_days:
            start = None
        panel = _panel(context, step, histories, tickers, pd.Timestamp(start.details["since"]) if start else None)
        updates = {}
        for subject, pool in pools(panel, settings).items():
            saved = start and store.newest(f"{subject} model")
            updates[subject] = pool, update(pool, histories.values(), settings, context.settings.seed, saved)
        checkpoints = store.checkpoints(panel.rows["date"].max().date(), panel.values)
        for subject, (_, updated) in updates.items():
            if updated.checkpoint:
                checkpoints[f"{subject} model"] = updated.checkpoint
        checkpoints["start"] = start or Checkpoint(details={"trained": str(as_of), "since": str(panel.since)})
        cost = settings.cost_bps / 1e4
        days = pd.concat(
            [record.days_of(pool, own.forecasts, cost) for pool, own in updates.values()], ignore_index=True
        )
        step.frames = {NEXT_DAY_FORECASTS: _forecasts(days), SCORES: record.record_scores(STEP, days)}
        if all(updated.resumed for _, updated in updates.values()):
            step.notices.append(Notice("info", None, "The saved model was updated online, one step for each new day."))
        _note_stale(step, as_of)
    return step


def backtest_next_day(context: Context, names: Sequence[str], since: date | None) -> tuple[Step, str | None]:
    """The step, and its verdict in plain words."""
    histories = read_histories(context)
    with context.step("backtest next-day") as step:
        if not (tickers := _long_enough(context, step, _wanted(context, names, histories), histories)):
            return step, None
        panel = _panel(context, step, histories, tickers, None if since is None else pd.Timestamp(since))
        experiment = run_experiment(panel, context.settings.next_day, context.settings.seed, context.map)
        step.frames = {
            NEXT_DAY_BACKTEST: record.ended(experiment.days)[NEXT_DAY_BACKTEST.column_names],
            NEXT_DAY_SUBSETS: experiment.subsets,
            SCORES: experiment.scores,
        }
    return step, str(record.verdict(experiment.days)["statement"])


def _model_store(context: Context, tickers: list[str]) -> ModelStore:
    """Holds the models that this code made for these shares, under these settings and this seed."""
    code = code_fingerprint("analysis/next_day", "analysis/prices", "analysis/learning")
    settings = context.settings.next_day.model_dump(exclude={*_FETCH_SETTINGS, "compare", "cost_bps"})
    return ModelStore(context.home, context.run, "next-day", [code, settings, context.settings.seed, sorted(tickers)])


def _wanted(context: Context, names: Sequence[str], histories: dict[str, History]) -> list[str]:
    if names or (histories and context.settings.next_day.tickers):
        return named_tickers(context, names or context.settings.next_day.tickers, histories)
    return list(histories)


def _long_enough(context: Context, step: Step, wanted: list[str], histories: dict[str, History]) -> list[str]:
    lengths = {ticker: len(histories[ticker].days) for ticker in wanted if ticker in histories}
    usable = [ticker for ticker, days in lengths.items() if days >= FEWEST_DAYS]
    if not histories:
        step.notices.append(Notice("info", None, NO_PRICES.format(as_of=context.run.as_of)))
    if short := [ticker for ticker in wanted if ticker not in usable]:
        message = f"Left out, for want of {FEWEST_DAYS} days of prices: {', '.join(short)}. Load more of them."
        step.notices.append(Notice("warning", None, message))
    return usable


def _panel(
    context: Context, step: Step, histories: dict[str, History], tickers: list[str], since: pd.Timestamp | None
) -> DailyPanel:
    settings = context.settings.next_day
    loaded = {view: context.read(view) for group, view in INPUT_OF.items() if group in settings.groups}
    tweets = loaded.pop("tweets", pd.DataFrame(columns=["created_at"]))
    if since is None:
        times = tweets["created_at"].dropna()
        since = default_since([histories[ticker] for ticker in tickers], times.min() if len(times) else None)
    tickers = _testable(step, histories, tickers, since, alone=settings.target == "close")
    if len(tweets):
        from techtrend.tasks.next_day.sentiment import sentiment_of_shares

        # The first forecast is made at the close before `since`, which a holiday may put days earlier.
        loaded["tweets"] = sentiment_of_shares(context, tweets, tickers, since - LONGEST_CLOSURE)
    panel = build_panel(Inputs(histories, **loaded), tickers, since, settings)
    if not all(pool.features_of(settings.groups) for pool in pools(panel, settings).values()):
        raise InputError(
            f"No feature of {', '.join(settings.groups)} varies before {since:%Y-%m-%d}. Add prices to the groups."
        )
    if settings.model == "lstm" and sum(settings.lstm_units) > _LARGE_NETWORK:
        log.warning("On a CPU, each fit of so large a network takes minutes. --units and --epochs make it smaller.")
    used = {group_of(name) for name in panel.features_of(settings.groups)}
    if unused := [group for group in settings.groups if group not in used]:
        message = f"Not used, for want of data on these shares before {since:%Y-%m-%d}: {', '.join(unused)}."
        step.notices.append(Notice("info", None, message))
    return panel


def _testable(
    step: Step, histories: dict[str, History], tickers: list[str], since: pd.Timestamp, *, alone: bool
) -> list[str]:
    """The shares to keep. A model for one share `alone` needs its prices both before and after `since`.

    A pooled model can forecast a share that it has not learned from, and learn from one that has ended.
    """
    needed = WARM_UP_DAYS + FEWEST_TRAINING_DAYS
    before = {ticker: int(np.searchsorted(histories[ticker].dates, since.to_datetime64())) for ticker in tickers}
    lasting = [ticker for ticker in tickers if before[ticker] < len(histories[ticker].days)]
    if not lasting:
        last = max(histories[ticker].last_date for ticker in tickers)
        raise InputError(f"The prices end on {last}, before the first day to test. Give an earlier --since.")
    trained = [ticker for ticker in lasting if before[ticker] >= needed]
    if not trained:
        earliest = min(histories[ticker].dates[needed] for ticker in lasting)
        raise InputError(
            f"Training takes {needed} trading days before the first day tested, {since:%Y-%m-%d}. Load earlier prices,"
            f" or test from {earliest} or later."
        )
    if left := [ticker for ticker in tickers if ticker not in (trained if alone else lasting)]:
        message = f"Not forecast, for want of prices before or after {since:%Y-%m-%d}: {', '.join(left)}."
        step.notices.append(Notice("warning", None, message))
    return trained if alone else tickers


def _forecasts(days: pd.DataFrame) -> pd.DataFrame:
    rows = [own.iloc[-1].to_dict() | record.verdict(own) for _, own in days.groupby("ticker")]
    return pd.DataFrame(rows).reindex(columns=NEXT_DAY_FORECASTS.column_names)


def _note_stale(step: Step, as_of: date) -> None:
    forecasts = step.frames[NEXT_DAY_FORECASTS]
    if len(stale := forecasts[(pd.Timestamp(as_of) - forecasts["origin_date"]).dt.days > _STALE_DAYS]):
        message = (
            f"The prices of {', '.join(stale['ticker'])} end by {stale['origin_date'].max():%Y-%m-%d}, so the"
            " day forecast is long past. Load newer ones with `techtrend ingest prices`."
        )
        step.notices.append(Notice("warning", None, message))
