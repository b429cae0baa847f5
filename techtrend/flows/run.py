"""The flow of `techtrend run`, which runs in the caller's process."""

from prefect import flow, tags
from prefect.states import State

from techtrend.flows.connection import logging_to_ui, quiet_console
from techtrend.flows.orphans import crash_orphans, home_tag
from techtrend.flows.steps import FLOW_NAME, Outcome, final_state, run_steps
from techtrend.tasks.alerts import alert
from techtrend.tasks.chain import Extent
from techtrend.tasks.context import Context


def run_flow(context: Context) -> Outcome:
    """The caller holds the home's turn."""
    outcomes: list[Outcome] = []

    @flow(name=FLOW_NAME, flow_run_name=f"run as of {context.run.as_of}", persist_result=False, retries=0)
    def chain() -> State[None]:
        # Nothing is retried here: somebody is waiting, and each request has had its own retries.
        outcomes.append(run_steps(context, Extent()))
        return final_state(outcomes[0].notices)

    crash_orphans(context.home, served=False)
    with quiet_console(), logging_to_ui(), tags(home_tag(context.home)):
        state = chain(return_state=True)
    if state.is_failed():
        alert(context.home, f"techtrend: run {str(state.name).lower()}", state.message or "")
    if not outcomes:
        state.result()  # Raises what stopped the flow.
    return outcomes[0]
