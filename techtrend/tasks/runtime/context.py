"""What every step is given: the run, its settings, and the ways to read input and write results."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import pandas as pd

from techtrend.core.collector import rare_collections
from techtrend.core.documents import DocumentKind
from techtrend.core.errors import InputError
from techtrend.core.fingerprint import code_fingerprint, fingerprint
from techtrend.core.home import Home
from techtrend.core.interfaces import Encoder, Map
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.progress import log
from techtrend.core.run import Run, RunKind, is_live, utc_now
from techtrend.core.scope import Scope
from techtrend.core.settings import Settings, load_settings
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.storage.inputs import public_rows, read_documents, read_input
from techtrend.storage.publish import writing
from techtrend.storage.results import newest_fingerprint, read_results, save_step
from techtrend.storage.runs import start_run
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.runtime.dask_map import ClusterMap

if TYPE_CHECKING:
    from spacy.language import Language


class RunOptions(TypedDict, total=False):
    """The keyword arguments that every analysing call of the API takes."""

    home: str | Path | None
    as_of: date | str | None
    preset: str
    field: str | None
    offline: bool | None


@dataclass
class Context:
    home: Home
    settings: Settings
    warehouse: Warehouse
    run: Run
    map: Map = map

    @property
    def field(self) -> str | None:
        return self.run.scope.field

    def at(self, day: date) -> Context:
        """This context as a replay of an earlier day: it reads only what was public by then."""
        then = replace(self, run=replace(self.run, as_of=day, live=False))
        # What has been fitted to the encoder is kept by its identity.
        then.encoder = self.encoder
        return then

    def recorded(self) -> Context:
        """This context under a new run, so that what a replay stores is filed under its own date."""
        return replace(self, run=start_run(self.warehouse, self.run, self.settings.model_dump_json()))

    def read(self, view: str, columns: Sequence[str] = (), **selection: Any) -> pd.DataFrame:
        """An input view as of this run's date. See `read_input` for `among` and `since`."""
        return read_input(self.warehouse, view, self.run.as_of, columns, **selection)

    def documents(self, kind: DocumentKind, columns: Sequence[str] = ()) -> pd.DataFrame:
        """That kind's rows of the `documents` view, as of this run's date."""
        return read_documents(self.warehouse, kind, self.run.as_of, columns)

    def fingerprint(
        self, *arguments: Any, settings: Collection[str], inputs: Sequence[Table], code: Sequence[str]
    ) -> str:
        """Of all that decides a step's results: its arguments, keys of the settings, public rows, and code."""
        rows = (public_rows(self.warehouse, table, self.run.as_of) for table in inputs)
        chosen = self.settings.model_dump(include=set(settings))
        return fingerprint(arguments, chosen, *rows, code_fingerprint(*code))

    def is_current(self, step: str, expected: str) -> bool:
        """Whether the step's stored results have this fingerprint, so that running it again would change nothing."""
        return newest_fingerprint(self.warehouse, step, self.run) == expected

    def results(self, table: Table, *, earlier: bool = False, columns: Sequence[str] = ()) -> pd.DataFrame:
        return read_results(self.warehouse, table, self.run, earlier=earlier, columns=columns)

    @contextmanager
    def step(self, name: str) -> Iterator[Step]:
        """Time a step and store what it collected. If it raises, only the failure is stored."""
        step, started = Step(name), time.perf_counter()
        try:
            yield step
            seconds = time.perf_counter() - started
            save_step(self.warehouse, self.run, step, seconds=seconds)
        except Exception as error:
            # No run repeats a backtest, so its failure would stand in every later brief.
            if self.run.kind is RunKind.BACKTEST:
                raise
            failure = Step(name, notices=[failed_step(name, error)])
            save_step(self.warehouse, self.run, failure, seconds=time.perf_counter() - started, failed=True)
            raise
        log.info("%s: done in %.1f s", name, seconds)

    @cached_property
    def encoder(self) -> Encoder:
        """Cached on disk: a text is embedded once per model, and the model loads only for a new text."""
        from techtrend.pretrained.encoder import CachedEncoder

        return CachedEncoder(self.settings.encoder, self.home.cache, self.map, self.settings.encoder_device)

    def tagger(self, *, entities: bool = False) -> Language:
        """spaCy's pipeline for parts of speech and lemmas or, with `entities`, for names alone."""
        from techtrend.pretrained.tagger import load_tagger

        return load_tagger(self.settings.tagger, entities=entities)


def failed_step(name: str, error: Exception) -> Notice:
    return Notice("error", None, f"The {name} step failed: {error}", NoticeCode.STEP_FAILED)


@contextmanager
def open_run(
    command: str,
    changes: Mapping[str, Any] | None = None,
    scope: Scope | None = None,
    kind: RunKind = RunKind.STEP,
    **options: Unpack[RunOptions],
) -> Iterator[Context]:
    """Record a run and yield its context. `changes` are the command's own options, as for `Settings.changed`."""
    home, settings, run = _resolve(changes, scope, options)
    with rare_collections(), writing(home) as warehouse, _work_map(settings) as work_map:
        yield Context(home, settings, warehouse, replace(run, command=command, kind=kind), work_map).recorded()


def reading(*, even_if_empty: bool = False, **options: Unpack[RunOptions]) -> Context:
    """The context of a command that only looks: no run is recorded, and the snapshot stays."""
    home, settings, run = _resolve(None, None, options)
    if not (even_if_empty or home.warehouse.exists() or home.snapshot.exists()):
        raise InputError(f"Nothing is loaded in {home.root} yet. Start with `techtrend ingest` or `techtrend run`.")
    return Context(home, settings, Warehouse(home), run)


def _resolve(changes: Mapping[str, Any] | None, scope: Scope | None, options: RunOptions) -> tuple[Home, Settings, Run]:
    if unknown := options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    home, preset, field = Home.locate(options.get("home")), options.get("preset", "default"), options.get("field")
    settings = load_settings(home).under(preset).changed({"offline": options.get("offline") or None, **(changes or {})})
    if field and field not in settings.fields:
        known = ", ".join(settings.fields) or "none yet"
        raise InputError(f"There is no field '{field}' (known: {known}). Add it with `techtrend init --field`.")
    as_of = parse_date(options.get("as_of")) or utc_now().date()
    # Tomorrow in UTC is today in the east.
    if as_of > utc_now().date() + timedelta(days=1):
        raise InputError(f"{as_of} is in the future. Give a date up to today.")
    return home, settings, Run(0, as_of, preset, replace(scope or Scope(), field=field or None), is_live(as_of))


def _work_map(settings: Settings) -> AbstractContextManager[Map]:
    return closing(ClusterMap(settings.dask_scheduler)) if settings.dask_scheduler else nullcontext(map)


def parse_date(value: date | str | None) -> date | None:
    if isinstance(value, datetime):
        return value.date()
    try:
        return date.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        raise InputError(f"'{value}' is not a date. Write it as YYYY-MM-DD.") from None
