"""Stories and their copies. All data here is made up."""

from datetime import date

import pandas as pd
import pytest

from techtrend.core.errors import InputError
from techtrend.sources.files.kinds.news import news_batch

FEED = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>Gazette</title>
<item><title>Caf\xe9 &amp;amp; chips</title><link>https://example.org/a?x=1&amp;copy=2</link>
<pubDate>Fri, 12 Jan 2024 23:30:00 -0500</pubDate>
<description><![CDATA[<p>One <b>bo</b>ld</p><p>&lt;!ENTITY is a word</p><script>x()</script>]]></description></item>
<item><title>Undated</title></item></channel></rss>"""


def stories(*rows):
    names = ("published_at", "title", "url", "summary", "source")
    return news_batch([dict(zip(names, row, strict=False)) for row in rows], "test", "table")


def test_a_saved_feed(parse):
    batch = parse("news", FEED, "feed.txt", "latin-1")
    assert batch.rows.iloc[0, :5].tolist() == [
        pd.Timestamp("2024-01-13 04:30"),
        "Café & chips",
        "https://example.org/a?x=1&copy=2",
        "One bold <!ENTITY is a word",
        "Gazette",
    ]
    assert list(batch.rejected["reason"]) == ["no published_at"]


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        ("Acme&#x27;s  R&amp;D\u00a0lab\u200b", "Acme's R&D lab"),
        ("&lt;i&gt;In vivo&lt;/i&gt; CO<sub>2</sub><br>sensors", "In vivo CO2 sensors"),
        ("Poke\u0301mon \x1b[31mred", "Pokémon red"),
        ("The <dialog> tag and vector<int>", None),
        ("Why </script> breaks Q&notes", None),
        ("NaN", None),
    ],
)
def test_titles_become_plain_text(given, clean):
    assert stories(("2024-01-01", given)).rows["title"].item() == (clean or given)


def test_copies_count_once_with_the_first_date_and_the_richest_fields(merged):
    first = stories(
        ("2024-01-01 08:00", "Acme’s chip is out"), ("2024-01-01 09:00", "Acme’s chip is out", "http://a.org/1")
    )
    second = stories(
        ("2024-01-01 12:00", "ACME'S CHIP IS OUT!", None, "Short", "Gazette"),
        ("2024-01-03 12:00", "New chip from Acme", "https://www.a.org/1/?utm_source=x", "Much longer"),
        ("2025-06-01 12:00", "Acme’s chip is out", "http://a.org/1"),
    )
    expected = [pd.Timestamp("2024-01-01 08:00"), "Acme’s chip is out", "http://a.org/1", "Much longer", "Gazette"]
    assert merged("news", second, first).to_numpy().tolist() == [expected]
    assert merged("news", as_of=date(2024, 1, 2))["summary"].item() == "Short"


def test_what_only_looks_alike_stays_apart(merged):
    batch = stories(
        *[(f"2024-01-0{day}", "Deals of the day") for day in (1, 2)],
        *[("2024-01-01", f"Why {language}?", "https://a.org/") for language in ("C", "C++", "C#")],
        *[("2024-01-01", f"Release {number}", "https://a.org/changes") for number in range(4)],
        *[(f"{year}-01-01", f"Bolt {year}", "https://a.org/bolt") for year in (2022, 2023)],
        *[("2024-01-01", f"Video {number}", f"https://a.org/watch?v={number}") for number in (1, 2)],
    )
    assert len(merged("news", batch)) == len(batch.rows) == 13


def test_a_patent_export_is_not_taken_for_news(parse):
    with pytest.raises(InputError, match="holds patents"):
        parse("news", "Lens ID,Title,Publication Date\n001-X,Widget,2020-01-01\n")


def test_a_page_without_stories_is_an_empty_batch():
    batch = stories()
    assert batch.rows.empty
    assert batch.rejected.empty


def feed_of(*items):
    entries = "".join(f"<item><title>{title}</title><pubDate>{day}</pubDate></item>" for title, day in items)
    return f'<rss version="2.0"><channel><title>Gazette</title>{entries}</channel></rss>'


def test_the_year_one_is_no_date(parse):
    days = ["Mon, 30 Nov -0001 00:00:00 +0000", "Mon, 01 Jan 0001 00:00:00 +0000", "January 1, 0001"]
    batch = parse("news", feed_of(("Dated", "4 Jun 2024 10:00 -0000"), *((day, day) for day in days)), "feed.rss")
    assert (batch.rows["title"].tolist(), len(batch.rejected)) == (["Dated"], 3)


def test_brackets_that_a_feed_left_bare_stay_as_written(parse):
    titles = ["Vec<T> and Option<String>", "If a<b and c>d, R&D wins", "CO<sub>2</sub> capture"]
    batch = parse("news", feed_of(*((title, "2024-06-04") for title in titles)), "feed.rss")
    assert batch.rows["title"].tolist() == [*titles[:2], "CO2 capture"]
