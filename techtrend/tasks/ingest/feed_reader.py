"""The thread of `serve` that reads the feeds between runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from techtrend.core.errors import SettingsError
from techtrend.core.home import Home
from techtrend.core.progress import log
from techtrend.sources.services.feeds import SHORTEST_INTERVAL
from techtrend.storage.loads import Load
from techtrend.tasks.ingest.due_feeds import read_due_feeds
from techtrend.tasks.runtime.context import reading


class FeedReader:
    def __init__(self, home: Home, *, offline: bool = False) -> None:
        self._home, self._offline = home, offline
        self._context = reading(even_if_empty=True, home=home.root, offline=offline)

    def read(self) -> list[Load]:
        # The next run reports a mistake in the settings. Until it is mended the last good ones hold, since a story
        # that has left its feed cannot be fetched later.
        with suppress(SettingsError):
            self._context = reading(even_if_empty=True, home=self._home.root, offline=self._offline)
        return read_due_feeds(self._context)


@contextmanager
def reading_feeds(home: Home, *, offline: bool = False) -> Iterator[None]:
    reader, stopped = FeedReader(home, offline=offline), threading.Event()

    def keep_reading() -> None:
        while not stopped.is_set():
            try:
                reader.read()
            except Exception as error:  # A full disk, say. If this thread ended, stories would be lost in silence.
                log.warning("The feeds were not read: %s", error)
            stopped.wait(SHORTEST_INTERVAL.total_seconds())

    threading.Thread(target=keep_reading, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
