"""Registering the deployments and running them as they fall due."""

import os
import signal
import subprocess
import threading
from typing import Any

from prefect import Flow, serve
from prefect.deployments.runner import EntrypointType
from prefect.schedules import Cron

from techtrend.core.errors import TechtrendError
from techtrend.core.settings.schedules import ScheduleSettings
from techtrend.flows import deployments
from techtrend.flows.briefs import BRIEFS
from techtrend.flows.orphans import home_tag
from techtrend.flows.server import Server
from techtrend.tasks.runtime.locks import prefect_folder

POLL_SECONDS = 3


def serve_deployments(server: Server, schedules: ScheduleSettings) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    flows: list[tuple[str, Flow[..., Any], str | None]] = [
        ("nightly", deployments.nightly, schedules.nightly),
        ("monthly", deployments.monthly, schedules.monthly),
        ("ad-hoc", deployments.ad_hoc, None),
    ]
    briefs = f"[All briefs]({BRIEFS}/)\n\n" if server.process else ""
    # Prefect types each as possibly a coroutine, which it is only inside an event loop.
    offered: list[Any] = [
        flow.to_deployment(
            name,
            schedule=Cron(cron, timezone=schedules.timezone, slug=name) if cron else None,
            description=f"{briefs}{flow.description}",
            tags=[home_tag(server.home)],
            # By module, since an installed package has no source file under the working folder.
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for name, flow, cron in flows
    ]
    stopped = threading.Event()
    if server.process:
        threading.Thread(target=_stop_if_it_dies, args=[server.process, stopped], daemon=True).start()
    try:
        # One at a time here, rather than by a limit on the server, whose slot a killed run would keep.
        serve(*offered, limit=1, pause_on_shutdown=False, print_starting_message=False, query_seconds=POLL_SECONDS)
    finally:
        stopped.set()
    if server.process and server.process.poll() is not None:
        log_file = prefect_folder(server.home) / "server.log"
        raise TechtrendError(f"Prefect's server has stopped. See {log_file}, then start `techtrend serve` again.")


def _stop_if_it_dies(process: subprocess.Popen[bytes], stopped: threading.Event) -> None:
    """Without its server the service would look alive and do nothing. Ending lets a supervisor restart it."""
    while not stopped.wait(1):
        if process.poll() is not None:
            os.kill(os.getpid(), signal.SIGTERM)
            return
