"""A `map` that runs on a Dask cluster. Only pure calls go there, so workers need no shared disk and never write."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from itertools import islice
from typing import TYPE_CHECKING, Any

from techtrend.core.errors import SettingsError, TechtrendError

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 5
# Long enough for a killed worker to be restarted.
_REPLACEMENT_SECONDS = 60
_CALLS_AHEAD_PER_THREAD = 4


class ClusterError(TechtrendError):
    """The Dask cluster cannot do the work."""


class ClusterMap:
    """Connects on first use, so a run with nothing heavy to do needs no cluster."""

    def __init__(self, scheduler: str) -> None:
        self.scheduler = scheduler
        self._client: Client | None = None

    def __call__(self, function: Callable[[Any], Any], items: Iterable[Any], /) -> Iterator[Any]:
        client = self._connected()
        submitted = (client.submit(function, item, pure=False) for item in items)
        # A few calls ahead of the reader: enough to keep every worker busy, without holding all results at once.
        waiting = deque(islice(submitted, _CALLS_AHEAD_PER_THREAD * max(1, sum(client.nthreads().values()))))
        while waiting:
            waiting.extend(islice(submitted, 1))
            yield self._result(client, waiting.popleft())

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _connected(self) -> Client:
        if self._client is None:
            try:
                from distributed import Client
            except ImportError:
                raise SettingsError(
                    "`dask_scheduler` is set, but Dask is not installed. Add the extra [dask]."
                ) from None
            try:
                self._client = Client(self.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise self._failure(f"cannot be reached ({error})") from error
        self._check_workers(self._client)
        return self._client

    def _check_workers(self, client: Client) -> None:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise self._failure("has no workers") from None
        ours = version("techtrend")
        for worker, theirs in client.run(version, "techtrend", on_error="return").items():
            # A worker that has just died answers with OSError, and the scheduler is about to drop it.
            if theirs != ours and not isinstance(theirs, OSError):
                raise self._failure(f"has a worker, {worker}, without techtrend {ours}")

    def _result(self, client: Client, future: Future) -> Any:
        last_seen_working = time.monotonic()
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                if future.done():
                    return future.result()
                if client.nthreads():
                    last_seen_working = time.monotonic()
                elif time.monotonic() - last_seen_working > _REPLACEMENT_SECONDS:
                    raise self._failure("has lost all its workers") from None

    def _failure(self, problem: str) -> ClusterError:
        return ClusterError(
            f"The Dask scheduler at {self.scheduler} {problem}. Start workers that have this version of techtrend"
            " (`dask worker ADDRESS`), or unset `dask_scheduler` to work locally."
        )
