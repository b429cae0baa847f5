import pandas as pd
import pytest

from tests.news.headlines import WORDS, bursts_in, day, stories

BACKGROUND = stories()
EVENT = range(200, 210)
both_methods = pytest.mark.parametrize("method", ["kleinberg", "macd"])


def test_a_planted_phrase_bursts_once_whole_and_on_its_days():
    [burst] = bursts_in(BACKGROUND, stories("Sodium ion battery {}", days=EVENT, per_day=3)).itertuples()
    assert (burst.term, burst.start_date, burst.end_date) == ("Sodium ion battery", day(200), day(209))
    assert (burst.stories, burst.state) == (30, "over")
    assert burst.expected_stories == pytest.approx(30 * 230 / 8030)


def test_macd_finds_it_too():
    [burst] = bursts_in(BACKGROUND, stories("Perovskite {}", days=EVENT, per_day=3), method="macd").itertuples()
    assert (burst.term, burst.method, burst.start_date) == ("Perovskite", "macd", day(200))


def test_plurals_hyphens_and_accents_are_one_term():
    spellings = ("Naïve-model {}", "{} naive models", "{}, naïve models")
    [burst] = bursts_in(BACKGROUND, *(stories(text, days=EVENT, per_day=1) for text in spellings)).itertuples()
    assert burst.stories == 30


@pytest.mark.parametrize(
    "template",
    ["{} in March 2021", "Apply HN: {}", "{} - The Daily Bugle", "{} | Bugle", "{} [video]", "Acme is hiring {}"],
)
def test_dates_furniture_and_outlets_do_not_burst(template):
    labelled = stories("Show HN: {}", per_day=2)
    assert bursts_in(BACKGROUND, labelled, stories(template, days=EVENT, per_day=3)).empty


def test_a_subject_before_a_colon_is_no_furniture():
    assert list(bursts_in(BACKGROUND, stories("Graphene: {}", days=EVENT, per_day=3)).term) == ["Graphene"]


def test_a_syndicated_story_counts_once():
    outlets = [f"Outlet{number}" for number in range(30)]
    titles = [f"Graphene plant opens in a quiet mining town - {outlet}" for outlet in outlets]
    copied = pd.DataFrame({"published_at": [day(200 + n % 4) for n in range(30)], "title": titles, "source": outlets})
    assert bursts_in(BACKGROUND, copied).empty
    [burst] = bursts_in(BACKGROUND, copied, stories("Graphene {}", days=EVENT, per_day=2)).itertuples()
    assert burst.stories == 21


@both_methods
@pytest.mark.parametrize("days", [range(300, 400), range(398, 400), range(100)])
def test_adding_or_dropping_a_feed_causes_no_burst(method, days):
    feed = stories("Battery {}", days=days, per_day=10, words=WORDS[:60], source="Battery Weekly")
    assert bursts_in(BACKGROUND, feed, method=method).empty
    assert "Battery" in set(bursts_in(BACKGROUND, feed.assign(source=None)).term)


def test_a_feed_with_no_name_is_known_by_its_site():
    feed = stories("Battery {}", days=range(350, 400), per_day=3)
    linked_earlier = stories(days=range(0, 300, 30), per_day=1)
    site = pd.concat([linked_earlier, feed]).assign(url="https://www.cells.example/story")
    assert bursts_in(BACKGROUND, site).empty


def test_a_real_burst_shows_after_a_feed_is_added():
    feed = stories("Battery {}", days=range(100, 400), per_day=10, source="Battery Weekly")
    event = stories("Battery {}", days=range(350, 356), per_day=25)
    [burst] = bursts_in(BACKGROUND, feed, event).itertuples()
    assert (burst.term, burst.start_date, burst.end_date) == ("Battery", day(350), day(355))


@both_methods
def test_an_outage_or_a_change_in_volume_causes_no_burst(method):
    parts = [(range(150), 2), (range(220, 300), 2), (range(300, 400), 12)]
    frames = [stories(text, days=days, per_day=n * k) for days, n in parts for text, k in (("{}", 9), ("Robot {}", 1))]
    assert bursts_in(*frames, method=method).empty


def test_states():
    bursts = bursts_in(
        BACKGROUND,
        stories("Rising {}", days=range(390, 400), per_day=3),
        stories("Waning {}", days=range(375, 390), per_day=6),
        stories("{} Waning", days=range(390, 400), per_day=1),
        stories("Ended {}", days=range(370, 380), per_day=3),
    )
    assert bursts.set_index("term").state.to_dict() == {"Rising": "under way", "Waning": "fading", "Ended": "over"}


def test_a_companys_names_burst_together():
    names = ("Nvidia {}", "{} GeForce", "{} and CUDA", "英伟达发布 {}")
    bursts = bursts_in(BACKGROUND, *(stories(name, days=EVENT, per_day=1) for name in names))
    assert bursts.query("term == 'Nvidia'")[["company", "stories"]].to_numpy().tolist() == [["Nvidia", 40]]
