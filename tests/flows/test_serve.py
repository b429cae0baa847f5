"""The life of one home under `serve`, against the loopback services. Each test starts where the one before ended."""

import json
import shutil
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter, LogFilter
from prefect.states import Scheduled

import techtrend
from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home
from techtrend.core.privacy import feed_name
from techtrend.core.run import utc_now
from techtrend.tasks.runtime.locks import serving_url, taking_turn
from tests.flows.service import Service
from tests.flows.watching import alive, eventually, free_port
from tests.services.loopback import Services
from tests.services.server import Fake, Response, Server

MARKUP = "<img src=x onerror=alert(1)> **bold**"
# Daily, half a day from now in the zone of the settings below.
NOT_SOON = f"0 {(datetime.now(ZoneInfo('Asia/Tokyo')).hour + 12) % 24} * * *"


@dataclass
class Site:
    home: Home
    sources: Services
    alerts: Fake
    port: int = field(default_factory=free_port)
    service: Service | None = None

    def start(self):
        self.home.settings_file.write_text(
            f'[schedules]\nnightly = "{NOT_SOON}"\nmonthly = "{NOT_SOON}"\ntimezone = "Asia/Tokyo"\n'
            "retry_seconds = [0]\n[prices]\ntrials = 1\n[sources]\nprice_years = 2\n"
        )
        alert_url = self.alerts.url.replace("http", "json", 1) + "/s3cr3t"
        # The first test uses up one of the planned nights, and a later one needs three.
        own = {"TECHTREND_APPRISE_URL": alert_url, "PREFECT_SERVER_SERVICES_SCHEDULER_MIN_RUNS": "4"}
        self.service = Service(self.home, self.port, **self.sources.environment, **own)

    def sql(self, query):
        return techtrend.sql(query, home=self.home.root).rows

    def task_runs(self, run):
        wanted = FlowRunFilter(id={"any_": [run.id]})
        found = self.service.client.request(
            "POST", "/task_runs/filter", json={"flow_runs": wanted.model_dump(mode="json")}
        )
        return {task["name"]: task for task in found.json()}

    def logs(self, run):
        return "\n".join(
            log.message for log in self.service.client.read_logs(LogFilter(flow_run_id={"any_": [run.id]}))
        )

    def artifact(self, key):
        found = self.service.client.read_artifacts(artifact_filter=ArtifactFilter(key={"any_": [key]}))
        return max(found, key=lambda artifact: artifact.created)

    def table(self, key):
        return json.loads(self.artifact(key).data)

    def told(self):
        return [json.loads(request.body) for request in self.alerts.requests]

    def hold_in_a_fetch(self, deployment):
        """Starts a run and returns once it waits for a feed that does not answer."""
        asked = threading.Event()

        def silence(_):
            def body():
                asked.set()
                threading.Event().wait(120)
                yield b""

            return Response(body())

        self.sources.rss.fail(silence, times=1)
        run = self.service.trigger(deployment)
        eventually(asked.is_set)
        return run


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    alerts = Fake()
    with Services().fill() as sources, Server(alerts=alerts):
        # Enough to rank trends from, and a third of the time.
        sources.lens.patents = sources.lens.patents[::3]
        site = Site(Home(tmp_path_factory.mktemp("serve") / "home"), sources, alerts)
        site.home.create()
        try:
            yield site
        finally:
            if site.service:
                site.service.stop()


def test_a_scheduled_run_starts_by_itself_and_fills_a_new_home(site):
    site.start()
    service, nightly = site.service, site.service.deployments()["nightly"]
    planned = eventually(lambda: service.runs(deployment_id={"any_": [nightly.id]}))
    first = min(planned, key=lambda run: run.expected_start_time)
    due = first.expected_start_time.astimezone(ZoneInfo("Asia/Tokyo"))
    assert f"{due.minute} {due.hour} * * *" == NOT_SOON
    # Its time is brought forward, which spares the wait for the clock.
    service.client.set_flow_run_state(first.id, Scheduled(scheduled_time=datetime.now(UTC)), force=True)
    eventually(lambda: not service.state(first).is_scheduled())
    # A later test restarts the service, and must find it paused.
    service.client.update_deployment_schedule(nightly.id, nightly.schedules[0].id, active=False)

    assert service.finished(first).is_completed(), service.state(first).message
    first = service.client.read_flow_run(first.id)
    assert first.auto_scheduled
    assert first.name.startswith("nightly 2")
    assert nightly.schedules[0].schedule.timezone == "Asia/Tokyo"
    assert (site.home.reports / "latest.html").exists()
    assert site.sql("FROM watermarks WHERE name LIKE 'last try of %'"), "`serve` read no feed between runs"
    assert site.task_runs(first).keys() == {step for (step,) in site.sql("SELECT step FROM steps")} | {"artifacts"}
    assert "bursts: done in" in site.logs(first)
    ranked = [name for (name,) in site.sql("SELECT name FROM latest.trends ORDER BY rank")]
    assert ranked
    assert [row["name"] for row in site.table("ranked-trends")] == ranked
    assert all(row["share"].endswith("%") for row in site.table("ranked-trends"))
    assert {row["share_recent"][-1] for row in site.table("findings")} == {"%"}
    assert {row["kind"] for row in site.table("rows-loaded")} == {"news", "prices", "patents"}
    assert {row["kind"] for row in site.table("freshness") if row["days_old"] < 7} >= {"news", "prices"}
    assert not site.told()


def test_the_server_is_private_and_says_where_its_password_is(site, monkeypatch):
    service = site.service
    said = service.log.read_text()
    assert f"http://127.0.0.1:{site.port}" in said
    assert str(site.home.secrets_file) in said
    assert httpx.get(f"{service.api_url}/hello").status_code == 401
    listening = [socket.laddr.ip for child in service.process.children() for socket in child.net_connections()]
    assert set(listening) == {"127.0.0.1"}
    status = techtrend.status(home=site.home.root)
    assert (status.serving, status.ui) == (service.api_url, f"http://127.0.0.1:{site.port}")

    with pytest.raises(TechtrendError, match="already running"):
        techtrend.serve(home=site.home.root, port=0)
    other = site.home.root.with_name("other")
    with pytest.raises(TechtrendError, match=f"Cannot listen on port {site.port}"):
        techtrend.serve(home=other, port=site.port)
    monkeypatch.setenv("PREFECT_API_URL", service.api_url)
    with pytest.raises(TechtrendError, match="refused us"):
        techtrend.serve(home=other)


def test_serve_refuses_a_named_server_that_is_not_there(home, monkeypatch):
    """Prefect would fall back to a temporary one, which looks alive and schedules nothing."""
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{free_port()}/api")
    with pytest.raises(TechtrendError, match="No Prefect server answers"):
        techtrend.serve(home=home.root)


def test_a_failing_source_is_retried_and_leaves_the_run_not_clean(site):
    stories_before = site.sql("SELECT count(*) FROM news")[0][0]
    dead = feed_name(site.sources.atom.url)
    site.sources.atom.fail(Response(status=503))
    site.sources.rss.stories.append((utc_now(), "A story that is new tonight"))
    (site.home.inbox("news") / f"{MARKUP}.csv").write_text("published_at,title\n2020-01-01,Old\nnever,Undated\n")
    with site.home.settings_file.open("a") as settings:
        settings.write('[fields.lidar]\nabout = "lidar sensors that measure distance with laser pulses"\n')

    run = site.service.trigger("nightly")
    state = site.service.finished(run)
    site.sources.atom.faults.clear()

    assert (state.name, state.is_failed()) == ("Incomplete", True)
    tasks = site.task_runs(run)
    assert (tasks["fetch news"]["run_count"], tasks["fetch news"]["state_type"]) == (2, "FAILED")
    assert {name for name, task in tasks.items() if task["state_type"] != "COMPLETED"} == {"fetch news"}
    assert {"trends", "trends (lidar)", "brief (lidar)", "inbox (lidar)"} & tasks.keys() == {
        "trends (lidar)",
        "brief (lidar)",
    }
    assert site.sql("SELECT count(*) FROM news") == [(stories_before + 2,)]
    assert "stale" in (site.home.reports / "latest.html").read_text()
    assert (site.home.reports / "latest-lidar.html").exists()
    assert [row["source"] for row in site.table("sources") if row["state"] == "stale"] == [dead]
    assert techtrend.status(home=site.home.root).tables["sources"][0]["state"] == "stale"
    [alert] = site.told()
    assert dead in alert["message"]
    assert not [word for word in ("unexpected exception", "Traceback", "NoneType") if word in site.logs(run)]


def test_only_briefs_are_served_and_only_with_the_password(site):
    (site.home.reports / "notes.html").write_text("private")
    (site.home.reports / "latest-link.html").symlink_to(site.home.settings_file)
    briefs, login = f"http://127.0.0.1:{site.port}/briefs", tuple(site.service.password.split(":"))

    assert httpx.get(f"{briefs}/latest.html", auth=login).content == (site.home.reports / "latest.html").read_bytes()
    for name in ("", "latest.html", "absent.html"):
        for wrong in (None, (login[0], "wrong")):
            refusal = httpx.get(f"{briefs}/{name}", auth=wrong)
            assert (refusal.status_code, "lidar" in refusal.text) == (401, False)
    for name in ("notes.html", "latest-link.html", "..%2Ftechtrend.toml"):
        assert httpx.get(f"{briefs}/{name}", auth=login).status_code == 404


def test_a_link_to_the_index_asks_for_the_password_and_lists_each_fields_newest_brief(site):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        expect.set_options(timeout=60_000)
        page.goto(f"http://127.0.0.1:{site.port}/briefs")
        for password, answer in (("wrong", "That is not the password."), (site.service.password, "Runs and schedules")):
            page.fill("input[type=password]", password)
            page.keyboard.press("Enter")
            expect(page.get_by_text(answer)).to_be_visible()

        default, lidar = page.locator("section").all()
        assert [section.locator("li").count() for section in (default, lidar)] == [1, 0]
        for section, latest in ((default, "latest.html"), (lidar, "latest-lidar.html")):
            name = section.get_by_role("link").first.get_attribute("href").rpartition("/")[2]
            assert (site.home.reports / name).read_bytes() == (site.home.reports / latest).read_bytes()


def test_the_ui_shows_the_run_and_starts_an_ad_hoc_one_that_waits_its_turn(site):
    service, ui = site.service, f"http://127.0.0.1:{site.port}"
    [incomplete] = service.runs(state={"name": {"any_": ["Incomplete"]}})
    with sync_playwright() as playwright, taking_turn(site.home):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        elsewhere = []
        page.route(
            lambda url: not url.startswith(ui), lambda route: (elsewhere.append(route.request.url), route.abort())
        )
        page.goto(ui)
        page.fill("input[type=password]", service.password)
        page.keyboard.press("Enter")
        page.wait_for_url("**/dashboard*")

        page.goto(f"{ui}/v2/runs/flow-run/{incomplete.id}")
        expect(page.get_by_text("Incomplete", exact=True).first).to_be_visible()
        page.goto(f"{ui}/v2/artifacts/artifact/{site.artifact('rows-loaded').id}")
        expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()

        complaints = []
        page.goto(f"{ui}/v2/artifacts/artifact/{site.artifact('brief').id}")
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "Content Security" in line.text and complaints.append(line.text))
        page.get_by_role("link", name="Open the full brief").first.click()
        expect(page.locator("meta[http-equiv=Content-Security-Policy]")).to_be_attached()
        page.reload()
        expect(page.get_by_role("heading", level=1).first).to_be_visible()
        assert page.url.startswith(f"{ui}/briefs/brief-")
        assert not complaints

        page.goto(f"{ui}/v2/deployments/deployment/{service.deployments()['ad-hoc'].id}/run")
        for parameter in ("companies", "as_of", "preset", "field", "offline"):
            expect(page.get_by_text(f"{parameter} (Optional)")).to_be_visible()
        assert not elsewhere

        run = service.trigger("ad-hoc", "My question", companies=["nvda"], as_of="2001-02-03", offline=True)
        eventually(lambda: "Waiting for another run" in site.logs(run))
        assert not site.sql("SELECT * FROM runs WHERE command = 'ad-hoc'")
        asked_before = len(site.sources.hacker_news.requests)

    assert service.finished(run).is_completed()
    assert service.client.read_flow_run(run.id).name == "My question"
    followed = "SELECT as_of_date::VARCHAR, company FROM company_signals JOIN runs USING (run_id, as_of_date)"
    assert site.sql(f"{followed} WHERE command = 'ad-hoc' AND selected") == [("2001-02-03", "Nvidia")]
    assert len(site.sources.hacker_news.requests) == asked_before
    with pytest.raises(httpx.HTTPStatusError, match="Validation failed"):
        service.trigger("ad-hoc", preset="nonsense")


def test_a_killed_run_is_reported_and_does_not_block_the_one_that_waited(site):
    service = site.service
    killed = site.hold_in_a_fetch("nightly")
    waiting = service.trigger("ad-hoc", as_of="2001-02-03", offline=True)
    threading.Event().wait(4)  # Longer than `serve` takes to notice a run that is due.
    assert service.state(waiting).is_scheduled()

    site.alerts.fail(Response(status=500), times=1)

    service.process_of(killed).kill()

    assert service.finished(killed).is_crashed()
    assert service.finished(waiting).is_completed()
    assert site.task_runs(killed)["fetch news"]["state_type"] == "CRASHED"
    assert site.told()[-1]["title"].endswith("crashed")
    eventually(lambda: "could not be sent" in site.logs(killed))
    assert "successfully" not in site.logs(killed)
    assert techtrend.status(home=site.home.root).tables["last runs"][1]["outcome"] == "unfinished"


def test_a_typo_in_the_settings_fails_the_run_in_one_sentence_and_so_does_its_alert(site):
    with site.home.settings_file.open("a") as settings:
        settings.write("keyword = 1\n")
    site.alerts.fail(Response(status=500), times=1)

    run = site.service.trigger("nightly")
    state = site.service.finished(run)

    assert state.is_failed()
    for told in (state.message, site.logs(run)):
        assert "Unknown key 'fields.lidar.keyword'" in told
        assert "could not be sent" in told
        assert "Traceback" not in told
    assert "Unknown key" in techtrend.status(home=site.home.root).tables["open errors"][0]["message"]


def test_after_kill_9_a_restart_has_its_schedules_and_makes_one_run_of_the_missed_ones(site):
    assert site.service.stop() == 0
    site.start()
    service = site.service
    paused = service.deployments()["nightly"]
    assert not paused.schedules[0].active, "the first test paused it, and a restart must respect that"
    service.client.update_deployment_schedule(paused.id, paused.schedules[0].id, active=True)
    nightly = {"any_": [paused.id]}

    def planned():
        runs = service.runs(deployment_id=nightly, state={"type": {"any_": ["SCHEDULED"]}})
        return len(runs) >= 3 and runs

    missed = eventually(planned)
    killed = site.hold_in_a_fetch("nightly")
    for nights_ago, run in enumerate(missed, start=1):
        overdue = Scheduled(scheduled_time=datetime.now(UTC) - timedelta(days=nights_ago))
        service.client.set_flow_run_state(run.id, overdue, force=True)
    children = service.process.children(recursive=True)

    service.process.kill()
    service.stop()
    site.start()
    service = site.service

    assert not any(map(alive, children))
    assert service.state(killed).is_crashed()
    assert site.task_runs(killed)["fetch news"]["state_type"] == "CRASHED"
    assert sorted(service.finished(run).name for run in missed) == ["Completed", "Skipped", "Skipped"]
    for name in ("nightly", "monthly"):
        deployment = service.deployments()[name]
        assert not deployment.paused
        assert [schedule.active for schedule in deployment.schedules] == [True]
    assert "stale" not in {state for (state,) in site.sql("SELECT state FROM sources")}


def test_run_uses_the_server_that_is_up(site):
    techtrend.run(home=site.home.root, as_of="2001-02-03", offline=True)
    [run] = site.service.runs(deployment_id={"is_null_": True})
    assert run.state.is_completed()


def test_a_new_home_on_anothers_server_is_set_up_and_gives_the_briefs_path(site, home, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", site.service.api_url)
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", site.service.password)

    result = techtrend.run(home=home.root, offline=True)

    assert str(result.brief) in site.artifact("brief").data.replace("\\", "")
    assert "/briefs/" not in site.artifact("brief").data
    assert home.settings_file.exists() and home.edits_file.exists() and home.inbox("patents").is_dir()


def test_serve_ends_when_its_server_dies_and_has_left_no_secret_anywhere(site):
    service = site.service
    [server] = service.process.children()
    server.kill()

    assert service.process.wait(timeout=120) == 1
    assert "Prefect's server has stopped" in service.log.read_text()
    assert serving_url(site.home) is None
    written = [service.log, *site.home.root.glob("prefect/*.*"), *site.home.reports.iterdir(), site.home.snapshot]
    for secret in (site.sources.lens.token, "s3cr3t", service.password):
        assert not [path for path in written if secret.encode() in path.read_bytes()]
