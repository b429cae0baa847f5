"""Pointing Prefect's client at a server for a while, and leaving the process as it was found."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from techtrend.core.errors import TechtrendError
from techtrend.core.progress import log
from techtrend.flows.server import PASSWORD, Server
from techtrend.tasks.runtime.locks import prefect_folder

START_SECONDS = 300
"""A busy machine can take minutes to start our server. One that has died is noticed at once."""


@contextmanager
def connected(server: Server, meanwhile: Callable[[], None] | None = None, /, **for_children: str) -> Iterator[None]:
    """`meanwhile` is called while a server of ours is still starting.

    `for_children` are more environment variables, for the processes that Prefect starts.
    """
    # Prefect is first imported inside this block, or it would make a home of its own in the user's folder.
    with _environment(server.client_environment | for_children):
        from prefect.context import root_settings_context
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker

        with root_settings_context():
            if meanwhile and server.process:
                meanwhile()
            _await_answer(server)
            try:
                yield
            finally:
                # Task runs and logs are sent in the background, by workers that are tied to this server. Where an
                # event loop runs, as in a notebook, draining them would only return a coroutine; hence the thread.
                with ThreadPoolExecutor(1) as thread:
                    for worker in (EventsWorker, APILogWorker):
                        thread.submit(worker.drain_all, timeout=10).result()


@contextmanager
def logging_to_ui() -> Iterator[None]:
    """Our progress lines also go to the log of the task run that is under way."""
    from prefect.logging.handlers import APILogHandler

    drop_needless_tracebacks()
    handler, level = APILogHandler(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.setLevel(level)
        log.removeHandler(handler)


def drop_needless_tracebacks() -> None:
    """For the rest of the process, since Prefect also logs after a flow has returned."""
    for name in ("prefect.flow_runs", "prefect.task_runs"):
        logging.getLogger(name).addFilter(_keep_record)


def _keep_record(record: logging.LogRecord) -> bool:
    from prefect.exceptions import FailedRun

    if not record.exc_info:
        return True
    error = record.exc_info[1]
    if isinstance(error, TechtrendError):
        record.msg, record.args, record.exc_info = "%s", (str(error),), None
    # Prefect logs a failed state that we return once more, as if it had been raised.
    return not (error is None or isinstance(error, FailedRun))


@contextmanager
def quiet_console() -> Iterator[None]:
    """Keeps Prefect's state changes and tracebacks off the terminal, unless --traceback asks. The UI still has them."""
    logger = logging.getLogger("prefect")
    propagate, logger.propagate = logger.propagate, bool(os.environ.get("TECHTREND_TRACEBACK"))
    silence = logging.NullHandler()
    logger.addHandler(silence)
    try:
        yield
    finally:
        logger.removeHandler(silence)
        logger.propagate = propagate


def _await_answer(server: Server) -> None:
    import httpx
    from prefect.client.orchestration import get_client

    try:
        if server.process:
            httpx.get(f"{server.api_url}/health", timeout=START_SECONDS, trust_env=False).raise_for_status()
        else:
            with get_client(sync_client=True) as client:
                client.hello()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        if server.process:
            problem = f"Prefect's server did not start. See {prefect_folder(server.home) / 'server.log'}."
        elif isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403):
            problem = f"The Prefect server at {server.api_url} refused us. Set {PASSWORD} to its password."
        else:
            problem = f"No Prefect server answers at {server.api_url}. Start it, or unset PREFECT_API_URL."
        raise TechtrendError(problem) from None


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
