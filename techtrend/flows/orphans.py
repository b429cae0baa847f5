"""Tidying Prefect's record after runs that were killed or missed."""

from datetime import UTC, datetime

from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.states import Cancelled, Crashed

from techtrend.core.home import Home
from techtrend.tasks.health.alerts import alert_failure

KILLED = "Its process was killed. The next run catches up."


def home_tag(home: Home) -> str:
    """Tells our runs from others' on a shared server."""
    return f"home:{home.root}"


def crash_orphans(home: Home, *, served: bool) -> None:
    """Ends runs that a killed process left unfinished. Call it only while holding the home's turn.

    `run` takes its turn before it creates a flow run, so any of those is an orphan. A served run may be waiting for its
    turn, so `served` is only for a `serve` that is just starting.
    """
    wanted = FlowRunFilter.model_validate(
        {
            "tags": {"all_": [home_tag(home)]},
            "state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}},
            "deployment_id": None if served else {"is_null_": True},
        }
    )
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=wanted):
            message = alert_failure(home, f"techtrend: {run.name}: crashed", KILLED)
            client.set_flow_run_state(run.id, Crashed(message=message), force=True)
    crash_orphaned_steps(home)


def crash_orphaned_steps(home: Home) -> None:
    """Prefect ends a killed flow run, but leaves its step running for ever."""
    ended = FlowRunFilter.model_validate(
        {"tags": {"all_": [home_tag(home)]}, "state": {"type": {"any_": ["CRASHED", "CANCELLED"]}}}
    )
    # A step that waits for its next try counts as scheduled.
    unfinished = TaskRunFilter.model_validate({"state": {"type": {"any_": ["SCHEDULED", "PENDING", "RUNNING"]}}})
    with get_client(sync_client=True) as client:
        for step in client.read_task_runs(flow_run_filter=ended, task_run_filter=unfinished):
            client.set_task_run_state(step.id, Crashed(message=KILLED), force=True)


def absorb_missed_runs(current: FlowRun) -> None:
    """A run catches up to now, so its schedule's other overdue runs have nothing left to do."""
    wanted = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": [current.deployment_id]},
            "tags": {"all_": ["auto-scheduled"]},
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "next_scheduled_start_time": {"before_": datetime.now(UTC)},
        }
    )
    why = f"It was missed, and {current.name} catches up."
    with get_client(sync_client=True) as client:
        while missed := client.read_flow_runs(flow_run_filter=wanted):
            for run in missed:
                client.set_flow_run_state(run.id, Cancelled(name="Skipped", message=why), force=True)
