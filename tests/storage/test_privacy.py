"""A feed's path and query, and the contact for the SEC, are kept nowhere but in the settings file."""

import json
import stat

import duckdb
import pytest

import techtrend
from techtrend.core.privacy import feed_name, outlet, without_address
from techtrend.sources.services.feeds import _public
from techtrend.storage.warehouse import Warehouse
from tests.storage.test_formats import write_format

FEEDS = {
    "https://feeds.example.org/private/PATHTOKEN111/rss.xml": "example.org/private/PATHTOKEN111",
    "https://example.org/rss?key=QUERYTOKEN333": "example.org?key=QUERYTOKEN333",
    "https://example.org/rss?BAREQUERY444": "example.org?BAREQUERY444",
}
"""Each with the name that format 1 gave its stories."""
CONTACT = "Made Up madeup@example.org"
SECRETS = ("PATHTOKEN111", "QUERYTOKEN333", "BAREQUERY444", "madeup@")


def leaks(home):
    """In the bytes of any file, or in any table, since a table's text may be stored compressed."""
    files = [path for path in home.root.rglob("*") if path.is_file() and path != home.settings_file]
    texts = [path.read_bytes().decode("latin-1") for path in files]
    with duckdb.connect(home.snapshot, read_only=True) as connection:
        for (table,) in connection.execute("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall():
            texts.append(str(connection.execute(f"FROM {table}").fetchall()))
    return [secret for secret in SECRETS if any(secret in text for text in texts)]


def test_a_new_home_is_its_owners_alone(home):
    techtrend.init(home=home.root)
    assert stat.S_IMODE(home.root.stat().st_mode) == 0o700


@pytest.mark.parametrize(("holds", "mode"), [("techtrend.toml", 0o700), ("holiday.jpg", 0o755)])
def test_a_folder_that_was_made_by_hand_is_closed_unless_it_serves_something_else(home, holds, mode):
    home.root.mkdir()
    home.root.chmod(0o755)
    (home.root / holds).touch()
    home.create()
    assert stat.S_IMODE(home.root.stat().st_mode) == mode


def test_a_run_records_no_address_and_no_contact(home):
    home.create()
    feeds = json.dumps(list(FEEDS))
    home.settings_file.write_text(
        f'[sources]\nfeeds = {feeds}\n[next_day]\nsec_contact = "{CONTACT}"\n'
        f'[fields.own]\nabout = "cells"\nfeeds = {feeds}'
    )
    techtrend.run(home=home.root, offline=True)
    assert leaks(home) == []
    [(recorded,)] = techtrend.sql("SELECT settings->>'$.sources.feeds[0]' FROM runs LIMIT 1", home=home.root).rows
    assert recorded == feed_name(next(iter(FEEDS)))


def test_feeds_of_one_site_have_different_names_and_its_main_feed_shares_the_sites():
    assert len({feed_name(url) for url in FEEDS} | {outlet(url) for url in FEEDS}) == 3
    assert outlet("https://www.example.org/feed/") == outlet("https://example.org") == "example.org"


@pytest.mark.parametrize("url", FEEDS)
def test_a_servers_echo_of_the_address_is_cleared(url):
    said = without_address(f"{url} answered 404: no {url.split('.org')[1]} here", url)
    assert said.startswith(f"{feed_name(url)} answered 404") and not any(secret in said for secret in SECRETS)


def test_the_migration_clears_every_copy_and_keeps_the_feeds_working(home):
    write_format(home, 1)
    first, *others = FEEDS
    settings = {
        "sources": {"feeds": others},
        "fields": {"own": {"feeds": [first]}},
        "next_day": {"sec_contact": CONTACT},
    }
    with duckdb.connect(home.warehouse) as old:
        old.execute("UPDATE runs SET settings = ?", [json.dumps(settings)])
        for number, (url, name) in enumerate(FEEDS.items(), start=2):
            problem = f"{url} answered 404: Cannot GET {url.split('.org')[1]}."
            old.execute(f"""
                INSERT INTO loads VALUES ({number}, now(), 'news', '{name}', 'feed', '{url}', '{number}', 1, 1, NULL);
                INSERT INTO observed.news
                    VALUES (now(), 'Story {number}', NULL, NULL, '{name}', {number}, NULL, {number}, now());
                INSERT INTO rejected_rows VALUES ({number}, 1, 'no title', '{json.dumps({"source": name})}');
                INSERT INTO watermarks VALUES ('feed {url}', 'mark {number}', now());
                INSERT INTO sources VALUES ('news', '{url}', 'stale', now(), NULL, '{problem}', NULL, NULL);
                INSERT INTO computed.notices VALUES ('fetch news', 'error', '{url}', '{problem}', 1);
                INSERT INTO computed.notices VALUES ('bursts', 'info', NULL, 'Mostly from {name}.', 1)
            """)
    home.snapshot.write_bytes(home.warehouse.read_bytes())
    assert leaks(home) == list(SECRETS)
    assert [row["source"] for row in techtrend.status(home=home.root).tables["sources"]].count(feed_name(first)) == 1
    assert leaks(home) == []
    marks = dict(Warehouse(home).frame("SELECT name, value FROM watermarks").itertuples(index=False))
    assert marks[f"feed {feed_name(first)}"] == "mark 2"
    fed = techtrend.sql(
        "SELECT feed, source FROM feed_stories JOIN news USING (title) WHERE title = 'Story 2'", home=home.root
    )
    assert fed.rows == [(feed_name(first), outlet(first))]


@pytest.mark.parametrize(
    ("feed", "link", "kept"),
    [
        ("private/PATHTOKEN111/rss.xml", "private/PATHTOKEN111/7", None),
        ("feeds/PATHTOKEN111.xml", "7?auth=PATHTOKEN111", None),
        ("rss?key=PATHTOKEN111", "7?key=PATHTOKEN111", "https://example.org/7"),
        ("clean-energy/rss?key=PATHTOKEN111", "clean-energy/7", "https://example.org/clean-energy/7"),
    ],
)
def test_a_story_does_not_repeat_its_feeds_token(feed, link, kept):
    feed = f"https://example.org/{feed}"
    story = _public({"title": "Cells", "url": f"https://example.org/{link}", "summary": f"Yours: {feed}"}, feed)
    assert story["url"] == kept and "PATHTOKEN111" not in str(story)
