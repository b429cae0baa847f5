"""Running a chain's steps, each as a Prefect task run."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from prefect import Task, get_run_logger
from prefect.cache_policies import NO_CACHE
from prefect.states import Cancelled, Completed, Failed, State

from techtrend.core.errors import TechtrendError, TransientSourceError
from techtrend.core.home import Home
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.progress import log, stderr
from techtrend.core.text import printable
from techtrend.flows.artifacts import publish_artifacts
from techtrend.tasks.chain import ChainStep, Extent, notices_of, plan, record_unfinished
from techtrend.tasks.health.alerts import AlertError, alert, alert_new_findings
from techtrend.tasks.health.failures import Failure, describe_failures
from techtrend.tasks.runtime.context import Context, failed_step

FLOW_NAME = "techtrend"


@dataclass
class Outcome:
    """How one scope's chain went."""

    scope_field: str | None
    values: dict[str, Any] = field(default_factory=dict)
    """What each finished step returned."""
    failures: dict[str, Exception] = field(default_factory=dict)
    step_notices: dict[str, list[Notice]] = field(default_factory=dict)

    @property
    def notices(self) -> list[Notice]:
        return [notice for notices in self.step_notices.values() for notice in notices]


def run_steps(context: Context, extent: Extent, retry_seconds: Sequence[float] = ()) -> Outcome:
    """Call this inside a flow. A step that fails spares all those that do not need it."""
    outcome = Outcome(context.field)
    for step in plan(context, extent):
        with stderr.status(step.name):
            _as_task(context, step, outcome, retry_seconds)(return_state=True)
        # At once: if the run were killed in a later step, no other would find them new.
        if step.name == "trends":
            try:
                alert_new_findings(context)
            except AlertError as error:
                outcome.step_notices["alert"] = [Notice("error", None, str(error))]
    publish = _task(context, "artifacts", lambda: publish_artifacts(context, outcome.values.get("brief")))
    if not (published := publish(return_state=True)).is_completed():
        lacking = f"Prefect's UI lacks this run's artifacts. {published.message}"
        outcome.step_notices["artifacts"] = [Notice("error", None, lacking)]
    return outcome


def final_state(home: Home, command: str, outcomes: Sequence[Outcome]) -> State[None]:
    """Work left undone ends in a state of the failed kind, which the UI shows in red, and in an alert."""
    message = describe_failures(
        Failure(step, outcome.scope_field, notice)
        for outcome in outcomes
        for step, notices in outcome.step_notices.items()
        for notice in notices
    )
    return failed_state(home, command, "Incomplete", message) if message else Completed()


def failed_state(home: Home, command: str, name: str, message: str) -> State[None]:
    """Sends the alert first, so that the state can say if that failed too."""
    try:
        alert(home, f"techtrend: {command}: {name.lower()}", message)
    except AlertError as error:
        log.error("%s", error)
        message = f"{message}\n{error}"
    return Failed(name=name, message=printable(message))


def _as_task(context: Context, step: ChainStep, outcome: Outcome, retry_seconds: Sequence[float]) -> Task[[], Any]:
    def attempt() -> State[None]:
        outcome.failures.pop(step.name, None)
        started = time.perf_counter()
        try:
            if missing := [name for name in step.needs if name not in outcome.values]:
                message = f"The {step.name} step was skipped, because {missing[0]} did not finish."
                record_unfinished(context, step.name, Notice("error", None, message, NoticeCode.STEP_SKIPPED))
                return Cancelled(name="Skipped", message=message)
            outcome.values[step.name] = step.call(context)
        except Exception as error:
            outcome.failures[step.name] = error
            record_unfinished(context, step.name, failed_step(step.name, error), time.perf_counter() - started)
            # Our own errors say all that there is to say. Any other is raised, so that its traceback is logged.
            if isinstance(error, TechtrendError):
                return Failed(message=printable(str(error)))
            raise
        finally:
            outcome.step_notices[step.name] = notices = notices_of(context, step.name)
            for notice in notices:
                get_run_logger().log(
                    logging.getLevelNamesMapping()[notice.level.upper()], "%s", printable(notice.sentence)
                )
        errors = describe_failures(Failure(step.name, None, notice) for notice in notices)
        return Failed(name="Incomplete", message=errors) if errors else Completed()

    return _task(
        context,
        step.name,
        attempt,
        retries=len(retry_seconds),
        retry_delay_seconds=list(retry_seconds),
        retry_condition_fn=lambda *_: isinstance(outcome.failures.get(step.name), TransientSourceError),
    )


def _task(context: Context, name: str, call: Callable[[], Any], **options: Any) -> Task[[], Any]:
    """`call` takes no arguments, so that Prefect never sees, hashes or stores the context."""
    shown = f"{name} ({context.field})" if context.field else name
    return Task(call, name=name, task_run_name=lambda: shown, cache_policy=NO_CACHE, persist_result=False, **options)
