import shutil
from types import SimpleNamespace

import pytest

from techtrend.core.errors import TransientSourceError
from techtrend.core.run import utc_now
from techtrend.core.settings.sources import SourceSettings
from techtrend.sources import http
from techtrend.sources.services import hacker_news, wordpress
from techtrend.tasks.chain import notices_of
from techtrend.tasks.ingest.fetch import fetch
from techtrend.tasks.runtime.context import open_run
from tests.services.loopback import Services


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(http, "BACK_OFF_SECONDS", (0, 0))
    monkeypatch.setattr(hacker_news, "GAP_SECONDS", 0)
    monkeypatch.setattr(wordpress, "GAP_SECONDS", 0)


@pytest.fixture
def services(monkeypatch):
    with Services() as started:
        for name, value in started.environment.items():
            monkeypatch.setenv(name, value)
        yield started


class Fetched:
    """One fetch, and what the home holds after it."""

    def __init__(self, context, kind):
        self._context, self.loads, self.raised = context, [], None
        try:
            self.loads = fetch(context, kind)
        except TransientSourceError as error:
            self.raised = error
        self.rows, self.notices = context.read(kind), notices_of(context)
        self.errors = [notice.sentence for notice in self.notices if notice.level == "error"]

    def table(self, name):
        return self._context.warehouse.frame(f"FROM {name}")

    @property
    def watermarks(self):
        return self.table("watermarks").set_index("name")["value"].to_dict()

    @property
    def sources(self):
        return self.table("sources").set_index("source")


@pytest.fixture
def fetched(home, services, empty_warehouse):
    """Keywords other than the run's options are keys of [sources]."""
    home.create()
    shutil.copy(empty_warehouse, home.warehouse)

    def run(kind, *, as_of=None, field=None, offline=None, **sources):
        with open_run("ingest", {"sources": sources}, home=home.root, as_of=as_of, field=field, offline=offline) as run:
            return Fetched(run, kind)

    return run


@pytest.fixture
def clock(monkeypatch):
    """Set `clock.now` to move the time of fetches and pauses."""
    time = SimpleNamespace(now=utc_now().replace(microsecond=0))
    for module in ("tasks.ingest.jobs", "storage.sources"):
        monkeypatch.setattr(f"techtrend.{module}.utc_now", lambda: time.now)
    return time


@pytest.fixture
def by_default(monkeypatch):
    """The loopback sources count as defaults. The real defaults cannot be used, since they are the real services."""
    monkeypatch.setattr(SourceSettings, "chose", lambda sources, *keys: False)


@pytest.fixture
def settings(home):
    home.create()
    return home.settings_file.write_text
