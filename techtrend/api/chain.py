"""The whole chain, from the inbox to the brief."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Unpack

import pandas as pd

from techtrend.api.home import init
from techtrend.core.errors import SourceError
from techtrend.core.home import KINDS, Home
from techtrend.core.notice import Notice
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.news import COMPANY_SIGNALS
from techtrend.core.tables.trends import COMPANY_PATENTS, TRENDS
from techtrend.flows.connection import connected
from techtrend.flows.server import server_for_run
from techtrend.tasks.runtime.context import RunOptions
from techtrend.tasks.runtime.locks import taking_turn


@dataclass(frozen=True)
class RunResult:
    brief: Path
    as_of: date
    findings: pd.DataFrame
    trends: pd.DataFrame
    company_signals: pd.DataFrame
    """With `families`: how many patent families are loaded for each selected company."""
    notices: list[Notice]
    failed_steps: list[str]
    """Steps that broke off. A source that is down, or one company's failure, is an error among the notices instead."""
    synthetic: bool


def run(companies: str | Sequence[str] = (), **options: Unpack[RunOptions]) -> RunResult:
    """Run every step as one Prefect flow, ending with the brief. `companies` join the watchlist for this run."""
    home, names = Home.locate(options.get("home")), [companies] if isinstance(companies, str) else companies
    with taking_turn(home), server_for_run(home) as server:
        set_up(home)
        # Imported only now, while the server starts.
        from techtrend.tasks.chain import open_chain, preload

        with open_chain("run", names, **options) as context, connected(server, lambda: preload(context)):
            from techtrend.flows.run import run_flow

            outcome = run_flow(context)
            if "brief" in outcome.failures:
                raise outcome.failures["brief"]
            families = context.results(COMPANY_PATENTS)[["company", "families"]]
            return RunResult(
                outcome.values["brief"].path,
                context.run.as_of,
                context.results(FINDINGS),
                context.results(TRENDS),
                context.results(COMPANY_SIGNALS).merge(families, how="left", on="company"),
                outcome.notices,
                [name for name, error in outcome.failures.items() if not isinstance(error, SourceError)],
                context.settings.synthetic,
            )


def set_up(home: Home) -> None:
    """As `init` does, but a settings file that exists is not written again, since it may be read-only."""
    if not home.settings_file.exists():
        init(home=home.root)
    for kind in KINDS:
        home.inbox(kind).mkdir(parents=True, exist_ok=True)
