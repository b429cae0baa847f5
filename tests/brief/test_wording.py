"""What the first screen says must not mislead."""

from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from techtrend.core.documents import Outcome
from techtrend.core.home import Home
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.trends import FAMILY_ACCOUNTING, TREND_PATENTS, TREND_WINDOWS, TRENDS
from techtrend.report.holders import who
from techtrend.report.periods import Period
from techtrend.report.privacy import without_places
from techtrend.report.render import render_html, render_markdown
from techtrend.tasks.brief.results import gather_results
from tests.brief.sample import store_results


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return gather_results(store_results(Home(tmp_path_factory.mktemp("home"))))


def changed(results, table, **columns):
    return replace(results, tables={**results.tables, table: results[table].assign(**columns)})


def test_the_headline_states_the_change_and_the_forecast_follows_the_findings(results):
    text = render_markdown(results)
    assert "**Flash lidar went from 2 patent families to 8, and from 3.4% to 13% of the total.**" in text
    assert "Plasma displays lost ground. This compares 61 patent families in the 3 years to Mar 2024" in text
    assert "with 59 in the 3 years to Mar 2021. Allowing for what the sources cover, the whole set grew by 40%." in text
    assert "**Hard carbon anodes** (possible): from 1 family to 4" in text
    assert text.index("## Gaining") < text.index("## Losing ground") < text.index("## Forecast")
    assert "Optical links" not in text, "it is mixed"


@pytest.mark.parametrize(
    ("growth", "words"),
    [(None, "cannot be told"), (0.01, "The whole set stayed level"), (-0.3, "shrank by 30%"), (1.5, "grew 2.5-fold")],
)
def test_it_says_whether_the_whole_field_grew(results, growth, words):
    assert words in render_markdown(changed(results, TREND_WINDOWS, overall_growth=growth))


def test_with_nothing_clear_the_headline_claims_nothing(results):
    unsure = changed(results, FINDINGS, confidence="possible")
    assert "clear yet, but flash lidar may have gained ground: from 2 patent families to 8.**" in render_markdown(
        unsure
    )
    thin = render_markdown(changed(unsure, TREND_WINDOWS, documents_needed=600))
    assert "**Too few patents to judge what changed: export about 600.**" in thin
    assert "Forecast" not in thin
    nothing = render_markdown(replace(results, tables={**results.tables, FINDINGS: results[FINDINGS][:0]}))
    assert "No change stands out from chance in these 120 patent families" in nothing
    assert "## Largest" in nothing


def test_under_a_year_asks_for_more_years_and_not_more_documents(results):
    window = results[TREND_WINDOWS]
    starts = {
        f"period_{name}_start": window.period_end - pd.Timedelta(days=days)
        for name, days in (("before", 300), ("recent", 150))
    }
    unsure = changed(results, FINDINGS, confidence="possible")
    text = render_markdown(changed(unsure, TREND_WINDOWS, documents_needed=600, **starts))
    assert "too short to judge what changed: export six years or more" in text
    assert "600" not in text


def test_a_filer_with_a_tiny_part_does_not_lead_the_set(results):
    companies = [[f"Firm {number}"] for number in range(120)]
    assert "organisations, of which the largest has 1.6%." in render_markdown(
        changed(results, TREND_PATENTS, companies=companies)
    )


def test_it_says_what_could_not_be_read(results):
    outcomes = [Outcome.BY_TITLE, Outcome.NO_TEXT]
    text = render_markdown(changed(results, FAMILY_ACCOUNTING, outcome=outcomes, families=[120, 30]))
    assert "None of the patents has an English abstract" in text
    assert "This leaves out 30 patent families with no usable English text." in text
    assert "English" not in render_markdown(results)


def test_one_companys_brief_is_of_its_portfolio_and_calls_nothing_unpatented(results):
    text = render_markdown(changed(results, TREND_PATENTS, companies=[["Corvane"]] * 120))
    assert "of Corvane's patents" in text
    assert "whole portfolio" in text
    assert "Neural implants" in render_markdown(results)
    assert "Neural implants" not in text
    assert "Neural implants" not in render_markdown(changed(results, TREND_WINDOWS, grants_only=True))


def test_unknown_news_growth_is_neither_drawn_nor_worded(results):
    assert "Is it hype?" in render_html(results)
    page = render_html(changed(results, TRENDS, news_growth=None, reading="quiet building"))
    assert "Is it hype?" not in page
    assert "quiet building" not in page.lower()


def test_a_name_has_one_share_on_the_first_screen(results):
    forecast = {"p_new_high": 0.9, "growth": 0.5, "documents_recent": 20, "share_recent": 0.4}
    text = render_markdown(changed(results, FINDINGS, name=["solid-state lidar", "b", "c"], **forecast))
    assert "**Solid-state lidar**: 90% chance of a new high; share from 40% to about 60%." in text


def test_too_little_evidence_has_no_forecast(results):
    assert "Forecast" not in render_markdown(changed(results, TRENDS, status="too little evidence"))


def test_withdrawn_data_is_the_first_caveat(results):
    assert "- Failed: These results are outdated" in render_markdown(changed(results, TRENDS, outdated=True))


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([5], "all from A"),
        ([74, 1], "nearly all from A"),
        ([7, 3], "mostly from A"),
        ([5, 5], "from A and B"),
        ([1, 1, 1], "from 3 organisations"),
        ([3, 3, 3], "from 3 organisations"),
        ([4, 1, 1, 1], "from 4 organisations, led by A"),
    ],
)
def test_only_those_with_a_real_part_are_named(counts, words):
    assert who(list(zip("ABCD", counts, strict=False)), sum(counts)) == words


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        ("2022-01-01", "2024-12-31", "2022–2024"),
        ("2024-01-02", "2024-12-26", "2024"),
        ("2021-03-09", "2024-03-08", "3 years to Mar 2024"),
        ("2022-09-09", "2024-03-08", "18 months to Mar 2024"),
    ],
)
def test_periods_are_named_by_years_only_if_whole(first, last, words):
    assert str(Period(date.fromisoformat(first), date.fromisoformat(last))) == words


@pytest.mark.parametrize(
    ("message", "public"),
    [
        ("/home/me/Project X, draft/a.csv was not loaded.", "a.csv was not loaded."),
        (r"Cannot read C:\Users\Me Too\a.csv: denied.", "Cannot read a.csv: denied."),
        ("Move ~/in/a.csv to /srv/out/b.csv now.", "Move a.csv to b.csv now."),
        ("https://me:pw@feeds.example/t0ken/rss?key=1 said 503.", "feeds.example said 503."),
        ("Class H01M4/13 and/or 1/2, in inbox/patents/.", "Class H01M4/13 and/or 1/2, in inbox/patents/."),
    ],
)
def test_messages_lose_their_folders_and_addresses(message, public):
    assert without_places(message) == public
