import pandas as pd
import pytest

from techtrend.core.notice import Notice
from techtrend.core.tables.trends import TRENDS
from techtrend.tasks.chain import Extent, plan
from techtrend.tasks.runtime.context import open_run

NIGHTLY = Extent(trends=False, scheduled=True)


def steps(home, extent, **options):
    with open_run("test", home=home.root, **options) as context:
        return {step.name: step for step in plan(context, extent)}


def record(home, name, frames=(), notices=()):
    with open_run("test", home=home.root) as context, context.step(name) as step:
        step.frames.update(frames)
        step.notices += notices


@pytest.fixture
def ranked(home):
    trends = pd.DataFrame({"trend_id": ["t1"], "name": ["lidar"], "families": [9], "status": ["rising"]})
    record(home, "trends", {TRENDS: trends})
    return home


def test_a_night_ranks_trends_only_in_a_home_that_has_none(home, request):
    assert {"fetch patents", "trends"} <= steps(home, NIGHTLY).keys()
    night = steps(request.getfixturevalue("ranked"), NIGHTLY)
    assert list(night) == ["inbox", "fetch news", "bursts", "fetch prices", "outlook", "next day", "brief"]
    assert night["outlook"].call.keywords == {"retune": False}


def test_a_night_takes_up_what_the_monthly_run_left_undone(ranked):
    record(ranked, "fetch patents", notices=[Notice("info", "Lens", "The next run carries on.")])
    assert {"fetch patents", "trends"} & steps(ranked, NIGHTLY).keys() == {"fetch patents"}
    record(ranked, "trends", notices=[Notice("error", None, "The trends step failed.")])
    assert "trends" in steps(ranked, NIGHTLY)


def test_a_field_gets_its_patents_before_its_companies_and_the_default_scope_after(home):
    home.create()
    home.settings_file.write_text('[fields.lidar]\nabout = "laser ranging"')
    default = list(steps(home, Extent()))
    in_field = list(steps(home, Extent(shared_inputs=False), field="lidar"))
    assert default.index("bursts") < default.index("fetch patents") < default.index("trends")
    assert in_field[:3] == ["fetch papers", "fetch patents", "bursts"]


def test_optional_sources_are_fetched_once_configured_and_none_offline(home):
    home.create()
    home.settings_file.write_text('[demand]\ntags = ["rust"]\n[next_day]\nfred_series = ["PERMIT"]')
    fetched = {name.removeprefix("fetch ") for name in steps(home, Extent()) if name.startswith("fetch")}
    assert fetched == {"news", "prices", "patents", "posts", "macro"}
    assert not [name for name in steps(home, Extent(), offline=True) if name.startswith("fetch")]


def test_a_replay_retunes_and_the_published_method_gates_trends_on_the_outlook(home):
    replay = steps(home, Extent(), as_of="2020-01-01", preset="paper")
    assert replay["outlook"].call.keywords == {"retune": True}
    assert replay["trends"].needs == ("bursts", "outlook")
    assert steps(home, Extent())["trends"].needs == ("bursts",)
