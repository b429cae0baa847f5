"""The flow of `techtrend run`, which runs in the caller's process."""

import httpx
from prefect import flow, tags
from prefect.states import State

from techtrend.core.errors import TechtrendError
from techtrend.core.progress import log
from techtrend.flows.connection import logging_to_ui, quiet_console
from techtrend.flows.orphans import crash_orphans, home_tag
from techtrend.flows.steps import FLOW_NAME, Outcome, final_state, run_steps
from techtrend.tasks.chain import Extent
from techtrend.tasks.health.alerts import alert_failure
from techtrend.tasks.runtime.context import Context


def run_flow(context: Context) -> Outcome:
    """The caller holds the home's turn."""
    outcomes: list[Outcome] = []

    @flow(name=FLOW_NAME, flow_run_name=f"run as of {context.run.as_of}", persist_result=False, retries=0)
    def chain() -> State[None]:
        # Nothing is retried here: somebody is waiting, and each request has had its own retries.
        outcomes.append(run_steps(context, Extent()))
        return final_state(context.home, "run", outcomes)

    crash_orphans(context.home, served=False)
    try:
        with quiet_console(), logging_to_ui(), tags(home_tag(context.home)):
            state = chain(return_state=True)
    except httpx.TransportError as error:
        if not outcomes:
            raise TechtrendError("Prefect's server stopped answering. Run the command again.") from error
        log.warning("Prefect's server stopped during the run. The results are stored, but its UI will not show them.")
        return outcomes[0]
    if not outcomes:
        alert_failure(context.home, "techtrend: run: failed", state.message or "")
        state.result()  # Raises what stopped the flow.
    return outcomes[0]
