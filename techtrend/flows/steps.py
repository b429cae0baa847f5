"""Running a chain's steps, each as a Prefect task run."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from prefect import Task, get_run_logger
from prefect.cache_policies import NO_CACHE
from prefect.states import Cancelled, Completed, Failed, State

from techtrend.core.errors import TransientSourceError
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.progress import stderr
from techtrend.core.text import printable
from techtrend.flows.artifacts import publish_artifacts
from techtrend.tasks.chain import ChainStep, Extent, notices_of, plan, record_unfinished
from techtrend.tasks.health.alerts import alert_new_trends
from techtrend.tasks.runtime.context import Context, failed_step

FLOW_NAME = "techtrend"


@dataclass
class Outcome:
    """How one scope's chain went."""

    values: dict[str, Any] = field(default_factory=dict)
    """What each finished step returned."""
    failures: dict[str, Exception] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)


def run_steps(context: Context, extent: Extent, retry_seconds: Sequence[float] = ()) -> Outcome:
    """Call this inside a flow. A step that fails spares all those that do not need it."""
    outcome = Outcome()
    for step in plan(context, extent):
        with stderr.status(step.name):
            _as_task(context, step, outcome, retry_seconds)(return_state=True)
    outcome.notices = notices_of(context)
    alert_new_trends(context)
    published = _task(context, "artifacts", lambda: publish_artifacts(context))(return_state=True)
    if not published.is_completed():
        outcome.notices.append(Notice("error", None, f"Prefect's UI lacks this run's artifacts. {published.message}"))
    return outcome


def final_state(notices: Sequence[Notice]) -> State[None]:
    """Work left undone ends in a state of the failed kind, which the UI shows in red and automations can match."""
    errors = [printable(notice.sentence) for notice in notices if notice.level == "error"]
    if not errors:
        return Completed()
    more = [f"And {len(errors) - 5} more."] if len(errors) > 5 else []
    return Failed(name="Incomplete", message="\n".join(errors[:5] + more))


def _as_task(context: Context, step: ChainStep, outcome: Outcome, retry_seconds: Sequence[float]) -> Task[[], Any]:
    def attempt() -> State[None]:
        if missing := [name for name in step.needs if name not in outcome.values]:
            message = f"The {step.name} step was skipped, because {missing[0]} did not finish."
            record_unfinished(context, step.name, Notice("error", None, message, NoticeCode.STEP_SKIPPED))
            return Cancelled(name="Skipped", message=message)
        outcome.failures.pop(step.name, None)
        started = time.perf_counter()
        try:
            outcome.values[step.name] = step.call(context)
        except Exception as error:
            outcome.failures[step.name] = error
            record_unfinished(context, step.name, failed_step(step.name, error), time.perf_counter() - started)
            raise
        finally:
            notices = notices_of(context, step.name)
            for notice in notices:
                get_run_logger().log(
                    logging.getLevelNamesMapping()[notice.level.upper()], "%s", printable(notice.sentence)
                )
        return final_state(notices)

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
