import json

import pandas as pd
import pytest

from techtrend.core.notice import Notice
from techtrend.core.scope import Scope
from techtrend.core.tables.findings import FINDINGS
from techtrend.tasks.brief import summary
from techtrend.tasks.health.alerts import ALERT_URL, alert_failure, alert_new_findings
from techtrend.tasks.health.failures import Failure, describe_failures
from techtrend.tasks.runtime.context import open_run
from tests.services.server import Fake, Response, Server

FOUND = pd.DataFrame(
    {
        "finding_id": ["a", "b", "c"],
        "rank": [1, 2, 3],
        "name": ["Lidar", "Fax", "Radar"],
        "confidence": ["clear", "clear", "possible"],
        "novelty": ["newly clear", None, "new"],
        "sentence": ["Lidar\x1b grew.", "Fax grew.", "Radar grew."],
    }
).assign(kind="trend", direction="gained", share_before=0.004, share_recent=0.123)


@pytest.fixture
def hook(monkeypatch):
    with Server(hook=(fake := Fake())):
        monkeypatch.setenv(ALERT_URL, fake.url.replace("http", "json", 1) + "/s3cr3t")
        yield fake


def test_a_new_or_newly_clear_finding_is_announced_once_and_only_for_a_standing_scope(home, hook):
    shown = []
    for scope, analyses in ((Scope(), True), (Scope(), False), (Scope(added_companies=("Acme",)), True)):
        with open_run("test", scope=scope, home=home.root) as context:
            with context.step("trends") as step:
                step.frames |= {FINDINGS: FOUND} if analyses else {}
            alert_new_findings(context)
            shown.append(summary.findings(context))

    [request] = hook.requests
    told = json.loads(request.body)
    assert told["title"] == "techtrend: new findings"
    assert told["message"].splitlines() == ["Newly clear: Lidar grew."]
    assert [table["novelty"].count() for table in shown[:2]] == [2, 0]
    assert shown[1].loc[0, ["share_before", "share_recent"]].tolist() == ["0.4%", "12%"]


def test_an_alert_that_fails_says_so_without_its_url(home, hook, caplog):
    hook.fail(Response(b"no such hook: s3cr3t", 500))
    caplog.set_level("DEBUG", "techtrend")

    message = alert_failure(home, "techtrend: nightly: failed", "Why.")

    assert message == f"Why.\nThe alert 'techtrend: nightly: failed' could not be sent. Check {ALERT_URL}."
    assert "s3cr3t" not in caplog.text


def test_many_dead_feeds_crowd_out_no_other_failure():
    feeds = [Failure("fetch news", None, Notice("error", f"feed {n}", f"feed {n} is gone.")) for n in range(5)]
    others = [
        Failure("fetch prices", None, Notice("error", "Yahoo", "Yahoo answered 429.")),
        Failure("fetch prices", None, Notice("warning", "ACME", "ACME is unknown.")),
        Failure("fetch patents", "lidar", Notice("error", "Lens", "Lens answered 401.")),
    ]
    assert describe_failures(feeds + others).splitlines() == [
        "feed 0 is gone.",
        "feed 1 is gone.",
        "Also failed in fetch news: feed 2, feed 3, feed 4.",
        "Yahoo answered 429.",
        "In lidar: Lens answered 401.",
    ]
