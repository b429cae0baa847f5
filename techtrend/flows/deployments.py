"""The three flows that `serve` offers. Each run is a process of its own, which finds the home in TECHTREND_HOME."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any, Literal

from prefect import Flow, flow, runtime
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.exceptions import FailedRun
from prefect.states import State

from techtrend.core.home import Home
from techtrend.core.run import utc_now
from techtrend.core.settings import load_settings
from techtrend.flows.connection import logging_to_ui
from techtrend.flows.orphans import absorb_missed_runs, crash_orphans
from techtrend.flows.steps import FLOW_NAME, final_state, run_steps
from techtrend.tasks.chain import Extent, open_chain
from techtrend.tasks.health.alerts import alert
from techtrend.tasks.runtime.locks import serving_url, taking_turn


def _alert_failure(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    alert(Home.locate(), f"techtrend: {flow_run.name}: {str(state.name).lower()}", state.message or "See its log.")


def _run_name() -> str:
    return f"{runtime.deployment.name} {utc_now():%Y-%m-%d %H:%M} UTC"


served_flow = flow(
    name=FLOW_NAME,
    flow_run_name=_run_name,
    persist_result=False,
    on_failure=[_alert_failure],
    on_crashed=[_alert_failure],
)


@served_flow
def nightly() -> State[None]:
    """Loads the inbox, news and prices, then refreshes bursts, outlooks from saved models, and each brief."""
    return _refresh_every_scope("nightly", Extent(trends=False, scheduled=True))


@served_flow
def monthly() -> State[None]:
    """Does what the nightly run does, and also fetches patents, retunes the models and ranks the trends."""
    return _refresh_every_scope("monthly", Extent(retune=True, scheduled=True))


@served_flow
def ad_hoc(
    companies: list[str] = [],  # noqa: B006  The UI's form starts from this default, which is never changed.
    as_of: date | None = None,
    preset: Literal["default", "paper"] = "default",
    field: str | None = None,
    offline: bool = False,
) -> State[None]:
    """Runs the whole chain once, as `techtrend run` does.

    Args:
        companies: Names or tickers that join the watchlist for this run.
        as_of: Use only what was public on this day. Today, if left empty.
        preset: default, or paper for the published method.
        field: Keep to one of the fields in techtrend.toml.
        offline: Contact no data service.
    """
    with _turn(), open_chain("ad-hoc", companies, as_of=as_of, preset=preset, field=field, offline=offline) as context:
        return final_state(run_steps(context, Extent(), context.settings.schedules.retry_seconds).notices)


def _refresh_every_scope(command: str, extent: Extent) -> State[None]:
    notices = []
    with _turn() as home:
        if (running := FlowRunContext.get()) and running.flow_run:
            absorb_missed_runs(running.flow_run)
        settings = load_settings(home)
        for field in [None, *settings.fields]:
            with open_chain(command, (), field=field) as context:
                part = replace(extent, shared_inputs=field is None)
                notices += run_steps(context, part, settings.schedules.retry_seconds).notices
    return final_state(notices)


@contextmanager
def _turn() -> Iterator[Home]:
    home = Home.locate()
    threading.Thread(target=_end_with_service, args=[home], daemon=True).start()
    logging.getLogger("prefect.flow_runs").addFilter(_is_no_echo)
    with logging_to_ui(), taking_turn(home):
        crash_orphans(home, served=False)
        yield home


def _is_no_echo(record: logging.LogRecord) -> bool:
    """Prefect logs the failed state that we return once more, as an "unexpected exception" with its own traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], FailedRun))


def _end_with_service(home: Home) -> None:
    """If `serve` is killed, this run must not live on and keep the turn. Every write is safe to interrupt."""
    while serving_url(home):
        time.sleep(1)
    os._exit(1)
