"""Fetching one kind of input from its services."""

import importlib
import importlib.util
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from datetime import datetime

from techtrend.core import limits
from techtrend.core.batch import Batch
from techtrend.core.errors import InputError, SourceError, TransientSourceError
from techtrend.core.notice import Notice
from techtrend.core.text import printable
from techtrend.sources.budget import Budget, OutOfTime
from techtrend.sources.http import Refused
from techtrend.sources.secrets import redact
from techtrend.storage.loads import Load, read_watermarks, store_batch
from techtrend.storage.sources import SourceState, read_pauses, record_sources
from techtrend.tasks.ingest.jobs import Fetch, Job
from techtrend.tasks.runtime.context import Context

_MOST_THREADS = 32
_FAILURES_IN_A_ROW = 3
_SUBJECTS_NAMED = 12
_storing = threading.Lock()


@dataclass
class _Visit(SourceState):
    """What came of one source's jobs."""

    loads: list[Load] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    worth_retrying: bool = False


def fetch(context: Context, kind: str, seconds: float | None = None) -> list[Load]:
    """A source that fails is an error among the notices, and spares the others.

    If asking again soon could help, TransientSourceError is raised once everything else has been stored.
    `seconds` replaces the time that the settings give this kind.
    """
    module = f"techtrend.tasks.ingest.fetchers.{kind}"
    if not importlib.util.find_spec(module):
        raise InputError(f"No service is asked for {kind}. Name a file, or put it in {context.home.inbox(kind)}.")
    visits: list[_Visit] = []
    with context.step(f"fetch {kind}") as step:
        if not context.settings.offline:
            budget = Budget(seconds or context.settings.sources.seconds_for(kind))
            fetching = Fetch(context, budget, read_watermarks(context.warehouse), step.notices)
            visits = _visit_all(fetching, kind, list(importlib.import_module(module).jobs(fetching)))
            step.notices += [notice for visit in visits for notice in visit.notices]
    if problems := [str(visit.problem) for visit in visits if visit.worth_retrying]:
        more = f" {len(problems) - 1} more sources failed too; `techtrend status` lists them." if problems[1:] else ""
        raise TransientSourceError(f"{problems[0]}{more} Whatever else was fetched is stored.")
    return [load for visit in visits for load in visit.loads]


def _visit_all(fetching: Fetch, kind: str, jobs: Sequence[Job]) -> list[_Visit]:
    context = fetching.context
    pauses = read_pauses(context.warehouse, kind)
    by_source: dict[str, list[Job]] = {}
    for job in jobs:
        by_source.setdefault(job.source, []).append(job)
    with ThreadPoolExecutor(_MOST_THREADS) as pool:
        try:
            running = [pool.submit(_visit, fetching, queue, pauses.get(source)) for source, queue in by_source.items()]
            for finished in as_completed(running):
                finished.result()
        finally:
            # After Ctrl-C or a full disk, the other threads stop at their next request.
            fetching.budget.end()
    visits = [finished.result() for finished in running]
    for visit in visits:
        if client := fetching.clients.get(visit.source):
            visit.quota_left = client.quota_left
            client.close()
    told = [visit for visit in visits if context.run.live or visit.paused_until]
    states = [SourceState(v.source, v.state, v.problem, v.quota_left, v.paused_until) for v in told]
    record_sources(context.warehouse, kind, states, only_these=context.run.live and not context.field)
    return visits


def _visit(fetching: Fetch, jobs: Sequence[Job], pause: tuple[str, datetime] | None) -> _Visit:
    visit, failures = _Visit(jobs[0].source), 0
    if pause:
        _fail(visit, jobs, Refused(*pause))
        return visit
    waiting = deque((job, enumerate(job.batches, start=1)) for job in jobs)
    while waiting:
        unfinished = [job for job, _ in waiting]
        job, pages = waiting.popleft()
        try:
            if _take_turn(fetching, pages, visit):
                waiting.append((job, pages))
            failures = 0
        except OutOfTime:
            _leave_for_later(visit, unfinished)
            break
        except (SourceError, InputError) as error:
            failures += isinstance(error, TransientSourceError)
            stop = isinstance(error, Refused) or failures == _FAILURES_IN_A_ROW
            _fail(visit, unfinished if stop else [job], error)
            if stop:
                break
    _take_turn(fetching, enumerate(fetching.gathered.get(visit.source, ())), visit)
    if rejected := sum(load.rows_rejected for load in visit.loads):
        message = f"{rejected:,} rows of {visit.source} were rejected. See `rejected_rows`."
        visit.notices.append(Notice("info", visit.source, message))
    return visit


def _take_turn(fetching: Fetch, pages: Iterator[tuple[int, Batch | None]], visit: _Visit) -> bool:
    """Whether the job wants another turn."""
    for number, batch in pages:
        if batch is None:
            return True
        if number > limits.MAX_PAGES_PER_FETCH:
            raise SourceError(
                f"{visit.source} has more than {limits.MAX_PAGES_PER_FETCH:,} pages, the limit for one fetch."
                " Fetch again to carry on."
            )
        with _storing:
            load = store_batch(fetching.context.warehouse, batch)
        if load.load_id is not None:
            visit.loads.append(load)
    return False


def _leave_for_later(visit: _Visit, jobs: Sequence[Job]) -> None:
    visit.state = visit.state if visit.problem else "catching up"
    rest = f" ({names})" if (names := _subjects(jobs)) else ""
    message = f"{visit.source} has more to fetch{rest} than there was time for. The next fetch carries on."
    visit.notices.append(Notice("info", visit.source, message))


def _fail(visit: _Visit, jobs: Sequence[Job], error: Exception) -> None:
    cause = printable(redact(str(error)))
    if isinstance(error, InputError):
        cause = f"{visit.source} sent a reply that cannot be used. {cause}"
    subject = (jobs[0].subject if len(jobs) == 1 else None) or visit.source
    rest = f" Not fetched: {names}." if len(jobs) > 1 and (names := _subjects(jobs)) else ""
    if jobs[0].optional and not isinstance(error, Refused | TransientSourceError):
        visit.notices.append(Notice("warning", subject, cause + rest))
        return
    visit.notices.append(
        Notice("error", subject, f"{cause}{rest} Its earlier data, if any, stays in use and is stale.")
    )
    visit.state, visit.problem = "stale", cause
    visit.paused_until = error.until if isinstance(error, Refused) else None
    visit.worth_retrying |= isinstance(error, TransientSourceError)


def _subjects(jobs: Sequence[Job]) -> str:
    names = list(dict.fromkeys(job.subject for job in jobs if job.subject))
    more = f" and {len(names) - _SUBJECTS_NAMED} more" if len(names) > _SUBJECTS_NAMED else ""
    return ", ".join(names[:_SUBJECTS_NAMED]) + more
