"""`demand` and `backtest demand`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import cell_text, say, show_frame, show_notices

if TYPE_CHECKING:
    import pandas as pd

commands, backtests = Typer(), Typer()

Period = Annotated[str | None, Option("--period", metavar="NAME", help="Count by day, week or month (the default).")]
Months = Annotated[int | None, Option("--months", metavar="N", help="How far ahead to forecast, 1 to 12.")]
Trials = Annotated[int | None, Option("--trials", metavar="N", help="Tuning trials for the LSTM.")]
DataSet = Annotated[str | None, Option("--data-set", metavar="NAME", help="Only this site or file.")]

_STANDING = {"technology": "", "status": "", "posts": ",.0f", "share": ".2%", "past_growth": "+.0%", "outlook": ""}
_METRICS = {"mse": ".3g", "rmse": ".4g", "mae": ".4g", "mpe": "+.1f", "mase": ".2f", "relative_mase": ".3f"}


@commands.command(rich_help_panel="Run one step")
def demand(
    period: Period = None,
    months: Months = None,
    trials: Trials = None,
    data_set: DataSet = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """What developers post about more and less, with an outlook for up to twelve months."""
    result = techtrend.demand(
        period=period,
        months=months,
        trials=trials,
        data_set=data_set,
        as_of=as_of,
        preset=preset,
        field=field,
        offline=offline,
        home=home,
    )
    say(f"Technology demand as of {result.as_of}{' (synthetic data)' * result.synthetic}")
    for name, rows in result.technologies.groupby("data_set", sort=False):
        reach = f", to {last}" if (last := cell_text(rows["last_date"].iloc[0])) else ""
        show_frame(
            f"{name}{reach}: shares of {rows['share_of'].iloc[0]}", rows.assign(outlook=_outlooks(rows)), _STANDING
        )
    if not result.forecasts.empty:
        say(
            "\nPosts and share are the last year's; past growth is the share's, on the year before. The outlook is the"
            "\nshare's expected change by the last forecast, with its 80% band. `demand_forecasts` has every model."
        )
    if not result.links.empty:
        show_frame("The same in patents", result.links, {"technology": "", "phrase": "", "trend_id": ""})
    show_notices(result.notices)


@backtests.command("demand")
def backtest_demand(
    since: Annotated[int | None, Option(metavar="YEAR", help="The first year-end. Else the last six.")] = None,
    until: Annotated[int | None, Option(metavar="YEAR", help="The last year-end.")] = None,
    period: Period = None,
    months: Months = None,
    trials: Trials = None,
    data_set: DataSet = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Replay the demand outlook at past year-ends, and score every model beside the naive rules."""
    result = techtrend.backtest_demand(
        since=since,
        until=until,
        period=period,
        months=months,
        trials=trials,
        data_set=data_set,
        as_of=as_of,
        preset=preset,
        offline=offline,
        home=home,
    )
    say(f"Demand backtest{' (synthetic data)' * result.synthetic}")
    for name, cases in result.forecasts.groupby("data_set", sort=False):
        origins = cases["origin_date"].drop_duplicates()
        span = f"{len(origins)} origins from {origins.min():%Y-%m-%d} to {origins.max():%Y-%m-%d}"
        for subject in (f"{name}: shares", f"{name}: posts"):
            table = _by_model(result.scores[result.scores["subject"] == subject])
            show_frame(
                f"{subject}, {span}", table, {"model": "", **_METRICS, "90%": "", "coverage": ".0%", "cases": ","}
            )
    if not result.scores.empty:
        say("\nRelative MASE is over last-value's: under 1 beats it. Coverage is of the 80% band. MPE is in per cent.")
    show_notices(result.notices)


def _outlooks(rows: pd.DataFrame) -> list[str]:
    bands = rows[["growth", "growth_low", "growth_high"]].itertuples(index=False)
    return ["{:+z.0%} ({:+z.0%} to {:+z.0%})".format(*band) if cell_text(band[0]) else "" for band in bands]


def _by_model(scores: pd.DataFrame) -> pd.DataFrame:
    table = scores.pivot(index="model", columns="metric", values="value")
    table = table.reindex(scores["model"].unique(), columns=[*_METRICS, "coverage"])
    ratios = scores[scores["metric"] == "relative_mase"].set_index("model").dropna()
    table["90%"] = ratios["value_low"].map("{:.2f}".format).astype(str) + ratios["value_high"].map(
        "-{:.2f}".format
    ).astype(str)
    return table.assign(cases=scores.groupby("model")["cases"].max()).reset_index()
