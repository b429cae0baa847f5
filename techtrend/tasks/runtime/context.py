"""What every step is given: the run, its settings, and the ways to read input and write results."""

import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import pandas as pd

from techtrend.core.collector import rare_collections
from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.interfaces import Encoder, Map
from techtrend.core.notice import Notice
from techtrend.core.progress import log
from techtrend.core.run import DEFAULT_SCOPE, Run, is_live, utc_now
from techtrend.core.settings import Settings, load_settings
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.storage.inputs import read_input
from techtrend.storage.publish import publish_snapshot
from techtrend.storage.results import read_results, save_step, start_run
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
    field: str | None = None
    map: Map = map

    def at(self, day: date) -> "Context":
        """This context as a replay of an earlier day: it reads only what was public by then."""
        return replace(self, run=replace(self.run, as_of=day, live=False))

    def recorded(self) -> "Context":
        """This context under a new run, so that what a replay stores is filed under its own date."""
        run, settings = self.run, self.settings.model_dump_json()
        return replace(
            self, run=start_run(self.warehouse, "backtest prices", run.as_of, run.preset, run.scope, settings)
        )

    def read(self, view: str, **selection: Any) -> pd.DataFrame:
        """An input view as of this run's date. See `read_input` for `columns` and `where`."""
        return read_input(self.warehouse, view, self.run.as_of, **selection)

    def results(self, table: Table, *, earlier: bool = False) -> pd.DataFrame:
        return read_results(self.warehouse, table, self.run, earlier=earlier)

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
            if "backtest" in name:
                raise
            failure = Step(name, notices=[Notice("error", None, f"The {name} step failed: {error}")])
            save_step(self.warehouse, self.run, failure, seconds=time.perf_counter() - started, failed=True)
            raise
        log.info("%s: done in %.1f s", name, seconds)

    @cached_property
    def encoder(self) -> Encoder:
        """Cached on disk: a text is embedded once per model, and the model loads only for a new text."""
        from techtrend.pretrained.encoder import CachedEncoder

        return CachedEncoder(self.settings.encoder, self.home.cache, self.map, self.settings.encoder_device)

    def tagger(self, *, entities: bool = False) -> "Language":
        """spaCy's pipeline for parts of speech and lemmas or, with `entities`, for names alone."""
        from techtrend.pretrained.tagger import load_tagger

        return load_tagger(self.settings.tagger, entities=entities)


@contextmanager
def writing(home: Home) -> Iterator[Warehouse]:
    """The warehouse, for one writing command. The snapshot is replaced when it ends, even if it ends early."""
    warehouse = Warehouse(home)
    try:
        yield warehouse
    finally:
        if warehouse.written:
            publish_snapshot(warehouse)


@contextmanager
def open_run(
    command: str, changes: Mapping[str, Any] | None = None, scope: str | None = None, **options: Unpack[RunOptions]
) -> Iterator[Context]:
    """Record a run and yield its context. `changes` are the command's own options, as for `Settings.changed`."""
    home, settings, run = _resolve(changes, scope, options)
    with rare_collections(), writing(home) as warehouse, _work_map(settings) as work_map:
        run = start_run(warehouse, command, run.as_of, run.preset, run.scope, settings.model_dump_json())
        yield Context(home, settings, warehouse, run, options.get("field"), work_map)


def reading(*, even_if_empty: bool = False, **options: Unpack[RunOptions]) -> Context:
    """The context of a command that only looks: no run is recorded, and the snapshot stays."""
    home, settings, run = _resolve(None, None, options)
    if not (even_if_empty or home.warehouse.exists() or home.snapshot.exists()):
        raise InputError(f"Nothing is loaded in {home.root} yet. Start with `techtrend ingest` or `techtrend run`.")
    return Context(home, settings, Warehouse(home), run, options.get("field"))


def _resolve(changes: Mapping[str, Any] | None, scope: str | None, options: RunOptions) -> tuple[Home, Settings, Run]:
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
    return (
        home,
        settings,
        Run(0, as_of, preset, " ".join(filter(None, [field, scope])) or DEFAULT_SCOPE, is_live(as_of)),
    )


def _work_map(settings: Settings) -> AbstractContextManager[Map]:
    return closing(ClusterMap(settings.dask_scheduler)) if settings.dask_scheduler else nullcontext(map)


def parse_date(value: date | str | None) -> date | None:
    if isinstance(value, datetime):
        return value.date()
    try:
        return date.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        raise InputError(f"'{value}' is not a date. Write it as YYYY-MM-DD.") from None
