from pathlib import Path

import pytest

import techtrend
from techtrend.core.errors import InputError
from techtrend.core.run import utc_now
from techtrend.sources.sample import write_sample


def trend_of(technology, trends):
    """The trend that most of the technology's families are in, told by their CPC classes."""
    groups = {code.partition("/")[0] for code in technology.cpc}
    own = trends[[codes[0] in groups for codes in trends["top_cpc"]]]
    return own.loc[own["families"].idxmax()]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_planted_trends_are_recovered(home, seed):
    world = write_sample(home, seed, utc_now().date())
    for kind in ("news", "patents"):
        techtrend.ingest(kind, home.inbox(kind), home=home.root)
    trends = techtrend.trends(home=home.root).trends
    rising, fading, big = (trend_of(planted, trends) for planted in (world.rising, world.fading, world.big))
    assert (rising["rank"], rising["status"]) == (1, "rising")
    assert (fading["growth"], fading["status"]) == (trends["growth"].min(), "fading")
    assert big["families"] == trends["families"].max() and big["status"] not in ("rising", "fading")
    selected = techtrend.sql("SELECT company FROM company_signals WHERE selected", home=home.root).rows
    assert {name for (name,) in selected} == {firm.name for firm in world.firms if firm.bursting}


def test_the_demo_ends_with_the_path_of_a_brief_that_says_it_is_synthetic(home, cli):
    printed = cli("demo").stdout
    brief = Path(printed.split()[-1])
    assert brief.parent == home.reports
    for text in (printed, brief.read_text()):
        assert "synthetic" in text.lower() and "no price signal" in text.lower()
    assert not techtrend.sql("FROM notices WHERE level = 'error'", home=home.root).rows
    assert techtrend.sql("SELECT count(DISTINCT ticker) FROM forecasts", home=home.root).rows == [(4,)]


def test_the_demo_never_mixes_with_real_data(home):
    techtrend.init(home=home.root)
    with pytest.raises(InputError, match="new folder"):
        techtrend.demo(home=home.root)
    assert not any(path.is_file() for path in home.root.glob("inbox/*/*"))
