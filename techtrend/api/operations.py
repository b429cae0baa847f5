"""Keeping it running."""

import os
from contextlib import ExitStack
from pathlib import Path

from techtrend.api.chain import set_up
from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home
from techtrend.core.progress import log
from techtrend.core.settings import load_settings
from techtrend.flows.connection import connected
from techtrend.flows.server import PASSWORD, Server, named_url, server_for_schedules
from techtrend.tasks.health.doctor import Check, check_home
from techtrend.tasks.runtime.locks import announcing, serving_url, sole_service, taking_turn


def serve(*, port: int = 4200, home: str | Path | None = None, offline: bool = False) -> None:
    """Start Prefect's server and UI, or join the one in PREFECT_API_URL, and run the schedules until interrupted."""
    folder = Home.locate(home)
    schedules = load_settings(folder).schedules
    for_runs = {"TECHTREND_HOME": str(folder.root)} | ({"TECHTREND_OFFLINE": "1"} if offline else {})
    password_place = "your environment" if os.environ.get(PASSWORD) else folder.secrets_file
    with sole_service(folder), ExitStack() as service:
        # While we have the turn no run is under way, so whatever the server thinks is running was killed.
        with taking_turn(folder):
            set_up(folder)
            server = service.enter_context(server_for_schedules(folder, port))
            service.enter_context(connected(server, **for_runs))
            from techtrend.flows.briefs import BRIEFS
            from techtrend.flows.orphans import crash_orphans
            from techtrend.flows.schedules import serve_deployments
            from techtrend.tasks.ingest.feed_reader import reading_feeds

            crash_orphans(folder, served=True)
            service.enter_context(announcing(folder, server.api_url))
        if server.process:
            ui = server.api_url.removesuffix("/api")
            log.info("The UI is at %s and the briefs are at %s%s/", ui, ui, BRIEFS)
            log.info("Its password is the whole value of %s, in %s.", PASSWORD, password_place)
        else:
            log.info("Joined the Prefect server at %s. The briefs are in %s", server.api_url, folder.reports)
        log.info("Nightly at '%s', monthly at '%s' (%s).", schedules.nightly, schedules.monthly, schedules.timezone)
        with reading_feeds(folder, offline=offline):
            serve_deployments(server, schedules)


def doctor(*, home: str | Path | None = None, online: bool = False) -> list[Check]:
    """Check the home, settings, models, sources and server. Each finding says how to mend it.

    With `online`, each configured source is asked one small question. Without it no data service is contacted.
    """
    folder = Home.locate(home)
    return [*check_home(folder, online=online), _check_server(folder)]


def _check_server(home: Home) -> Check:
    serving = serving_url(home)
    if api_url := serving or named_url(home):
        try:
            with connected(Server(home, api_url, home.secret(PASSWORD))):
                pass
        except TechtrendError as error:
            return Check("schedules", "problem", str(error))
    if serving:
        return Check("schedules", "ok", f"Served at {serving.removesuffix('/api')}.")
    return Check("schedules", "note", "Nothing refreshes the results. Start `techtrend serve`.")
