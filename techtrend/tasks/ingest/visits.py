"""Running the jobs of each source, and judging how the source did."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from techtrend.core import limits
from techtrend.core.batch import Batch
from techtrend.core.errors import InputError, SourceError, TransientSourceError
from techtrend.core.notice import Notice
from techtrend.core.text import printable
from techtrend.sources.budget import OutOfTime
from techtrend.sources.http import Postponed, Refused
from techtrend.sources.secrets import redact
from techtrend.storage.loads import Load, store_batch
from techtrend.storage.sources import SourceState, read_sources
from techtrend.tasks.ingest.jobs import Fetch, Job

MOST_THREADS = 32
_FAILURES_IN_A_ROW = 3
_FAILED_FETCHES_BEFORE_A_REST = 3
_SHORTEST_REST, _LONGEST_REST = timedelta(minutes=30), timedelta(days=7)
_SUBJECTS_NAMED = 12
_storing = threading.Lock()


@dataclass
class Visit:
    """What came of one source's jobs."""

    row: SourceState
    loads: list[Load] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    answered: bool = False
    """Some of what was asked for came."""
    worth_retrying: bool = False


def visit_all(fetching: Fetch, kind: str, jobs: Sequence[Job]) -> list[Visit]:
    """Stores what the jobs bring. Recording each visit's `row` is left to the caller."""
    recorded = {row.source: row for row in read_sources(fetching.context.warehouse) if row.kind == kind}
    by_source: dict[str, list[Job]] = {}
    for job in jobs:
        by_source.setdefault(job.source, []).append(job)
    with ThreadPoolExecutor(MOST_THREADS) as pool:
        try:
            running = [
                pool.submit(_visit, fetching, queue, recorded.get(source) or SourceState(kind, source))
                for source, queue in by_source.items()
            ]
            for finished in as_completed(running):
                finished.result()
        finally:
            # After Ctrl-C or a full disk, the other threads stop at their next request.
            fetching.budget.end()
    fetching.close()
    return [finished.result() for finished in running]


def cause_of(source: str, error: Exception) -> str:
    cause = printable(redact(str(error)))
    return f"{source} sent a reply that cannot be used. {cause}" if isinstance(error, InputError) else cause


def _visit(fetching: Fetch, jobs: Sequence[Job], before: SourceState) -> Visit:
    chosen = any(job.chosen for job in jobs)
    # A source that the user has named since it began to rest is asked at once.
    if before.paused and not (chosen and _rests(before)):
        visit = Visit(replace(before, asked_at=fetching.now, chosen=chosen))
        pause = Postponed if before.state == "catching up" else Refused
        _fail(visit, jobs, pause(str(before.problem), before.paused_until))
        return visit
    visit = Visit(SourceState(before.kind, before.source, chosen=chosen))
    _run_jobs(fetching, jobs, visit)
    if client := fetching.clients.get((before.source, 0)):
        visit.row.quota_left = client.quota_left
    _conclude(visit, before, fetching.now)
    return visit


def _run_jobs(fetching: Fetch, jobs: Sequence[Job], visit: Visit) -> None:
    source, failures = visit.row.source, 0
    waiting = deque((job, enumerate(job.batches, start=1)) for job in jobs)
    while waiting:
        unfinished = [job for job, _ in waiting]
        job, pages = waiting.popleft()
        try:
            if _take_turn(fetching, pages, visit):
                waiting.append((job, pages))
            failures, visit.answered = 0, True
        except OutOfTime:
            _leave_for_later(visit, unfinished)
            break
        except (SourceError, InputError) as error:
            failures += isinstance(error, TransientSourceError)
            stop = isinstance(error, Refused) or failures == _FAILURES_IN_A_ROW
            _fail(visit, unfinished if stop else [job], error)
            if stop:
                break
    _take_turn(fetching, enumerate(fetching.gathered.get(source, ())), visit)
    if rejected := sum(load.rows_rejected for load in visit.loads):
        message = f"{rejected:,} rows of {source} were rejected. See `rejected_rows`."
        visit.notices.append(Notice("info", source, message))


def _take_turn(fetching: Fetch, pages: Iterator[tuple[int, Batch | None]], visit: Visit) -> bool:
    """Whether the job wants another turn."""
    for number, batch in pages:
        if batch is None:
            return True
        if number > limits.MAX_PAGES_PER_FETCH:
            raise SourceError(
                f"{visit.row.source} has more than {limits.MAX_PAGES_PER_FETCH:,} pages, the limit for one fetch."
                " Fetch again to carry on."
            )
        with _storing:
            load = store_batch(fetching.context.warehouse, batch)
        if load.load_id is not None:
            visit.loads.append(load)
            visit.answered = True
    return False


def _conclude(visit: Visit, before: SourceState, now: datetime) -> None:
    row = visit.row
    row.asked_at, row.fresh_at, row.failures = now, before.fresh_at if row.state == "stale" else now, 0
    if row.state == "stale" and not visit.answered:
        row.failures, row.failing_since = (before.failures or 0) + 1, before.failing_since or now
        if _rests(row):
            # In proportion to the failure's length, so that a short outage is not followed by a long silence.
            rest = min(max((now - row.failing_since) / 2, _SHORTEST_REST), _LONGEST_REST)
            row.paused_until = max(now + rest, row.paused_until or now)
            row.problem = (
                f"{row.problem} It has failed {row.failures} times in a row,"
                f" and rests until {row.paused_until:%Y-%m-%d %H:%M} UTC."
            )


def _rests(row: SourceState) -> bool:
    return not row.chosen and (row.failures or 0) >= _FAILED_FETCHES_BEFORE_A_REST


def _leave_for_later(visit: Visit, jobs: Sequence[Job]) -> None:
    row = visit.row
    row.state = row.state if row.problem else "catching up"
    rest = f" ({names})" if (names := _subjects(jobs)) else ""
    message = f"{row.source} has more to fetch{rest} than there was time for. The next fetch carries on."
    visit.notices.append(Notice("info", row.source, message))


def _fail(visit: Visit, jobs: Sequence[Job], error: Exception) -> None:
    row = visit.row
    cause = cause_of(row.source, error)
    subject = (jobs[0].subject if len(jobs) == 1 else None) or row.source
    message = cause + (f" Not fetched: {names}." if len(jobs) > 1 and (names := _subjects(jobs)) else "")
    if isinstance(error, Postponed) and row.state != "stale":
        visit.notices.append(Notice("warning", subject, message))
        row.state, row.problem, row.paused_until = "catching up", cause, error.until
    elif jobs[0].optional and not isinstance(error, Refused | TransientSourceError):
        visit.notices.append(Notice("warning", subject, message))
    else:
        chosen = any(job.chosen for job in jobs)
        message += " Its earlier data, if any, stays in use and is stale."
        visit.notices.append(Notice("error" if chosen else "warning", subject, message))
        row.state, row.problem = "stale", cause
        row.paused_until = error.until if isinstance(error, Refused) else None
        visit.worth_retrying |= chosen and isinstance(error, TransientSourceError)


def _subjects(jobs: Sequence[Job]) -> str:
    names = list(dict.fromkeys(job.subject for job in jobs if job.subject))
    more = f" and {len(names) - _SUBJECTS_NAMED} more" if len(names) > _SUBJECTS_NAMED else ""
    return ", ".join(names[:_SUBJECTS_NAMED]) + more
