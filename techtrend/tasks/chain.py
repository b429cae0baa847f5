"""Which steps a run is made of, in what order, and what each one needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, Unpack

from techtrend.core.companies import Company, find_company, known_companies
from techtrend.core.errors import InputError, SettingsError
from techtrend.core.home import Home
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.run import Run, RunKind, utc_now
from techtrend.core.scope import Scope
from techtrend.core.settings import Settings, load_settings
from techtrend.core.settings.watchlist import WatchlistEntry
from techtrend.core.step import Step
from techtrend.core.tables.inputs import NEWS, PRICES
from techtrend.core.tables.runs import NOTICES
from techtrend.core.tables.trends import TRENDS
from techtrend.storage.inputs import public_rows
from techtrend.storage.publish import writing
from techtrend.storage.results import as_notices, has_ended, save_step
from techtrend.storage.runs import read_runs, start_run
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.brief.page import write_brief
from techtrend.tasks.demand.step import forecast_demand
from techtrend.tasks.ingest.fetch import fetch
from techtrend.tasks.ingest.inbox import load_inbox
from techtrend.tasks.lookup.added_companies import check_added_companies
from techtrend.tasks.news.bursts import find_bursts
from techtrend.tasks.next_day.step import update_next_day
from techtrend.tasks.prices.outlook import forecast_prices
from techtrend.tasks.runtime.context import Context, RunOptions, open_run
from techtrend.tasks.runtime.under_way import under_way
from techtrend.tasks.trends.backtest import grade_past_calls
from techtrend.tasks.trends.rank import rank_trends

_SETTINGS_STEP = "settings"
# With fewer, an unknown organisation seldom bursts, and only that needs spaCy.
_MANY_STORIES = 20_000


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

    trends: bool = True
    """Fetch patents and posts, and redo trends and demand. Without it, only if the trends are missing or failed."""
    retune: bool = False
    scheduled: bool = False
    """Nobody is waiting, so patents may be fetched for longer."""
    shared_inputs: bool = True
    """Load what all scopes share. A run that goes through several scopes does so in the first."""


def plan(context: Context, extent: Extent) -> Iterator[ChainStep]:
    settings, notices = context.settings, context.results(NOTICES)
    unsettled, failed = set(notices["step"]), set(notices.query("level == 'error'")["step"])
    with_trends = extent.trends or "trends" in failed or context.results(TRENDS).empty

    def fetching(kind: str, wanted: object = True, seconds: float | None = None) -> list[ChainStep]:
        """No step needs a fetch: when one fails, what was loaded earlier stays in use.

        One that left a notice runs again even if it is not due, to carry on its backfill or to withdraw its error.
        Offline none runs, so those notices stand.
        """
        name = f"fetch {kind}"
        due = (wanted or name in unsettled) and not settings.offline
        return [ChainStep(name, partial(fetch, kind=kind, seconds=seconds))] if due else []

    patents = fetching("patents", with_trends, settings.sources.scheduled_patents_seconds if extent.scheduled else None)
    if extent.shared_inputs:
        yield ChainStep("inbox", load_inbox)
        yield from fetching("news")
    yield from fetching("papers", with_trends and context.field)
    # A field's companies come partly from its patents. Elsewhere the news decides whose patents are fetched.
    yield from patents if context.field else []
    yield ChainStep("bursts", find_bursts)
    yield from fetching("prices")
    # A replay starts cold, so that its answer does not depend on which models happen to be saved.
    retune = extent.retune or not context.run.live
    yield ChainStep("outlook", partial(forecast_prices, retune=retune), needs=("bursts",))
    yield from [] if context.field else patents
    if context.run.scope.added_companies:
        yield ChainStep("companies", check_added_companies)
    if with_trends:
        # The published method keeps only the companies whose price outlook is up.
        gate = ("outlook",) if settings.prices.gates else ()
        yield ChainStep("trends", rank_trends, needs=("bursts", *gate))
        yield ChainStep("grading", grade_past_calls)
    if extent.shared_inputs:
        yield from fetching("posts", with_trends and settings.demand.fetches)
        yield from fetching("tweets", settings.sentiment.x_monthly_dollars)
        yield from fetching("macro", settings.next_day.fred_series)
        yield from fetching("earnings", settings.next_day.sec_contact)
    if with_trends:
        yield ChainStep("demand", forecast_demand)
    yield ChainStep("next day", update_next_day)
    yield ChainStep("brief", write_brief)


@contextmanager
def open_chain(command: str, companies: Sequence[str], **options: Unpack[RunOptions]) -> Iterator[Context]:
    """A run that also follows the named companies. That makes it a scope of its own, beside the standing one."""
    home = Home.locate(options.get("home"))
    settings = load_settings(home)
    added = _not_yet_followed(settings, companies)
    # An entry that only names a known company keeps all that is known of it.
    watchlist = (*settings.watchlist, *(WatchlistEntry(name=name) for name in added))
    opening = open_run(command, {"watchlist": watchlist}, Scope(added_companies=added), RunKind.CHAIN, **options)
    with under_way(home, command), opening as context:
        if _SETTINGS_STEP in set(context.results(NOTICES)["step"]):
            # The settings can be read again, which withdraws that error.
            save_step(context.warehouse, context.run, Step(_SETTINGS_STEP), seconds=0)
        yield context


def preload(context: Context) -> None:
    """Imports the heavy libraries that the loaded input calls for, for a caller that has to wait anyway."""
    prices, stories = (public_rows(context.warehouse, table, context.run.as_of)["rows"] for table in (PRICES, NEWS))
    if prices.sum():
        import_module("techtrend.analysis.prices.pooled")
    if stories.sum() >= _MANY_STORIES and not context.field:
        import_module("spacy")


def record_bad_settings(home: Home, command: str, error: SettingsError) -> None:
    """A run that nobody watches must show in `status`, even if it could not begin."""
    run = Run(0, utc_now().date(), "default", Scope(), True, command, RunKind.CHAIN)
    notice = Notice("error", None, f"The {command} run of {run.as_of} did not start. {error}", NoticeCode.STEP_FAILED)
    with writing(home) as warehouse:
        step = Step(_SETTINGS_STEP, notices=[notice])
        save_step(warehouse, start_run(warehouse, run, "{}"), step, seconds=0, failed=True)


def was_cut_short(home: Home, command: str) -> bool:
    """Whether the newest chain of this command was killed or did not start, and so never came to its brief."""
    warehouse = Warehouse(home)
    runs = [run for run in read_runs(warehouse) if run.command == command]
    return bool(runs) and not has_ended(warehouse, "brief", runs[-1])


def record_unfinished(context: Context, step: str, notice: Notice, seconds: float = 0) -> None:
    """Puts a step that failed or was skipped before the brief's reader, unless the step has said so itself."""
    if not has_ended(context.warehouse, step, context.run):
        save_step(context.warehouse, context.run, Step(step, notices=[notice]), seconds=seconds, failed=True)


def notices_of(context: Context, step: str | None = None) -> list[Notice]:
    """What this very run noticed, in one step or in all."""
    rows = context.results(NOTICES)
    return as_notices(rows[(rows["run_id"] == context.run.run_id) & (step is None or rows["step"] == step)])


def _not_yet_followed(settings: Settings, names: Sequence[str]) -> tuple[str, ...]:
    if not all(name.strip() for name in names):
        raise InputError("A company's name is empty. Give a name or a ticker, such as Nvidia or NVDA.")
    known = known_companies(settings)
    companies = (find_company(known, name) or Company(name.strip()) for name in names)
    return tuple(sorted({company.name for company in companies if not company.always}))
