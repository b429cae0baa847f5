"""Searching, the address, the keyboard, exports and print, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from techtrend.core.home import Home
from techtrend.core.tables.trends import TREND_PATENTS
from techtrend.tasks.brief.page import write_brief
from tests.brief.sample import store_results
from tests.brief.test_page import exported, shown

TITLES = [
    *("Cold storage", "RAG for manuals", "Handling failures", "Explainable AI", "Enrollment", "Pruning LLMs"),
    *(
        "Ray tracing unit",
        "Ray-tracing cache",
        "Raytracing core",
        "Tracing an X ray",
        "Réseau électrique",
        "半导体器件",
    ),
]


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    context = store_results(Home(tmp_path_factory.mktemp("home")), families=300, trends=15)
    members = context.results(TREND_PATENTS)[TREND_PATENTS.column_names]
    with context.step("edit") as step:
        step.frames[TREND_PATENTS] = members.assign(title=TITLES + ["A device"] * (len(members) - len(TITLES)))
    return write_brief(context).path


def test_search_finds_whole_words_and_phrases(brief, open_page):
    page = open_page(brief)
    phrase = ["Ray tracing unit", "Ray-tracing cache", "Raytracing core"]
    for query, titles in {
        "RAG": ["RAG for manuals"],
        "ai": ["Explainable AI"],
        "LLM": ["Pruning LLMs"],
        "ray-tracing": phrase,
        '"ray tracing"': phrase,
        "ray tracing": [*phrase[:2], "Tracing an X ray"],
        "reseau": ["Réseau électrique"],
        "半导体": ["半导体器件"],
        "enrol": ["Enrollment"],
    }.items():
        page.fill("#word", query)
        assert sorted(shown(page, "patent-families").locator("td:first-child").all_inner_texts()) == titles, query


@pytest.mark.parametrize("width", [1280, 380])
def test_typing_keeps_the_results_in_view_with_their_count(brief, open_page, width):
    page = open_page(brief, width=width)
    page.locator("#word").press_sequentially("r")
    place = page.locator("#documents").bounding_box()["y"]
    page.keyboard.type("ay-tracing")
    assert page.locator("#documents").bounding_box()["y"] == pytest.approx(place, abs=1)
    expect(page.locator("#matches")).to_contain_text("3 families found")
    expect(page.locator("#matches")).to_be_in_viewport()
    expect(shown(page, "patent-families").last).to_be_in_viewport(ratio=1)


def test_the_address_holds_what_is_chosen(brief, open_page):
    page = open_page(brief)
    page.locator(".ranked").get_by_role("link", name="8 families").click()
    page.reload()
    expect(page.locator("#chosen")).to_contain_text("8 families: Flash lidar")
    expect(shown(page, "patent-families").first).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#chosen")).to_be_hidden()
    page.fill("#word", "ray-tracing")
    expect(shown(page, "patent-families")).to_have_count(3)
    page.reload()
    expect(page.locator("#word")).to_have_value("ray-tracing")
    expect(shown(page, "patent-families")).to_have_count(3)


def test_a_panel_opened_by_keyboard_scrolls_and_keeps_the_focus(brief, open_page):
    page = open_page(brief)
    page.set_viewport_size({"width": 1280, "height": 500})
    link, panel = page.locator(".ranked").get_by_role("link", name="Flash lidar"), page.locator("#finding-1 article")
    link.press("Enter")
    expect(panel).to_be_focused()
    behind = page.evaluate("scrollY")
    page.keyboard.press("PageDown")
    expect(panel).not_to_have_js_property("scrollTop", 0)
    page.keyboard.press("Shift+Tab")
    expect(panel.get_by_role("link").last).to_be_focused()
    page.keyboard.press("Tab")
    expect(panel.get_by_role("link", name="Close")).to_be_focused()
    assert page.evaluate("scrollY") == behind
    page.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_exports_hold_labelled_numbers(brief, open_page):
    page = open_page(brief)
    rows = exported(page, "company-by-trend")[1]
    total = sum(int(row["Corvane: recent families"]) for row in rows)
    for row in rows:
        share = int(row["Corvane: recent families"]) / total
        assert float(row["Corvane: share of its own"]) == pytest.approx(share, abs=1e-6)
    columns = ("Company", "Price outlook", "Chance of a rise in a year", "Families analysed, all years")
    assert [tuple(row[name] for name in columns) for row in exported(page, "companies")[1]] == [
        ("Aldermoor", "unclear", "0.61", "105"),
        ("Quillon", "no price signal", "", ""),
    ]


def test_every_trend_is_printed(brief, open_page):
    page = open_page(brief)
    expect(shown(page, "trends")).to_have_count(12)
    page.emulate_media(media="print")
    expect(shown(page, "trends")).to_have_count(15)
    expect(page.get_by_text("Showing 12 of 15").first).to_be_hidden()
