"""Days of `serve` in simulated time: its own flows and feed reader, against the loopback services.

Only the scheduler is left out. Each night the run's state, the alerts and `status` must tell what really happened.
"""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import techtrend
from techtrend.core import run
from techtrend.core.privacy import feed_name
from techtrend.core.settings.sources import SourceSettings
from techtrend.flows.connection import connected, quiet_console
from techtrend.flows.server import server_for_run
from techtrend.sources import http
from techtrend.sources.services import hacker_news, yahoo
from techtrend.tasks.health.alerts import ALERT_URL
from techtrend.tasks.ingest.feed_reader import FeedReader
from techtrend.tasks.runtime.locks import announcing
from tests.services.loopback import Services
from tests.services.server import Fake, Response, Server
from tests.services.yahoo import Share

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
FEED_ITEMS = 10
OUTAGE = 4 * HOUR
SETTINGS = "[schedules]\nretry_seconds = [0]\n[sources]\nprice_years = 2\nnews_days = 10\n"


@dataclass(frozen=True)
class Expected:
    state: str = "Completed"
    outcome: str = "clean"
    failed_steps: set = field(default_factory=set)
    stale: set = field(default_factory=set)


class Clock(datetime):
    time = None

    @classmethod
    def now(cls, tz=None):
        return cls.time.replace(tzinfo=tz)


def simulate(patch):
    patch.setattr(run, "datetime", Clock)
    patch.setattr(run, "date", type("Calendar", (), {"today": lambda: Clock.time.date()}))
    patch.setattr(http, "BACK_OFF_SECONDS", (0, 0))
    patch.setattr(hacker_news, "GAP_SECONDS", 0)
    # The loopback feeds stand in for the default ones, which are real sites.
    patch.setattr(SourceSettings, "chose", lambda sources, *keys: keys != ("feeds",))


@contextmanager
def serving(home, nights):
    """It begins so long ago that the last night is over by now, since other libraries keep the real time."""
    alerts, first_night = Fake(), run.utc_now().replace(hour=5, minute=0, second=0, microsecond=0) - nights * DAY
    with Services().fill() as services, Server(alerts=alerts), pytest.MonkeyPatch.context() as patch:
        home.create()
        month = Month(home, services, alerts, first_night)
        for name, value in month.environment.items():
            patch.setenv(name, value)
        simulate(patch)
        with server_for_run(home) as server, connected(server), announcing(home, server.api_url), quiet_console():
            yield month


class Month:
    def __init__(self, home, services, alerts, first_night):
        self.home, self.services, self.alerts, self.first_night = home, services, alerts, first_night
        self.patents, self.dead_feed = services.lens.patents[::4], feed_name(services.atom.url)
        # Every firm is followed, and two have shares, too new for a model to be trained on them.
        tickers = services.reference[:2]
        self.closes = {ticker: Share.synthetic(ticker, run.utc_now().date(), 90).closes for ticker in tickers}
        services.reference = []
        services.watchlist = [
            {"name": firm["name"], "ticker": firm["ticker"] if firm["ticker"] in tickers else None}
            for firm in services.watchlist
        ]
        services.rss.size = FEED_ITEMS
        services.atom.fail(Response(status=404))
        home.settings_file.write_text(SETTINGS)
        self.environment = services.environment | {
            "TECHTREND_HOME": str(home.root),
            "TECHTREND_SOURCES__WORDPRESS": "[]",
            ALERT_URL: alerts.url.replace("http", "json", 1),
        }

    def live(self, nights, mishaps, hours_between_reads):
        """`mishaps` names what goes wrong on which night. The first night has a monthly run, as has that of a kill.

        A typo must follow a quiet night, since a run that does not start withdraws no earlier error.
        """
        self._move_to(self.first_night)
        reader = FeedReader(self.home)
        for night in range(nights):
            mishap, tonight = mishaps.get(night), self.first_night + night * DAY
            # So a typo stands for a whole day, and is mended on the morning after.
            self.home.settings_file.write_text(SETTINGS + "fedes = []\n" * (mishap == "typo"))
            for hours in range(hours_between_reads, 25, hours_between_reads) if night else ():
                self._move_to(tonight - DAY + hours * HOUR)
                if mishap == "outage" and tonight - Clock.time < OUTAGE:
                    for service in self._living():
                        service.fail(Response(status=503))
                reader.read()
            if mishap == "rate limit":
                self.services.yahoo.fail(Response(b"Too Many Requests", 429))
            if mishap == "kill":
                self._kill_a_monthly_run()
            self._check_night("nightly" if night else "monthly", mishap)
            for service in self._living():
                service.faults.clear()
            yield night, mishap
        self._check_end(made_up=list(mishaps.values()).count("kill"), reads=nights * 24 / hours_between_reads)

    def _living(self):
        return self.services.rss, self.services.hacker_news, self.services.yahoo, self.services.lens

    def _move_to(self, now):
        """The feed gains a story an hour, so it holds less than half a day."""
        Clock.time, services = now, self.services
        hours = [self.first_night + n * HOUR for n in range(1 - FEED_ITEMS, (now - self.first_night) // HOUR + 1)]
        services.rss.stories = [(time, f"Feed story {n}") for n, time in enumerate(hours)]
        services.hacker_news.stories = [(time - HOUR / 2, f"Forum story {n}") for n, time in enumerate(hours[::6])]
        services.yahoo.shares = {name: Share(closes[: now - DAY]) for name, closes in self.closes.items()}
        services.lens.patents = [patent for patent in self.patents if patent.published < now.date()]

    def _kill_a_monthly_run(self):
        """In a process of its own, while it waits for patents."""

        def kill(response):
            process.kill()
            return response

        self.services.lens.fail(kill, times=1)
        command = [sys.executable, "-m", "tests.flows.month", str(Clock.time)]
        process = subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True)
        _, complaint = process.communicate()
        assert process.returncode == -9, complaint
        status = techtrend.status(home=self.home.root)
        last = status.tables["last runs"][0]
        assert (last["command"], last["as_of"], last["outcome"]) == ("monthly", Clock.time.date(), "unfinished")
        assert not status.running

    def _check_night(self, command, mishap):
        from techtrend.flows import deployments

        outage = {feed_name(self.services.rss.url), hacker_news.NAME, yahoo.NAME}
        expected = {
            "rate limit": Expected("Incomplete", "1 error", {"fetch prices"}, {yahoo.NAME}),
            "outage": Expected("Incomplete", "3 errors", {"fetch news", "fetch prices"}, outage),
            "typo": Expected("Failed", "did not start", {"settings"}),
        }.get(mishap, Expected())
        told = len(self.alerts.requests)

        state = getattr(deployments, command)(return_state=True)

        status, today = techtrend.status(home=self.home.root).tables, Clock.time.date()
        last, inputs = status["last runs"][0], {row["kind"]: row for row in status["inputs"]}
        found = Expected(
            state.name,
            last["outcome"],
            {error["step"] for error in status.get("open errors", [])},
            {row["source"] for row in status["sources"] if row["state"] == "stale"} ^ {self.dead_feed},
        )
        assert found == expected, (today, found, state.message)
        assert (last["command"], last["as_of"]) == ("monthly" if mishap == "kill" else command, today)
        for kind, column in (("news", "published_at"), ("prices", "date")):
            [(newest,)] = self._sql(f"SELECT max({column})::DATE FROM {kind}")
            assert (inputs[kind]["newest_row"], inputs[kind]["days_old"]) == (str(newest), (today - newest).days)
        # One alert for a night that went wrong and none for any other, so none of a finding.
        alerts = [json.loads(request.body)["message"] for request in self.alerts.requests[told:]]
        assert alerts == ([] if state.is_completed() else [state.message]), (today, alerts)

    def _check_end(self, made_up, reads):
        published = sorted(title for _, title in self.services.rss.stories + self.services.hacker_news.stories)
        assert sorted(title for (title,) in self._sql("SELECT title FROM news")) == published
        assert self._sql("SELECT count(*) FROM steps WHERE step = 'trends'") == [(1 + made_up,)]
        assert self._sql("FROM latest.findings"), "with no findings, none could be repeated"
        assert self._sql("SELECT name, novelty FROM history.findings WHERE novelty IS NOT NULL") == []
        assert self._sql("SELECT name, change FROM history.trend_changes") == []
        assert len(self.services.atom.requests) < reads / 2, "the dead feed was given no rest"

    def _sql(self, query):
        return techtrend.sql(query, home=self.home.root).rows


if __name__ == "__main__":
    from techtrend.flows.deployments import monthly

    Clock.time = datetime.fromisoformat(sys.argv[1])
    simulate(pytest.MonkeyPatch())
    monthly()
