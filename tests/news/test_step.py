import itertools
import tomllib

import pandas as pd
import pytest

import techtrend
from techtrend.core.errors import InputError
from tests.news.headlines import day, stories, together

pytestmark = pytest.mark.usefixtures("with_warehouse")


def planted(subjects, endings, days):
    titles = [f"{subject} {ending}" for ending, subject in itertools.product(endings, subjects)]
    return pd.DataFrame({"published_at": [day(days[n % len(days)]) for n in range(len(titles))], "title": titles})


NEWS = together(
    stories(per_day=12),
    planted(
        ["Sodium battery", "Nvidia backs a sodium battery that"],
        ["charges in minutes", "stores more energy", "powers electric cars", "outlasts its rivals",
         "enters mass production", "works in the cold", "cuts pack weight", "survives many cycles"],
        range(380, 400),
    ),
    planted(
        ["Election", "Referendum"],
        ["divides parliament", "worries voters", "unseats the president", "ends in a coalition", "draws protests",
         "tests the opposition", "splits the senate", "lifts the governor"],
        range(388, 394),
    ),
    planted(
        ["Zentrix Systems"],
        ["raises a large round", "hires a finance chief", "buys a rival firm", "opens an office in Oslo",
         "says that sales doubled", "sues a supplier", "cuts its prices", "signs a deal with a port"],
        range(392, 398),
    ),
)  # fmt: skip


def load(home, news, settings=""):
    home.settings_file.write_text(settings)
    news.to_parquet(home.root / "news.parquet")
    techtrend.ingest("news", home.root / "news.parquet", home=home.root)


def query(home, text):
    return techtrend.sql(text, home=home.root).rows


def test_themes_companies_and_headlines(home):
    load(home, NEWS, '[[watchlist]]\nname = "Acme Cells"')
    found = techtrend.bursts(home=home.root, as_of=day(399))

    [technology] = found.themes.query("technology_rank == 1").itertuples()
    assert {"sodium battery", "nvidia"} <= {term.lower() for term in technology.terms}
    assert (technology.state, technology.companies) == ("under way", ["Nvidia"])
    assert set(technology.headlines) <= set(NEWS.title)
    [politics] = found.themes[found.themes.name.str.contains("election", case=False)].itertuples()
    assert set(politics.terms) == {"Election", "Referendum"}, "they share no story, only their meaning"
    assert politics.technology < 0.2 and pd.isna(politics.technology_rank)

    assert query(home, "SELECT company, ticker, rank, selected, reason[:17] FROM company_signals ORDER BY rank") == [
        ("Nvidia", "NVDA", 1, True, "Burst in the news"),
        ("Acme Cells", None, 2, True, "On your watchlist"),
    ]
    titles = query(home, "SELECT title FROM company_signals JOIN burst_headlines USING (burst_id)")
    assert len(titles) == 8 and all("Nvidia" in title for (title,) in titles)
    assert query(home, "SELECT sum(stories), sum(stories) FILTER (bursting) FROM company_attention") == [(8, 8)]
    assert found.notices == []


def test_the_review_lists_line_follows_the_organisation(home):
    load(home, NEWS)
    [entry] = techtrend.bursts(home=home.root, as_of=day(399)).review.watchlist_entry
    assert tomllib.loads(entry) == {"watchlist": [{"name": "Zentrix Systems"}]}

    home.settings_file.write_text(entry + "\nalways = false")
    found = techtrend.bursts(home=home.root, as_of=day(399))
    assert found.review.empty
    assert found.companies.set_index("company").reason["Zentrix Systems"].startswith("Burst in the news")

    home.settings_file.write_text(entry + "\nignore = true")
    found = techtrend.bursts(home=home.root, as_of=day(399))
    assert found.review.empty and "Zentrix Systems" not in set(found.companies.company)


@pytest.mark.parametrize("options", [{}, {"method": "macd", "since": "2021-06-01"}])
def test_adding_later_rows_changes_nothing(home, options):
    load(home, NEWS)
    before = techtrend.bursts(home=home.root, as_of=day(399), **options)
    load(home, stories("Nvidia election {}", days=range(400, 450), source="later"))
    after = techtrend.bursts(home=home.root, as_of=day(399), **options)
    assert len(before.bursts)
    for table in ("bursts", "themes", "companies", "headlines", "review"):
        pd.testing.assert_frame_equal(getattr(before, table), getattr(after, table))


def test_with_no_news_the_watchlist_is_still_selected(home):
    home.settings_file.write_text('[[watchlist]]\nname = "Intel"')
    [notice] = techtrend.bursts(home=home.root).notices
    assert "techtrend ingest news" in notice.message
    assert query(home, "SELECT company, ticker, selected FROM company_signals") == [("Intel", "INTC", True)]


@pytest.mark.parametrize("method", ["kleinberg", "macd"])
@pytest.mark.parametrize("titles", [["Nvidia"], ["?"], ["Acme is hiring"], [f"Nvidia chip {n}" for n in range(9)]])
def test_tiny_and_stale_news(home, titles, method):
    load(home, pd.DataFrame({"published_at": day(0), "title": titles}))
    found = techtrend.bursts(home=home.root, method=method)
    assert found.bursts.empty and found.companies.empty
    assert "The newest story is from 2021-01-04" in found.notices[0].message


def test_a_span_that_ends_before_it_starts_is_refused(home):
    with pytest.raises(InputError, match="later than the as-of date"):
        techtrend.bursts(home=home.root, since="2022-01-01", as_of="2021-01-01")


def test_the_command(home, printed):
    load(home, NEWS)
    shown = printed("bursts", "--as-of", "2022-02-07")
    for expected in ("NVDA", "Technology themes", "under way", 'name = "Zentrix Systems"'):
        assert expected in shown
