"""Which results a brief shows, what it says of them, and where it is kept."""

import re
from datetime import timedelta

import pandas as pd
import pytest

import techtrend
from techtrend.core.batch import Batch
from techtrend.core.errors import InputError, SettingsError
from techtrend.core.home import Home
from techtrend.core.run import RunKind, utc_now
from techtrend.core.scope import Scope
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.inputs import NEWS, PATENTS, PRICES
from techtrend.core.tables.news import COMPANY_SIGNALS, WATCHED
from techtrend.core.tables.runs import SCORES
from techtrend.core.tables.sources import SOURCES
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append
from techtrend.tasks.brief.page import brief_text, write_brief
from techtrend.tasks.runtime.context import open_run
from tests.brief.sample import AS_OF, store_results

pytestmark = pytest.mark.usefixtures("with_warehouse")


def named(mark):
    return lambda text: f"{mark} {text}"


def text_of(home, **options):
    return techtrend.brief(home=home.root, format="md", **options)


def rewrite(context, table, change):
    with context.step("edit") as step:
        step.frames[table] = change(context.results(table)[table.column_names])
    return context


def load(home, table, layout="plain", origin="file.csv", **columns):
    store_batch(Warehouse(home), Batch(table, pd.DataFrame(columns), origin, layout))


def test_an_empty_home_gets_a_brief_that_says_how_to_fill_it(tmp_path):
    home = Home(tmp_path / "new")
    with pytest.raises(InputError, match=r"no results in .* `techtrend run`"):
        techtrend.brief(home=home.root)
    assert not home.root.exists()
    with open_run("run", home=home.root) as context:
        page = write_brief(context).path.read_text()
    assert "Too little evidence" in page
    assert "techtrend ingest patents" in page
    assert '<section id="trends"' not in page
    assert "investment advice" not in page


def test_briefs_are_never_overwritten_and_latest_follows_live_default_runs(home):
    home.create()
    home.settings_file.write_text('[fields."solid cells"]\nabout = "batteries"')
    latest = home.reports / "latest.html"
    replay = write_brief(store_results(home)).path
    assert latest.read_bytes() == replay.read_bytes()
    live = write_brief(store_results(home, as_of=None)).path
    assert latest.read_bytes() == live.read_bytes()
    write_brief(store_results(home, as_of=AS_OF - timedelta(days=9)))
    write_brief(store_results(home, as_of=None, scope=Scope(everyone=True)))
    field = write_brief(store_results(home, as_of=None, field="solid cells")).path
    assert latest.read_bytes() == live.read_bytes()
    assert (home.reports / "latest-solid-cells.html").read_bytes() == field.read_bytes()

    before = replay.read_bytes()
    assert techtrend.brief(home=home.root, as_of=AS_OF) == replay
    home.settings_file.write_text('[brief]\ntitle = "Radar"')
    assert "Radar" in techtrend.brief(home=home.root, as_of=AS_OF).read_text()
    assert replay.read_bytes() == before


def test_latest_follows_any_live_brief_until_there_is_one_of_the_default_scope(home):
    write_brief(store_results(home, as_of=None, scope=Scope(everyone=True), text=named("First")))
    second = write_brief(store_results(home, as_of=None, scope=Scope(everyone=True), text=named("Second"))).path
    assert (home.reports / "latest.html").read_bytes() == second.read_bytes()


def test_report_shows_the_newest_results_and_says_which(home):
    store_results(home, text=named("Usual"))
    store_results(home, text=named("Wide"), scope=Scope(everyone=True))
    with (
        open_run("backtest prices", kind=RunKind.BACKTEST, home=home.root, as_of="2020-12-31") as context,
        context.step("trends") as step,
    ):
        step.frames[trend_tables.TRENDS] = pd.DataFrame()
    text = text_of(home)
    assert "**Wide flash lidar went" in text
    assert "The scope is every patent loaded." in text
    assert "A replay" in text

    store_results(home, text=named("Later"))
    assert "**Later flash" in text_of(home)
    assert "**Wide flash" in text_of(home, all=True)
    with pytest.raises(InputError, match=r"newest are as of 2024-03-08 \(preset default, scope default\)"):
        text_of(home, preset="paper")
    assert techtrend.sql("SELECT count(*) FROM runs", home=home.root).rows == [(4,)]


def test_a_backtest_on_a_later_day_joins_the_newest_page_but_not_that_of_its_own_day(home):
    today = store_results(home, as_of=None).run.as_of
    with open_run("backtest trends", kind=RunKind.BACKTEST, home=home.root, as_of=today + timedelta(days=1)) as context:
        rewrite(context, SCORES, lambda scores: scores.assign(cases=77))
    assert "Of 77 past calls on every patent loaded, 46% came true, against 24% for random picks" in text_of(home)
    assert "The trends were last ranked on" in text_of(home)
    assert "Of 50 past calls" in text_of(home, as_of=today)


def test_a_field_never_borrows_results_from_outside_it(home):
    home.create()
    home.settings_file.write_text('[fields.cells]\nabout = "batteries"')
    store_results(home)
    with open_run("run", home=home.root, as_of=AS_OF, field="cells") as context:
        assert "lidar" not in brief_text(context)


def test_adding_later_rows_and_runs_changes_nothing(home):
    days = pd.bdate_range(end=AS_OF, periods=30)
    load(home, PRICES, ticker="ALDR", date=days, close=range(100, 130))
    store_results(home)
    before = techtrend.brief(home=home.root).read_text()
    load(home, PRICES, ticker="ALDR", date=days + pd.Timedelta(days=70), close=1.0)
    load(home, NEWS, published_at=[pd.Timestamp("2025-01-01")], title="Later")
    store_results(home, as_of=None, text=named("Later"))
    assert techtrend.brief(home=home.root, as_of=AS_OF).read_text() == before


def test_failures_and_stale_or_missing_input_are_on_the_first_screen(home):
    days = pd.to_datetime(["2024-01-08", "2024-06-01"])
    load(home, NEWS, published_at=days, title="A story")
    store_results(home, notices=[("warning", None, "A feed was cut short."), ("error", "ALDR", "Yahoo refused.")])
    text = text_of(home)
    assert "News: to 8 Jan 2024, 2 months old: stale" in text
    assert "Prices:" not in text
    assert "This leaves out 7 patent families of companies not followed." in text
    assert text.index("Failed: ALDR: Yahoo refused.") < text.index("feed") < text.index("for 1 of the 2 followed")


def test_results_with_no_findings_are_shown_by_their_stored_status(home):
    text = brief_text(store_results(home, measured=False))
    assert "**Two technologies were ranked as rising, led by solid-state lidar.**" in text
    assert "run `techtrend trends` again" in text
    assert "## Fading\n\n1. **Plasma displays**" in text


def test_a_brief_on_papers_never_speaks_of_patents(home):
    page = write_brief(store_results(home, kind="papers", url="https://doi.example/1")).path.read_text()
    words = re.sub(r"<(script|style)\b.*?</\1>|<code>.*?</code>|<[^>]*>", " ", page, flags=re.DOTALL) + text_of(home)
    assert "went from 2 papers to 8" in words
    assert re.findall(r".{20}\b(?:patent|famil|CPC|Lens|filer).{20}", words, re.IGNORECASE) == []


def test_another_scopes_news_and_prices_stay_out_of_a_companys_brief(home):
    load(home, PRICES, "yahoo", ticker="ALDR", date=[AS_OF], close=1.0)
    store_results(home, text=named("Usual"))
    assert "Yahoo Finance" in text_of(home)
    store_results(home, text=named("Own"), scope=Scope(companies=("Own Corvane",)))
    page = techtrend.brief(home=home.root).read_text()
    for absent in ("Usual Quillon", "Usual neural implants", "Usual Dunmere"):
        assert absent not in page


def test_a_muted_trend_is_named_once_and_shown_nowhere(home):
    def muted(trends):
        first = trends.trend_id == "t0"
        return trends.assign(status=trends.status.mask(first, "muted"), rank=trends["rank"].mask(first))

    page = write_brief(rewrite(store_results(home), trend_tables.TRENDS, muted)).path.read_text()
    assert page.lower().count("solid-state lidar") == 1
    assert "Muted in edits.toml, and so not shown: solid-state lidar." in page


def test_a_failing_source_is_flagged_though_others_keep_the_news_fresh(home):
    load(home, NEWS, published_at=[utc_now()], title="A story")
    with Warehouse(home).transaction() as connection:
        row = {"kind": "news", "source": "A feed", "state": "stale", "asked_at": utc_now(), "problem": "It said 503."}
        append(connection, SOURCES, pd.DataFrame([row]))
    context = store_results(home, as_of=None)
    assert "up to date: 1 source failing" in brief_text(context)
    assert "It said 503." in write_brief(context).path.read_text()


def test_with_no_trends_the_news_leads(home):
    text = brief_text(rewrite(store_results(home), trend_tables.TRENDS, lambda trends: trends[:0]))
    assert "No trends in patents yet. Leading the news: Neural implants" in text
    assert "80 stories since 21 August 2023. The burst is under way." in text


def test_it_says_what_changed_and_when_the_settings_may_be_the_cause(home):
    assert "Since the last brief" not in brief_text(store_results(home, as_of=None))
    context = store_results(home, as_of=None)
    assert "No new clear finding" in brief_text(context)
    change = {"trend_id": "t9", "name": "curved screens", "change": "gone", "cause": "settings"}
    rewrite(context, trend_tables.TREND_CHANGES, lambda _: pd.DataFrame([{**change, "since_date": utc_now().date()}]))
    rewrite(context, COMPANY_SIGNALS, lambda signals: signals.assign(selected=[True, False, True]))
    text = brief_text(context)
    assert "Gone: Curved screens" in text
    assert "settings or edits have changed" in text
    assert "Newly followed: Dunmere. No longer followed: Quillon." in text


def test_a_new_finding_is_reported_once(home):
    store_results(home, as_of=None)
    context = rewrite(store_results(home, as_of=None), FINDINGS, lambda rows: rows.assign(novelty=["new", None, None]))
    assert "- New gain: Flash lidar\n" in brief_text(context)
    with open_run("run", home=home.root) as nightly:
        text = brief_text(nightly)
    assert "No change: the patents were last analysed on" in text
    assert "New gain" not in text


def test_it_records_its_making_and_credits_sources_but_gives_away_no_key(home):
    origin = "https://me:hunter2@feeds.example/hunter4/rss?key=hunter3"
    load(home, NEWS, "rss", origin, published_at=[pd.Timestamp(AS_OF)], title="A story")
    load(home, PRICES, "yahoo", "/private/folder/ALDR.csv", ticker="ALDR", date=[AS_OF], close=1.0)
    watched = '[[watchlist]]\nname = "Stealth Target"'
    settings = 'seed = 41\n[next_day]\nsec_contact = "Me me@example.org"\n'
    home.settings_file.write_text(f'{settings}[fields.cells]\nabout = "batteries"\nfeeds = ["{origin}"]\n{watched}')
    notices = [("error", "/private/folder/b.csv", "It was not loaded."), ("warning", None, f"{origin} was slow.")]
    context = store_results(home, notices=[*notices, ("warning", "Stealth Target", "Its search found nothing.")])
    row = {"company": "Stealth Target", "rank": 9, "burst_weight": 0, "selected": True, "reason": WATCHED}
    rewrite(context, COMPANY_SIGNALS, lambda signals: pd.concat([signals, pd.DataFrame([row])]))
    page = write_brief(context).path.read_text() + brief_text(context)
    [(fingerprint,)] = Warehouse(home).frame("SELECT fingerprint FROM loads WHERE kind = 'prices'").to_numpy()
    for recorded in ("seed 41", "techtrend 0.", "b.csv", fingerprint[:16], "Yahoo Finance", "feeds.example"):
        assert recorded in page
    for withheld in ("hunter", "me@example.org", "/private/folder", "The Lens", "Stealth", "batteries", str(home.root)):
        assert withheld not in page


def test_a_patent_with_no_usable_address_links_by_its_number(home):
    page = write_brief(store_results(home, url="file:///etc/passwd")).path.read_text()
    assert 'href="https://patents.google.com/patent/US' in page
    assert "file:" not in page


def test_lens_is_credited_with_the_logo_that_the_user_supplies(home, tmp_path):
    day, logo = [AS_OF], tmp_path / "logo.png"
    load(home, PATENTS, "lens", patent_id="US1234567B2", title="A cell", publication_date=day)
    home.settings_file.write_text(f"[brief]\nlens_logo = '{logo}'")
    context = store_results(home)
    with pytest.raises(SettingsError, match=r"Correct brief\.lens_logo"):
        write_brief(context)
    logo.write_bytes(b"PNG")
    page = write_brief(context).path.read_text()
    assert 'src="data:image/png;base64,UE5H"' in page
    assert "Data sourced from The Lens" in page
    assert "step failed" not in page


def test_the_command_prints_outside_text_as_text_and_keeps_the_synthetic_label(home, cli, printed):
    home.create()
    home.settings_file.write_text("synthetic = true")
    store_results(home, text=named("<b>[x](javascript:y)\n# ![i](z) | \x1b[2J"))
    home.settings_file.unlink()
    text = cli("report", "--format", "md").stdout
    assert text.startswith("# Technology brief, 8 March 2024 (synthetic data)")
    assert r"&lt;b&gt;\[x\](javascript:y) # !\[i\](z) \| \[2J" in text
    assert not any(raw in text for raw in ("<b>", "[x](", "\x1b", "\n# !"))
    assert printed("report").strip() == str(home.reports / "brief-2024-03-08-run1.html")
