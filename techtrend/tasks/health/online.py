"""Asking each configured source one small question. Nothing is stored."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError, SourceError, TransientSourceError
from techtrend.sources.budget import Budget, OutOfTime
from techtrend.sources.http import Refused, Unreadable, Unrecognised
from techtrend.tasks.ingest.fetchers import fetcher, kinds
from techtrend.tasks.ingest.jobs import Fetch, Probe
from techtrend.tasks.ingest.visits import MOST_THREADS, cause_of
from techtrend.tasks.runtime.context import Context

Verdict = Literal["working", "needs a key", "refused", "changed"]
_SECONDS = 40
_IF_CHANGED = "If its address is right, the service has changed: update techtrend, or take it out of the settings."


def probe_sources(context: Context) -> list[tuple[str, Verdict, str]]:
    """Each source, how it did, and what was found or what to do."""
    fetching = Fetch(context, Budget(_SECONDS), {}, [])
    probes = [probe for kind in kinds() for probe in fetcher(kind).probes(fetching)]
    with ThreadPoolExecutor(MOST_THREADS) as pool:
        try:
            return [(probe.source, *answer) for probe, answer in zip(probes, pool.map(_judge, probes), strict=True)]
        finally:
            fetching.budget.end()
            fetching.close()


def _judge(probe: Probe) -> tuple[Verdict, str]:
    if probe.ask is None:
        return "needs a key", str(probe.missing_key)
    try:
        answer = probe.ask()
        if isinstance(answer, Iterator):
            answer = next(answer, None)
    except OutOfTime:
        return "refused", f"It gave no answer within {_SECONDS} seconds. Try again later."
    except (SourceError, InputError) as error:
        cause = cause_of(probe.source, error)
        if isinstance(error, Refused | TransientSourceError) and not isinstance(error, Unreadable | Unrecognised):
            return "refused", cause
        return "changed", f"{cause} {_IF_CHANGED}"
    if not isinstance(answer, Batch):
        return "working", "It answered as expected."
    if len(answer.rows) <= len(answer.rejected):
        found = (
            f"Its rows are rejected: {answer.rejected['reason'].mode()[0]}."
            if len(answer.rejected)
            else "It sent no rows."
        )
        return "changed", f"{found} {_IF_CHANGED}"
    return "working", f"It sent {len(answer.rows):,} usable {'row' if len(answer.rows) == 1 else 'rows'}."
