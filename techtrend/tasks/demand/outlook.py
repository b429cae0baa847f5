"""The work of the demand step: each technology's status and forecast."""

from datetime import timedelta

import pandas as pd

from techtrend.analysis.posts.data_set import DataSet, forecastable
from techtrend.analysis.posts.links import link_trends
from techtrend.analysis.posts.outlook import forecast_data_set
from techtrend.analysis.posts.selection import followed, notices_about
from techtrend.analysis.posts.status import series_rows, status_rows
from techtrend.core.fingerprint import code_fingerprint
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.posts import DEMAND, DEMAND_FORECASTS, DEMAND_LINKS, DEMAND_SERIES
from techtrend.core.tables.trends import TRENDS
from techtrend.storage.models import ModelStore
from techtrend.tasks.demand.series import read_data_sets
from techtrend.tasks.runtime.context import Context

_STALE = timedelta(days=92)


def fill_demand(context: Context, step: Step, only: str | None) -> None:
    data_sets = read_data_sets(context, step, only)
    step.notices += notices_about(data_sets)
    data_sets = [followed(data_set, context.settings.demand) for data_set in data_sets if not data_set.counts.empty]
    # Sets that are too small to forecast are shown only if there is no other.
    data_sets = [data_set for data_set in data_sets if forecastable(data_set.finished())] or data_sets[:1]
    can_forecast = {data_set.name: forecastable(data_set.finished()) for data_set in data_sets}
    # A technology is reported from the first set that can forecast it, else from the first that counts it.
    owners = {technology: data_set.name for data_set in reversed(data_sets) for technology in data_set.counts}
    owners |= {technology: name for name in reversed(can_forecast) for technology in can_forecast[name]}
    statuses, series, forecasts = [], [], []
    for data_set in data_sets:
        if not (own := [technology for technology in data_set.counts if owners[technology] == data_set.name]):
            continue
        status = status_rows(data_set.only(own))
        if can_forecast[data_set.name]:
            rows, growth = forecast_with_saved_models(context, data_set, step)
            forecasts.append(rows[rows["technology"].isin(own)])
            status = status.join(growth, on="technology")
            if (last := status["last_date"].iloc[0].date()) < context.run.as_of - _STALE:
                message = f"{data_set.name} ends on {last}, and its forecasts start from there. Load newer posts."
                step.notices.append(Notice("warning", data_set.name, message))
        statuses.append(status)
        series.append(series_rows(data_set.only(own)))
    if statuses:
        demand = pd.concat(statuses, ignore_index=True)
        step.frames[DEMAND] = demand.assign(rank=demand.index + 1).reindex(columns=DEMAND.column_names)
        step.frames[DEMAND_SERIES] = pd.concat(series, ignore_index=True)
        step.frames[DEMAND_LINKS] = link_trends(demand["technology"], context.results(TRENDS))
    if forecasts:
        step.frames[DEMAND_FORECASTS] = pd.concat(forecasts, ignore_index=True)[DEMAND_FORECASTS.column_names]


def forecast_with_saved_models(context: Context, data_set: DataSet, step: Step) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `demand_forecasts`, and expected growth. The live step and the backtest both forecast through this."""
    settings, seed, finished = context.settings.demand, context.settings.seed, data_set.finished()
    finished = finished.only(forecastable(finished))
    code = code_fingerprint("analysis/posts", "analysis/learning")
    shaping = [code, data_set.name, data_set.period, settings.months, settings.trials, seed]
    store = ModelStore(context.home, context.run, "demand", shaping)
    checkpoints = store.checkpoints(finished.counts.index[-1].end_time.date(), finished.counts, finished.totals)
    rows, growth, notices = forecast_data_set(finished, settings, seed, checkpoints, context.map)
    step.notices += notices
    return rows, growth
