"""`forecast` and `backtest prices`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import cell_text, say, show_frame, show_notices, show_rows
from techtrend.core.notice import NoticeCode

if TYPE_CHECKING:
    import pandas as pd

    from techtrend.api.prices import PriceOutlook

commands, backtests = Typer(), Typer()

Tickers = Annotated[list[str] | None, Argument(help="Tickers or company names.", metavar="[TICKER]...")]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME",
        help="With --preset paper, only this one; repeat it for more. elastic-net, knn, svr, xgboost,"
        " gradient-boosting, feed-forward, cnn, lstm or cnn-lstm.",
    ),
]
Trials = Annotated[int | None, Option("--trials", metavar="N", help="Tuning trials for each model.")]

_METRICS = {
    "pinball": ".4f",
    "pinball_ratio": ".3f",
    "coverage": ".1%",
    "brier": ".3f",
    "mae": ".3f",
    "direction": ".1%",
}
_SHOWN_LAGS = (1, 2, 5, 10, 20, 30, 40, 50, 60)


@commands.command(rich_help_panel="Run one step")
def forecast(
    tickers: Tickers = None,
    models: Models = None,
    trials: Trials = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """The price outlook: of the named shares, else of the selected companies, else of all that are loaded."""
    result = techtrend.forecast(
        tickers or (),
        models=models or (),
        trials=trials,
        as_of=as_of,
        preset=preset,
        field=field,
        offline=offline,
        home=home,
    )
    say(f"Price outlook as of {result.as_of}{' (synthetic data)' * result.synthetic}")
    if not result.models.empty:
        _show_published(result)
    elif not result.forecasts.empty:
        _show_pooled(result)
    for call in result.calls[result.calls["outlook"] == "not available"].itertuples():
        say(f"{call.ticker}: not available. {call.statement}")
    show_notices(notice for notice in result.notices if notice.code != NoticeCode.NO_PRICE_OUTLOOK)


@backtests.command("prices")
def backtest_prices(
    tickers: Tickers = None,
    since: Annotated[int | None, Option(metavar="YEAR", help="The first year-end to replay.")] = None,
    until: Annotated[int | None, Option(metavar="YEAR", help="The last year-end to replay.")] = None,
    models: Models = None,
    trials: Trials = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Replay the price outlook at each year-end, and score it beside the naive rules."""
    result = techtrend.backtest_prices(
        tickers or (),
        since=since,
        until=until,
        models=models or (),
        trials=trials,
        as_of=as_of,
        preset=preset,
        offline=offline,
        home=home,
    )
    if not result.scores.empty:
        years = result.forecasts["origin_date"].dt.year
        say(f"Replayed at year-ends {years.min()} to {years.max()}{' (synthetic data)' * result.synthetic}")
        for subject, scores in result.scores.groupby("subject", sort=False):
            _show_scores(f"{subject} ahead, with 90% intervals from resampling whole years", scores, intervals=True)
    if not result.weights.empty:
        earned = (
            (horizon, f"{own['skill_shown'].sum()} of {len(own)}", f"{own['weight'].mean():.0%}")
            for horizon, own in result.weights.groupby("horizon_days")
        )
        show_rows(
            "The weight that the LSTM earned", ["days ahead", "year-ends with skill shown", "mean weight"], earned
        )
    show_notices(result.notices)


def _show_pooled(result: PriceOutlook) -> None:
    rows = result.forecasts[result.forecasts["model"] == "outlook"].merge(result.calls, on="ticker")
    year = rows["horizon_days"] == rows["horizon_days"].max()
    rows = rows.assign(call=rows["outlook"].where(year), days_ahead=rows["horizon_days"], chance_of_rise=rows["p_up"])
    band = dict.fromkeys(["return_p10", "return_p50", "return_p90"], "+.0%")
    show_frame(None, rows, {"ticker": "", "days_ahead": "", "chance_of_rise": ".0%", **band, "call": ""})
    for subject, scores in list(result.scores.groupby("subject", sort=False))[-1:]:
        _show_scores(f"Walk-forward record, {subject} ahead", scores, intervals=False)
    say()
    for statement in result.weights["statement"]:
        say(statement)


def _show_published(result: PriceOutlook) -> None:
    for ticker, models in result.models.groupby("ticker"):
        errors = {"validation_rmse": ",.2f", "rmse": ",.2f", "mae": ",.2f", "r2": ".3f"}
        marked = models.assign(chosen=models["chosen"].map({True: "yes", False: ""}))
        show_frame(f"{ticker}: errors on the test set", marked, {"approach": "", "model": "", **errors, "chosen": ""})
        lags = result.correlogram[
            (result.correlogram["ticker"] == ticker) & result.correlogram["lag"].isin(_SHOWN_LAGS)
        ]
        show_frame("Correlogram", lags, {"lag": "", "autocorrelation": ".3f", "partial_autocorrelation": ".3f"})
        paths = result.forecasts[result.forecasts["ticker"] == ticker]
        show_frame("Where each path ends", paths, {"model": "", "horizon_days": "", "return_p50": "+.0%"})
        say(f"\n{ticker}: {result.calls.set_index('ticker').at[ticker, 'statement']}")


def _show_scores(title: str, scores: pd.DataFrame, *, intervals: bool) -> None:
    rows = []
    for model, own in scores.groupby("model", sort=False):
        cells = dict.fromkeys(_METRICS, "")
        for score in own.itertuples():
            spec = _METRICS[score.metric]
            low, high = cell_text(score.value_low, spec), cell_text(score.value_high, spec)
            cells[score.metric] = cell_text(score.value, spec) + (f" ({low} to {high})" if intervals and low else "")
        rows.append([model, own["cases"].max(), *cells.values()])
    show_rows(title, ["model", "cases", *(metric.replace("_", " ") for metric in _METRICS)], rows)
