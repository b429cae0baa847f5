import pandas as pd

from techtrend.core.tables.patents import TREND_CHANGES
from techtrend.tasks.alerts import ALERT_URL, alert, alert_new_trends
from techtrend.tasks.context import open_run


def test_a_new_trend_is_announced_once(home, httpserver, monkeypatch):
    httpserver.expect_request("/hook").respond_with_data("")
    monkeypatch.setenv(ALERT_URL, f"json://127.0.0.1:{httpserver.port}/hook")
    changes = {"trend_id": ["a", "b"], "name": ["solid\x1b electrolyte", "fax modem"], "change": ["new", "gone"]}

    with open_run("monthly", home=home.root) as context:
        with context.step("trends") as step:
            step.frames[TREND_CHANGES] = pd.DataFrame(changes)
        alert_new_trends(context)
    with open_run("nightly", home=home.root) as context:
        alert_new_trends(context)

    [(request, _)] = httpserver.log
    assert (request.json["title"], request.json["message"]) == ("techtrend: new trends", "solid electrolyte")


def test_an_alert_that_fails_is_logged_without_its_url(home, httpserver, monkeypatch, caplog):
    httpserver.expect_request("/s3cr3t").respond_with_data("no such hook: s3cr3t", status=500)
    monkeypatch.setenv(ALERT_URL, f"json://127.0.0.1:{httpserver.port}/s3cr3t")
    caplog.set_level("DEBUG", "techtrend")

    alert(home, "techtrend: nightly: failed", "why")

    ours = "\n".join(record.getMessage() for record in caplog.records if record.name != "werkzeug")
    assert f"could not be sent. Check {ALERT_URL}" in ours
    assert "s3cr3t" not in ours
