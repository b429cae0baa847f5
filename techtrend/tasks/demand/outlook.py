"""The work of the demand step, and its replay at past dates."""

from datetime import date, timedelta

import pandas as pd

from techtrend.analysis.posts.data_sets import followed, most_used, remarks
from techtrend.analysis.posts.links import link_trends
from techtrend.analysis.posts.outlook import forecast_panel
from techtrend.analysis.posts.panel import Panel, forecastable
from techtrend.analysis.posts.scoring import score, with_outcomes
from techtrend.analysis.posts.standing import curves, standings
from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.progress import track
from techtrend.core.step import Step
from techtrend.core.tables.posts import DEMAND, DEMAND_BACKTEST, DEMAND_FORECASTS, DEMAND_LINKS, DEMAND_SERIES
from techtrend.core.tables.runs import SCORES
from techtrend.core.tables.trends import TRENDS
from techtrend.storage.models import ModelStore
from techtrend.tasks.demand.series import read_panels
from techtrend.tasks.demand.step import NO_POSTS
from techtrend.tasks.runtime.context import Context

_STALE = timedelta(days=92)
_ORIGINS = 6


def fill_demand(context: Context, step: Step, data_set: str | None) -> None:
    panels = read_panels(context, context.run.as_of, step, data_set)
    step.notices += remarks(panels)
    panels = [followed(panel, context.settings.demand) for panel in panels if not panel.counts.empty]
    # Sets that are too small to forecast are shown only if there is no other.
    panels = [panel for panel in panels if forecastable(panel.finished())] or panels[:1]
    able = {panel.name: forecastable(panel.finished()) for panel in panels}
    owners = {technology: panel.name for panel in reversed(panels) for technology in panel.counts}
    owners |= {technology: name for name in reversed(able) for technology in able[name]}
    ranks, series, forecasts = [], [], []
    for panel in panels:
        if not (own := [technology for technology in panel.counts if owners[technology] == panel.name]):
            continue
        standing = standings(panel.only(own))
        if able[panel.name]:
            rows, growth = _forecast(context, panel, step)
            forecasts.append(rows[rows["technology"].isin(own)])
            standing = standing.join(growth, on="technology")
            if (last := standing["last_date"].iloc[0].date()) < context.run.as_of - _STALE:
                message = f"{panel.name} ends on {last}, and its forecasts start from there. Load newer posts."
                step.notices.append(Notice("warning", panel.name, message))
        ranks.append(standing)
        series.append(curves(panel.only(own)))
    if ranks:
        demand = pd.concat(ranks, ignore_index=True)
        step.frames[DEMAND] = demand.assign(rank=demand.index + 1).reindex(columns=DEMAND.column_names)
        step.frames[DEMAND_SERIES] = pd.concat(series, ignore_index=True)
        step.frames[DEMAND_LINKS] = link_trends(demand["technology"], context.results(TRENDS))
    if forecasts:
        step.frames[DEMAND_FORECASTS] = pd.concat(forecasts, ignore_index=True)[DEMAND_FORECASTS.column_names]


def _forecast(context: Context, panel: Panel, step: Step) -> tuple[pd.DataFrame, pd.DataFrame]:
    settings, seed, finished = context.settings.demand, context.settings.seed, panel.finished()
    finished = finished.only(forecastable(finished))
    store = ModelStore(
        context.home, context.run, "demand", [panel.name, panel.period, settings.months, settings.trials, seed]
    )
    checkpoints = store.checkpoints(finished.counts.index[-1].end_time.date(), finished.counts, finished.totals)
    rows, growth, notices = forecast_panel(finished, settings, seed, checkpoints, context.map)
    step.notices += notices
    return rows, growth


def backtest_demand(context: Context, data_set: str | None, since: int | None, until: int | None) -> Step:
    """At each origin the posts are read, labelled, chosen and forecast anew, from what was public on that day."""
    if since is not None and until is not None and since > until:
        raise InputError(f"--since {since} is after --until {until}. Swap them.")
    with context.step("backtest demand") as step:
        panels = [p.finished() for p in read_panels(context, context.run.as_of, Step("now"), data_set)]
        origins = {panel.name: _origins(panel, since, until) for panel in panels}
        cases: dict[str, list[pd.DataFrame]] = {panel.name: [] for panel in panels}
        for origin in track(sorted(set().union(*origins.values())), "Replaying demand"):
            past = read_panels(context, origin, Step("then"))
            for now in (panel for panel in panels if origin in origins[panel.name]):
                if then := next((panel for panel in past if panel.pieces & now.pieces), None):
                    cases[now.name] += _replay(context, then, now, step)
        scored = [pd.concat(parts, ignore_index=True) for parts in cases.values() if parts]
        step.notices = list(dict.fromkeys(step.notices)) if panels else [NO_POSTS]
        for name in (name for name, parts in cases.items() if not parts):
            message = f"{name} has no origin with enough posts before and after it. Load more, or try other years."
            step.notices.append(Notice("info", name, message))
        rows = pd.concat(scored or [pd.DataFrame()], ignore_index=True)
        step.frames[DEMAND_BACKTEST] = rows.reindex(columns=DEMAND_BACKTEST.column_names)
        step.frames[SCORES] = pd.concat([*map(score, scored)] or [pd.DataFrame(columns=SCORES.column_names)])
    return step


def _origins(panel: Panel, since: int | None, until: int | None) -> list[date]:
    """Year-ends that have two years before them; where there are none, the ends of periods in the later half."""
    ends = [end.date() for end in panel.counts.index.end_time]
    if len(ends) < 2:
        return []
    year_ends = [
        date(year, 12, 31) for year in range(max(since, ends[0].year) if since else ends[0].year + 2, ends[-1].year)
    ]
    if since is not None or until is not None:
        return [end for end in year_ends if ends[0] <= end and end.year <= (until or end.year)]
    later = ends[len(ends) // 2 : -1]
    return year_ends[-_ORIGINS:] or later[:: max(1, -(-len(later) // _ORIGINS))]


def _replay(context: Context, then: Panel, now: Panel, step: Step) -> list[pd.DataFrame]:
    """Only the most used are scored: risers are picked for a high last value, which would handicap that baseline."""
    settings = context.settings.demand
    chosen = followed(then, settings)
    if not forecastable(chosen.finished()):
        return []
    rows, _ = _forecast(context, chosen, step)
    rows = with_outcomes(rows[rows["technology"].isin(most_used(then, settings))], chosen.finished(), now)
    return [rows] if len(rows) else []
