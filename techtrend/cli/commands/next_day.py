"""`sentiment`, `next-day` and `backtest next-day`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import cell_text, say, show_frame, show_notices, show_rows

if TYPE_CHECKING:
    import pandas as pd

commands, backtests = Typer(), Typer()

Tickers = Annotated[list[str] | None, Argument(help="Tickers or company names.", metavar="[TICKER]...")]
Model = Annotated[str | None, Option(metavar="NAME", help="lstm, feed-forward or linear.")]
Training = Annotated[str | None, Option(metavar="NAME", help="online, sliding, retrain or frozen.")]
Selection = Annotated[str | None, Option(metavar="NAME", help="none, elimination, linear, tree, forest or best.")]
Groups = Annotated[
    list[str] | None,
    Option(
        "--group",
        metavar="NAME",
        help="Only this group of features; repeat it for more. prices, trend, momentum, volume, volatility, ratios,"
        " peers, sentiment, earnings or macro.",
    ),
]
Units = Annotated[list[int] | None, Option(metavar="N", help="The size of an LSTM layer; repeat it for more layers.")]
Epochs = Annotated[int | None, Option(metavar="N", help="The most passes over the training days.")]
Trials = Annotated[int | None, Option(metavar="N", help="Tuning trials for the network's sizes.")]

_ERRORS = {"accuracy": ".1%", "mcc": "+.3f", "mae": ".5f", "mse": ".6f"}
_RECORD = _ERRORS | {"mse_ratio": ".3f"}
_COMPARED = _ERRORS | {"mse_change": "+.1%"}
_STRATEGY = {"return": "+.1%", "sharpe": ".2f", "drawdown": ".1%", "turnover": ".1f"}
_COMPARISONS = {
    "groups": "What each group of features adds",
    "subsets": "What each selected subset adds",
    "training": "Models and ways of training",
    "data": "Amounts of training data",
}


@commands.command(rich_help_panel="Run one step")
def sentiment(
    labels: Annotated[str | None, Option(metavar="SOURCE", help="Learn from: auto, file, keywords or afinn.")] = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Score the sentiment of the loaded tweets."""
    result = techtrend.sentiment(labels=labels, as_of=as_of, preset=preset, offline=offline, home=home)
    for model in result.model.itertuples():
        say(f"Scored {len(result.tweets):,} tweets; see `tweet_sentiment`. Classifier: {model.classifier}.")
        say(model.statement)
    _show_scores("Cross-validation, with 90% intervals", result.scores, {"macro_f1": ".3f", "accuracy": ".1%"})
    shares = [
        (
            ticker,
            days["tweets"].sum(),
            days["date"].min(),
            days["date"].max(),
            f"{_mean(days):+z.2f}",
            f"{_mean(_last_month(days)):+z.2f}",
        )
        for ticker, days in result.daily.groupby("ticker")
    ]
    if shares:
        busiest = sorted(shares, key=lambda share: -share[1])[:30]
        headers = ["ticker", "tweets", "first day", "last day", "sentiment", "its last 30 days"]
        show_rows("The shares with the most tweets; see `daily_sentiment`", headers, busiest)
    show_notices(result.notices)


@commands.command("next-day", rich_help_panel="Run one step")
def next_day(
    tickers: Tickers = None,
    retrain: Annotated[bool, Option("--retrain", help="Train afresh, and not from the saved model.")] = False,
    model: Model = None,
    training: Training = None,
    selection: Selection = None,
    groups: Groups = None,
    units: Units = None,
    epochs: Epochs = None,
    trials: Trials = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Forecast each share's next trading day, beside the record of such forecasts. It places no orders."""
    settings = _settings(
        groups, units, model=model, training=training, selection=selection, epochs=epochs, trials=trials
    )
    result = techtrend.next_day(
        tickers or (), retrain=retrain, settings=settings, as_of=as_of, preset=preset, offline=offline, home=home
    )
    if len(result.forecasts):
        say(f"Next-day forecasts as of {result.as_of}{' (synthetic data)' * result.synthetic}")
        rows = result.forecasts.assign(skill=result.forecasts["skill_shown"].map({True: "shown", False: "none shown"}))
        shown = {"ticker": "", "origin_date": "", "expected_return": "+.2%", "position": "", "days": ""}
        show_frame(None, rows, shown | {"accuracy": ".1%", "always_up_accuracy": ".1%", "skill": ""})
        _show_scores(
            "The record of all these shares, with 90% intervals", result.scores.query("subject == 'all'"), _RECORD
        )
    show_notices(result.notices)


@backtests.command("next-day")
def backtest_next_day(
    tickers: Tickers = None,
    since: Annotated[str | None, Option(metavar="DATE", help="The first day to test. By default a year is.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="The last day to test.")] = None,
    compare: Annotated[
        list[str] | None,
        Option(metavar="TABLE", help="Only this table; repeat it for more. groups, subsets, training, data or none."),
    ] = None,
    cost_bps: Annotated[float | None, Option(metavar="N", help="The cost of a trade, in 0.01%.")] = None,
    model: Model = None,
    training: Training = None,
    selection: Selection = None,
    groups: Groups = None,
    units: Units = None,
    epochs: Epochs = None,
    trials: Trials = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Replay the next-day forecasts, and compare features, models and ways of training."""
    settings = _settings(
        groups, units, model=model, training=training, selection=selection, epochs=epochs, trials=trials
    )
    settings |= {"cost_bps": cost_bps, "compare": [name for name in compare if name != "none"] if compare else None}
    result = techtrend.backtest_next_day(
        tickers or (),
        since=since,
        until=until,
        settings=settings,
        as_of=as_of,
        preset=preset,
        offline=offline,
        home=home,
    )
    if result.verdict:
        days = result.forecasts["target_date"]
        say(
            f"{len(days):,} forecasts of {days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}"
            f"{' (synthetic data)' * result.synthetic}. In brackets: 90% intervals from resampling whole weeks."
        )
        scores = result.scores
        if result.forecasts["ticker"].nunique() == 1:
            scores = scores[scores["subject"] == "all"]
        by_task = {str(task).removeprefix("next day "): own for task, own in scores.groupby("task")}
        _show_scores("The record; mse ratio is to no-change", by_task["backtest"], _RECORD)
        for name, title in _COMPARISONS.items():
            if name in by_task:
                _show_scores(f"{title}; mse change is from the first row", by_task[name], _COMPARED)
        if len(result.subsets):
            subsets = result.subsets.assign(chosen=result.subsets["chosen"].map({True: "yes", False: ""}))
            show_frame("The subsets", subsets, dict.fromkeys(["subject", "method", "chosen", "features"], ""))
        _show_scores(
            "Long or flat from the next open, after costs; turnover is a year's", by_task["strategy"], _STRATEGY
        )
        say(f"\n{result.verdict}")
    show_notices(result.notices)


def _settings(groups: list[str] | None, units: list[int] | None, **others: Any) -> dict[str, Any]:
    return {"groups": groups or None, "lstm_units": units or None, **others}


def _last_month(days: pd.DataFrame) -> pd.DataFrame:
    return days[(days["date"].max() - days["date"]).dt.days < 30]


def _mean(days: pd.DataFrame) -> float:
    return float((days["sentiment"] * days["tweets"]).sum() / days["tweets"].sum())


def _show_scores(title: str, scores: pd.DataFrame, metrics: Mapping[str, str]) -> None:
    keys = ["subject", "model"] if scores["subject"].nunique() > 1 else ["model"]
    rows = []
    for names, own in scores.groupby(keys, sort=False):
        cells = dict.fromkeys(metrics, "")
        for score in own[own["metric"].isin(list(metrics))].itertuples():
            value, low, high = (
                cell_text(n, metrics[score.metric]) for n in (score.value, score.value_low, score.value_high)
            )
            cells[score.metric] = value if low == high else f"{value} ({low} to {high})"
        rows.append([*names, own["cases"].max(), *cells.values()])
    if rows:
        show_rows(title, [*keys, "cases", *(metric.replace("_", " ") for metric in metrics)], rows)
