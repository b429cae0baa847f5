"""Which steps a run is made of, in what order, and what each one needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from techtrend.core.companies import find_company, known_companies
from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.notice import Notice
from techtrend.core.settings import Settings, load_settings
from techtrend.core.settings.watchlist import WatchlistEntry
from techtrend.core.step import Step
from techtrend.core.tables.patents import TRENDS
from techtrend.core.tables.runs import NOTICES
from techtrend.storage.results import save_step
from techtrend.tasks.brief import write_brief
from techtrend.tasks.bursts import find_bursts
from techtrend.tasks.context import Context, RunOptions, open_run
from techtrend.tasks.fetch import fetch
from techtrend.tasks.grading import grade_past_calls
from techtrend.tasks.inbox import load_inbox
from techtrend.tasks.outlook import forecast_prices
from techtrend.tasks.trends import rank_trends


@dataclass(frozen=True)
class ChainStep:
    name: str
    """As the step records itself in the `steps` table."""
    call: Callable[[Context], Any]
    needs: tuple[str, ...] = ()
    """It is skipped if one of these failed."""


@dataclass(frozen=True)
class Extent:
    """How much of the chain a run does."""

    patents: bool = True
    """Fetch patents and rank the trends again. Without it, that is done only while there are no trends."""
    retune: bool = False
    demand: bool = True
    shared_inputs: bool = True
    """Load what all scopes share. A run that goes through several scopes does so in the first."""


def plan(context: Context, extent: Extent) -> Iterator[ChainStep]:
    with_patents = extent.patents or context.results(TRENDS).empty
    if extent.shared_inputs:
        yield ChainStep("inbox", load_inbox)
        yield _fetching("news")
    # A field's companies come partly from its patents. Elsewhere the news decides whose patents are fetched.
    if with_patents and context.field:
        yield _fetching("patents")
    yield ChainStep("bursts", find_bursts)
    yield _fetching("prices")
    # A replay starts cold, so that its answer does not depend on which models happen to be saved.
    retune = extent.retune or not context.run.live
    yield ChainStep("outlook", partial(forecast_prices, retune=retune), needs=("bursts",))
    if with_patents and not context.field:
        yield _fetching("patents")
    if with_patents:
        # The published method keeps only the companies whose price outlook is up.
        gate = ("outlook",) if context.run.preset == "paper" else ()
        yield ChainStep("trends", rank_trends, needs=("bursts", *gate))
        yield ChainStep("grading", grade_past_calls)
    yield ChainStep("brief", write_brief)


def open_chain(
    command: str, companies: Sequence[str], **options: Unpack[RunOptions]
) -> AbstractContextManager[Context]:
    """A run whose watchlist also holds the named companies."""
    settings = load_settings(Home.locate(options.get("home")))
    return open_run(command, {"watchlist": _watchlist_with(settings, companies)}, **options)


def record_unfinished(context: Context, step: str, message: str, seconds: float = 0) -> None:
    """Puts a step that failed or was skipped before the brief's reader, unless the step has said so itself."""
    query = "SELECT 1 FROM steps WHERE run_id = $run AND step = $step"
    if context.warehouse.frame(query, {"run": context.run.run_id, "step": step}).empty:
        failure = Step(step, notices=[Notice("error", None, message)])
        save_step(context.warehouse, context.run, failure, seconds=seconds, failed=True)


def notices_of(context: Context, step: str | None = None) -> list[Notice]:
    """What this very run noticed, in one step or in all."""
    rows = context.results(NOTICES)
    rows = rows[(rows["run_id"] == context.run.run_id) & (step is None or rows["step"] == step)]
    cells = rows[list(Notice._fields)].astype(object)
    return [Notice(*row) for row in cells.where(cells.notna(), None).itertuples(index=False)]


def _fetching(kind: str) -> ChainStep:
    """No step needs a fetch: when one fails, what was loaded earlier stays in use."""
    return ChainStep(f"fetch {kind}", partial(fetch, kind=kind))


def _watchlist_with(settings: Settings, names: Sequence[str]) -> tuple[WatchlistEntry, ...]:
    if not all(name.strip() for name in names):
        raise InputError("A company's name is empty. Give a name or a ticker, such as Nvidia or NVDA.")
    known = known_companies(settings)
    # An entry that only names a known company keeps all that is known of it.
    added = (company.name if (company := find_company(known, name)) else name.strip() for name in names)
    return (*settings.watchlist, *(WatchlistEntry(name=name) for name in added))
