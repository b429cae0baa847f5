"""Fetching one kind of input from its services."""

from techtrend.core.errors import InputError, TransientSourceError
from techtrend.sources.budget import Budget
from techtrend.storage.loads import Load, read_watermarks
from techtrend.storage.sources import SourceState, read_sources, record_sources
from techtrend.tasks.ingest.fetchers import fetcher, kinds
from techtrend.tasks.ingest.jobs import Fetch
from techtrend.tasks.ingest.visits import Visit, visit_all
from techtrend.tasks.runtime.context import Context


def fetch(context: Context, kind: str, seconds: float | None = None) -> list[Load]:
    """A source that fails spares the others. It is an error among the notices or, if only a default, a warning.

    If asking again soon could mend an error, TransientSourceError is raised once everything else has been stored.
    `seconds` replaces the time that the settings give this kind.
    """
    if kind not in kinds():
        raise InputError(f"No service is asked for {kind}. Name a file, or put it in {context.home.inbox(kind)}.")
    module, warehouse = fetcher(kind), context.warehouse
    visits: list[Visit] = []
    with context.step(f"fetch {kind}") as step:
        if not context.settings.offline:
            budget = Budget(seconds or context.settings.sources.seconds_for(kind))
            fetching = Fetch(context, budget, read_watermarks(warehouse), step.notices)
            visits = visit_all(fetching, kind, list(module.jobs(fetching)))
            step.notices += [notice for visit in visits for notice in visit.notices]
            record_sources(warehouse, [visit.row for visit in visits if context.run.live or visit.row.paused_until])
        if context.run.live:
            record_sources(warehouse, [], forget=removed_sources(context))
        if hasattr(module, "review"):
            step.notices += module.review(context)
    if problems := [str(visit.row.problem) for visit in visits if visit.worth_retrying]:
        more = f" {len(problems) - 1} more sources failed too; `techtrend status` lists them." if problems[1:] else ""
        raise TransientSourceError(f"{problems[0]}{more} Whatever else was fetched is stored.")
    return [load for visit in visits for load in visit.loads]


def removed_sources(context: Context) -> list[SourceState]:
    """The recorded sources, of any kind, that the settings no longer turn on. Nobody is contacted."""
    recorded = read_sources(context.warehouse)
    looking = Fetch(context, Budget(0), {}, [])
    current = {
        (kind, probe.source)
        for kind in {row.kind for row in recorded}.intersection(kinds())
        for probe in fetcher(kind).probes(looking)
        if probe.ask
    }
    looking.close()
    return [row for row in recorded if (row.kind, row.source) not in current]
