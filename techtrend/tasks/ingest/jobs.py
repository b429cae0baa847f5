"""What a kind's fetcher is given, and what it hands back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any

from techtrend.core.batch import Batch
from techtrend.core.notice import Notice
from techtrend.core.run import utc_now
from techtrend.sources.budget import Budget
from techtrend.sources.http import Http
from techtrend.sources.marks import Covered, Mark
from techtrend.tasks.runtime.context import Context


@dataclass(frozen=True)
class Job:
    """Sources are asked side by side, each in its own thread; one source's jobs run in the order given."""

    source: str
    subject: str | None
    """The company, ticker or series, where a source is asked for several."""
    batches: Iterable[Batch | None]
    """A generator. Each batch is stored before the next is asked for. None gives the source's other jobs a turn."""
    optional: bool = False
    """If the source does not have it, that is a warning and does not make the source stale."""
    chosen: bool = True
    """The user asked for it. If not, any failure is a warning, and a source that keeps failing is given a rest."""


@dataclass(frozen=True)
class Probe:
    """One small question to a source, for `doctor --online`."""

    source: str
    ask: Callable[[], object] | None = None
    """Raises as a fetch would. It may return a batch, or a generator whose first batch is looked at."""
    missing_key: str | None = None
    """In place of `ask`: what to set."""


@dataclass
class Fetch:
    context: Context
    budget: Budget
    watermarks: dict[str, str]
    notices: list[Notice]
    clients: dict[tuple[str, int], Http] = field(default_factory=dict)
    gathered: dict[str, Iterable[Batch]] = field(default_factory=dict)
    """By source: a generator of what its jobs have held back, to be stored when they end, however they end."""

    @property
    def now(self) -> datetime:
        return utc_now()

    @property
    def until(self) -> datetime:
        """UTC: now or, in a replay, the end of its day."""
        run = self.context.run
        return self.now if run.live else datetime.combine(run.as_of + timedelta(days=1), time())

    def mark(self, name: str) -> Mark:
        """A replay has watermarks of its own, so that it never moves those of live runs."""
        if not self.context.run.live:
            name = f"{name} as of {self.context.run.as_of}"
        return Mark(name, self.watermarks.get(name))

    def covered(self, name: str) -> Covered:
        """Shared with replays, which can only add spans that they have really fetched."""
        return Covered(self.shared_mark(name))

    def shared_mark(self, name: str) -> Mark:
        return Mark(name, self.watermarks.get(name))

    def http(self, source: str, connection: int = 0, **options: Any) -> Http:
        """The source's client, which keeps to this fetch's time. `options` are those of `Http`.

        A client serves one thread, so a source that is asked from several numbers its connections.
        """
        if (source, connection) not in self.clients:
            self.clients[source, connection] = Http(source, self.budget, **options)
        return self.clients[source, connection]

    def close(self) -> None:
        for client in self.clients.values():
            client.close()
