import json

import pandas as pd
import pytest

from techtrend.core.tables.trends import TREND_CHANGES
from techtrend.tasks.health.alerts import ALERT_URL, alert, alert_new_trends
from techtrend.tasks.runtime.context import open_run
from tests.services.server import Fake, Response, Server


@pytest.fixture
def hook():
    with Server(hook=(fake := Fake())):
        yield fake


def test_a_new_trend_is_announced_once(home, hook, monkeypatch):
    monkeypatch.setenv(ALERT_URL, hook.url.replace("http", "json", 1))
    changes = {"trend_id": ["a", "b"], "name": ["solid\x1b electrolyte", "fax modem"], "change": ["new", "gone"]}

    with open_run("monthly", home=home.root) as context:
        with context.step("trends") as step:
            step.frames[TREND_CHANGES] = pd.DataFrame(changes)
        alert_new_trends(context)
    with open_run("nightly", home=home.root) as context:
        alert_new_trends(context)

    [request] = hook.requests
    told = json.loads(request.body)
    assert (told["title"], told["message"]) == ("techtrend: new trends", "solid electrolyte")


def test_an_alert_that_fails_is_logged_without_its_url(home, hook, monkeypatch, caplog):
    hook.fail(Response(b"no such hook: s3cr3t", 500))
    monkeypatch.setenv(ALERT_URL, hook.url.replace("http", "json", 1) + "/s3cr3t")
    caplog.set_level("DEBUG", "techtrend")

    alert(home, "techtrend: nightly: failed", "why")

    ours = "\n".join(record.getMessage() for record in caplog.records)
    assert f"could not be sent. Check {ALERT_URL}" in ours
    assert "s3cr3t" not in ours
