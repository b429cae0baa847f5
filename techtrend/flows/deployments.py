"""The three flows that `serve` offers. Each run is a process of its own, which finds the home in TECHTREND_HOME."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any, Literal

from prefect import Flow, flow
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.states import State

from techtrend.core.errors import SettingsError, TechtrendError
from techtrend.core.home import Home
from techtrend.core.progress import log
from techtrend.core.run import utc_now
from techtrend.core.settings import load_settings
from techtrend.flows.connection import drop_needless_tracebacks, logging_to_ui
from techtrend.flows.orphans import KILLED, absorb_missed_runs, crash_orphaned_steps, crash_orphans
from techtrend.flows.steps import FLOW_NAME, Outcome, failed_state, final_state, run_steps
from techtrend.tasks.chain import Extent, open_chain, record_bad_settings, was_cut_short
from techtrend.tasks.health.alerts import alert, alert_failure
from techtrend.tasks.runtime.locks import serving_url, taking_turn
from techtrend.tasks.runtime.under_way import publish_after_kill

_EXTENTS = {"nightly": Extent(trends=False, scheduled=True), "monthly": Extent(retune=True, scheduled=True)}


def _after_crash(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """`serve` calls this, since the run's own process is gone. What it raises is shown in the run's log."""
    home = Home.locate()
    drop_needless_tracebacks()
    try:
        crash_orphaned_steps(home)
        publish_after_kill(home)
    finally:
        alert(home, f"techtrend: {flow_run.name}: crashed", state.message or KILLED)


def _this_run() -> FlowRun:
    running = FlowRunContext.get()
    assert running and running.flow_run
    return running.flow_run


def _named_by_time(command: str) -> Callable[[], str]:
    """A run that somebody started keeps the name that it has in the form."""
    return lambda: f"{command} {utc_now():%Y-%m-%d %H:%M} UTC" if _this_run().auto_scheduled else _this_run().name


@flow(name=FLOW_NAME, flow_run_name=_named_by_time("nightly"), persist_result=False, on_crashed=[_after_crash])
def nightly() -> State[None]:
    """Loads the inbox, news and prices, then refreshes bursts, outlooks from saved models, and each brief."""

    def refresh(home: Home) -> list[Outcome]:
        # The night's own work comes first, in case whatever killed the monthly run does so again.
        outcomes = _refresh_every_scope(home, "nightly")
        if was_cut_short(home, "monthly"):
            log.info("The last monthly run did not finish, so this run makes it up.")
            outcomes = _refresh_every_scope(home, "monthly")
        return outcomes

    return _served("nightly", refresh)


@flow(name=FLOW_NAME, flow_run_name=_named_by_time("monthly"), persist_result=False, on_crashed=[_after_crash])
def monthly() -> State[None]:
    """Does what the nightly run does, and also fetches patents, retunes the models and ranks the trends."""
    return _served("monthly", lambda home: _refresh_every_scope(home, "monthly"))


@flow(name=FLOW_NAME, persist_result=False, on_crashed=[_after_crash])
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

    def run_once(home: Home) -> list[Outcome]:
        with open_chain("ad-hoc", companies, as_of=as_of, preset=preset, field=field, offline=offline) as context:
            return [run_steps(context, Extent(), context.settings.schedules.retry_seconds)]

    return _served("ad-hoc", run_once)


def _served(command: str, work: Callable[[Home], list[Outcome]]) -> State[None]:
    """Does the work in its turn. However it fails, the run's state and the alert say why."""
    home = Home.locate()
    with _ending_with_service(home), logging_to_ui(), taking_turn(home):
        try:
            crash_orphans(home, served=False)
            if command in _EXTENTS and _this_run().deployment_id:
                absorb_missed_runs(_this_run())
            return final_state(home, command, work(home))
        except TechtrendError as error:
            log.error("%s", error)
            failed = failed_state(home, command, "Failed", str(error))
            if isinstance(error, SettingsError):
                record_bad_settings(home, command, error)
            return failed
        except Exception as error:
            log.error("%s", alert_failure(home, f"techtrend: {command}: failed", f"Unexpected {error!r}"))
            raise


def _refresh_every_scope(home: Home, command: str) -> list[Outcome]:
    settings, outcomes = load_settings(home), []
    for field in [None, *settings.fields]:
        with open_chain(command, (), field=field) as context:
            extent = replace(_EXTENTS[command], shared_inputs=field is None)
            outcomes.append(run_steps(context, extent, settings.schedules.retry_seconds))
    return outcomes


@contextmanager
def _ending_with_service(home: Home) -> Iterator[None]:
    """If `serve` is killed, this run must not live on and keep the turn. Every write is safe to interrupt."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(1):
            if not serving_url(home):
                os._exit(1)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()
