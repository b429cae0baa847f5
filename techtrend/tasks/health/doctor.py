"""Finding what is missing or broken in a home. Nothing in it is changed, and only `online` contacts data services."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Literal, NamedTuple

from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home
from techtrend.core.settings import Settings, load_settings
from techtrend.core.settings.sources import TOKENS
from techtrend.pretrained.embedding import embed
from techtrend.pretrained.tagger import load_tagger
from techtrend.storage.sources import read_sources
from techtrend.storage.status import freshness_query
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.health.alerts import ALERT_URL, alert_channel
from techtrend.tasks.health.online import Verdict, probe_sources
from techtrend.tasks.ingest.fetch import removed_sources
from techtrend.tasks.runtime.context import Context, reading
from techtrend.tasks.runtime.dask_map import ClusterMap

_SPARE_BYTES = 200e6
# Patents come out weekly and are fetched monthly; markets close for long weekends.
_STALE_AFTER_DAYS = {"news": 3, "prices": 7, "patents": 62}


class Check(NamedTuple):
    name: str
    result: Literal["ok", "note", "problem"] | Verdict
    """A problem makes runs fail or exposes a secret. A note is something that could be better."""
    finding: str

    @property
    def failed(self) -> bool:
        return self.result in ("problem", "refused", "changed")


def check_home(home: Home, *, online: bool = False) -> Iterator[Check]:
    yield _check_folder(home)
    yield from _check_secrets(home)
    yield from _check_inputs(home)
    try:
        settings = load_settings(home)
    except TechtrendError as error:
        yield Check("settings", "problem", str(error))
        return
    found = str(home.settings_file) if home.settings_file.exists() else "The defaults; `techtrend init` writes a file."
    yield Check("settings", "ok", found)
    yield from _check_tools(settings)
    yield _check_alerts(home)
    context = reading(even_if_empty=True, home=home.root)
    if online and not settings.offline:
        yield from map(Check._make, probe_sources(context))
        return
    if online:
        yield Check("sources", "note", "None was asked, since `offline` is set.")
    yield _check_patent_keys(home)
    yield from _check_last_fetches(context)


def _check_folder(home: Home) -> Check:
    nearest = next(folder for folder in (home.root, *home.root.parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        return Check("home", "problem", f"Cannot write in {nearest}. Mend that, or choose another folder with --home.")
    free = shutil.disk_usage(nearest).free
    # Each new snapshot is a whole copy, written beside the old one.
    needed = _SPARE_BYTES + (home.warehouse.stat().st_size if home.warehouse.exists() else 0)
    if free < needed:
        return Check("home", "problem", f"{free / 1e6:,.0f} MB are free in {nearest}. A run needs {needed / 1e6:,.0f}.")
    return Check("home", "ok", f"{home.root}, with {free / 1e9:,.1f} GB free.")


def _check_secrets(home: Home) -> Iterator[Check]:
    if home.secrets_file.exists() and home.secrets_file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        yield Check("secrets", "problem", f"Other users can open {home.secrets_file}. Give it mode 600 with chmod.")


def _check_inputs(home: Home) -> Iterator[Check]:
    days_old = {}
    if home.warehouse.exists() or home.snapshot.exists():
        try:
            days_old = Warehouse(home).frame(freshness_query()).set_index("kind")["days_old"].dropna().to_dict()
        except TechtrendError as error:
            yield Check("warehouse", "problem", str(error))
            return
    for kind, limit in _STALE_AFTER_DAYS.items():
        remedy = f"`techtrend ingest {kind}` fetches them, or put files in {home.inbox(kind)}."
        if kind not in days_old:
            yield Check(kind, "note", f"No rows are loaded. {remedy}")
        elif days_old[kind] > limit:
            yield Check(kind, "note", f"The newest rows are {days_old[kind]:,} days old. {remedy}")
        else:
            yield Check(kind, "ok", f"The newest rows are {max(days_old[kind], 0)} days old.")


def _check_last_fetches(context: Context) -> Iterator[Check]:
    if not context.home.warehouse.exists():
        return
    # A warehouse that cannot be read has been reported with the inputs.
    with suppress(TechtrendError):
        removed = removed_sources(context)
        for row in read_sources(context.warehouse):
            if row.state == "stale" and row not in removed:
                result: Literal["note", "problem"] = "note" if row.chosen is False else "problem"
                yield Check(row.source, result, f"Its last fetch failed. {row.problem}")


def _check_patent_keys(home: Home) -> Check:
    if ready := [service for service, names in TOKENS.items() if all(map(home.secret, names))]:
        return Check("patent keys", "ok", f"Set for {' and '.join(ready)}.")
    ways = ", or ".join(f"{' and '.join(names)} for {service}" for service, names in TOKENS.items())
    return Check(
        "patent keys", "note", f"Patents come only from files. To fetch them, set {ways}, in {home.secrets_file}."
    )


def _check_tools(settings: Settings) -> Iterator[Check]:
    yield _attempt("encoder", settings.encoder, lambda: embed(settings.encoder, settings.encoder_device, ["a battery"]))
    yield _attempt("tagger", str(settings.tagger or "en_core_web_sm"), lambda: load_tagger(settings.tagger))
    if settings.dask_scheduler:
        with closing(ClusterMap(settings.dask_scheduler)) as cluster:
            yield _attempt("dask", settings.dask_scheduler, lambda: list(cluster(abs, [1])))


def _check_alerts(home: Home) -> Check:
    channel = alert_channel(home)
    if channel is None:
        return Check("alerts", "note", f"Nobody is told of failures. Set {ALERT_URL} in {home.secrets_file}.")
    if not channel:
        return Check(
            "alerts", "problem", f"Apprise does not understand {ALERT_URL}. `apprise --details` lists the forms."
        )
    return Check("alerts", "ok", ", ".join(str(service.service_name) for service in channel))


def _attempt(name: str, subject: str, action: Callable[[], object]) -> Check:
    try:
        action()
    except TechtrendError as error:
        return Check(name, "problem", str(error))
    return Check(name, "ok", f"{subject} works.")
