"""The page in headless Chromium."""

import csv
import json

import pytest
from playwright.sync_api import expect

import techtrend
from techtrend.core.home import Home
from techtrend.core.tables.trends import TRENDS
from techtrend.tasks.brief.page import write_brief
from tests.brief.sample import store_results

MARKUP = """=1+1 </script><img src=x onerror=alert(1)>"'><!--documents--> {{7*7}} \x1b[31m\u202e"""


def brief_of(folder, settings="", **sample):
    home = Home(folder)
    home.create()
    home.settings_file.write_text(settings)
    store_results(home, **sample)
    return techtrend.brief(home=home.root)


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    return brief_of(tmp_path_factory.mktemp("home"))


def exported(page, name):
    with page.expect_download() as download:
        page.locator(f".table:has([data-name='{name}'])").get_by_text("Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return download.value.suggested_filename, list(csv.DictReader(file))


def shown(page, name):
    return page.locator(f"[data-name='{name}'] tbody tr:visible")


def test_a_trend_leads_through_a_phrase_to_its_patents(brief, open_page):
    page = open_page(brief)
    page.locator("[data-name=trends]").get_by_role("link", name="Sodium cells").click()
    page.locator(".panel:visible").get_by_role("link", name="sodium cells part 2 5").click()
    expect(page.locator(".panel:visible")).to_have_count(0)
    expect(shown(page, "patent-families")).to_have_count(5)
    first = shown(page, "patent-families").first
    expect(first).to_be_in_viewport()
    expect(first).to_contain_text("Sodium cells")
    assert first.locator("a").first.get_attribute("href").startswith("https://patents.example/")


def test_every_count_opens_exactly_that_many_families(brief, open_page):
    follow = """() => [...document.querySelectorAll("[data-list]")].filter(link => !link.closest(".heat")).map(link => {
        history.replaceState(null, "", "?" + link.dataset.list);
        dispatchEvent(new PopStateEvent("popstate"));
        const count = link.textContent.match(/(\\d+)( famil\\w+)?$/)?.[1];
        return [count, document.querySelector("#chosen span").textContent];
    })"""
    counts = [(count, opened) for count, opened in open_page(brief).evaluate(follow) if count]
    assert len(counts) > 90
    assert [opened for count, opened in counts if opened.split()[0] != count] == []


def test_a_finding_opens_its_evidence_and_its_trend_its_parts(brief, open_page):
    page = open_page(brief)
    page.locator(".ranked").get_by_role("link", name="Flash lidar").click()
    panel = page.locator(".panel:visible")
    for words in ("This is work on flash lidar.", "Flash lidar ships", "too few to measure a change"):
        expect(panel).to_contain_text(words)
    expect(panel.locator("rect.bar")).to_have_count(6)
    panel.get_by_role("link", name="8 families").click()
    expect(shown(page, "patent-families")).to_have_count(8)
    page.goto(f"{brief.as_uri()}#trend-2")
    expect(shown(page, "subtopics")).to_have_count(2)


def test_a_muted_trends_families_still_add_up(tmp_path, open_page):
    context = store_results(Home(tmp_path))
    trends = context.results(TRENDS)[TRENDS.column_names]
    with context.step("edit") as step:
        step.frames[TRENDS] = trends.assign(rank=trends["rank"].mask(trends.trend_id == "t3"))
    page = open_page(write_brief(context).path)
    shown(page, "companies").get_by_role("link", name="42").click()
    expect(page.locator("#chosen")).to_contain_text("42 families: Aldermoor")
    expect(page.locator("#document-list [role=status]")).to_contain_text("42 of 120 match")


def test_a_company_leads_to_its_headlines_and_an_exclusion_to_its_reason(brief, open_page):
    page = open_page(brief)
    quillon = shown(page, "companies").filter(has_text="Quillon")
    expect(quillon).to_contain_text("no price signal")
    expect(quillon).to_contain_text("none loaded")
    quillon.get_by_role("link", name="Quillon").click()
    assert "Quillon" in page.get_by_role("link", name="Search for them on Lens").get_attribute("href")
    expect(page.get_by_role("link", name="Quillon begins a trial")).to_have_attribute(
        "href", "https://news.example/story"
    )
    page.keyboard.press("Escape")
    expect(page.locator(".panel:visible")).to_have_count(0)
    page.get_by_text("why they are left out").click()
    expect(shown(page, "companies-left-out")).to_contain_text("Its burst ended long ago.")


def test_filters_narrow_the_tables_and_their_exports(brief, open_page):
    page = open_page(brief)
    page.fill("#cpc", "h01m 4/13")
    expect(shown(page, "trends")).to_have_count(1)
    page.fill("#company", "bright")
    name, rows = exported(page, "patent-families")
    assert name == "patent-families-2024-03-08.csv"
    assert len(rows) == 7
    assert {(row["Trend"], row["Filed by"]) for row in rows} == {("Sodium cells", "Brightwell")}
    page.fill("#cpc", "H01M")
    expect(shown(page, "trends")).to_have_count(6)
    page.fill("#word", "LIDAR solid")
    assert [row["Trend"] for row in exported(page, "trends")[1]] == ["Solid-state lidar"]
    page.fill("#word", "nothing of the kind")
    expect(page.locator("#document-list [role=status]")).to_have_text("0 of 120 match")


def test_numbers_sort_and_export_as_numbers(brief, open_page):
    page = open_page(brief)
    heading = page.locator("[data-name=forecast]").get_by_role("button", name="Expected change")
    heading.click()
    heading.click()
    expect(shown(page, "forecast").first).to_contain_text("Plasma displays")
    growths = [float(row["Expected change"]) for row in exported(page, "forecast")[1]]
    assert growths == [-0.5, -0.24, 0.02, 0.28, 0.54, 0.8]


def test_with_scripts_blocked_it_still_answers_and_leads_to_patents(brief, open_page):
    page = open_page(brief, scripts=False)
    expect(page.locator("h1")).to_have_text(
        "Flash lidar went from 2 patent families to 8, and from 3.4% to 13% of the total"
    )
    first = page.locator(".ranked li").first
    expect(first).to_be_in_viewport(ratio=1)
    expect(first).to_contain_text("3.4% → 13%")
    expect(first.locator("rect.rising")).to_have_count(5)
    expect(first.locator("rect.incomplete")).to_have_count(1)
    expect(shown(page, "past-calls").filter(has_text="Curved screens")).to_contain_text("Miss")
    expect(page.locator("#outlook")).to_contain_text("No skill shown")
    first.get_by_role("link", name="Flash lidar").click()
    expect(page.locator(".panel:visible a[href^='https://patents.example']")).to_have_count(6)


def test_every_link_within_the_page_leads_somewhere(brief, open_page):
    targets = "links => links.map(link => link.getAttribute('href')).filter(id => !document.querySelector(id))"
    assert set(open_page(brief).eval_on_selector_all("a[href^='#']", targets)) == {"#_"}


def test_it_fits_a_phone_and_follows_dark_mode_except_on_paper(brief, open_page):
    page = open_page(brief, width=360, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 28)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".panel:visible h2")).to_have_text(["Flash lidar", "Plasma displays", "Hard carbon anodes"])


def test_outside_text_stays_text_in_the_page_and_its_exports(tmp_path, open_page):
    settings = f"synthetic = true\n[brief]\ntitle = {json.dumps(MARKUP)}\n[fields.cells]\nabout = {json.dumps(MARKUP)}"
    notices = [("error", MARKUP, f"`{MARKUP}`")]
    path = brief_of(
        tmp_path, settings, field="cells", text=lambda text: MARKUP + text, url="javascript:alert(1)", notices=notices
    )
    assert not {"\x1b", "\u202e"} & set(path.read_text())
    page = open_page(path)
    assert page.locator("img, a[href^='javascript']").count() == 0
    assert page.locator("script").count() == 2
    expect(page.locator("h1")).to_contain_text("</script><img src=x")
    expect(shown(page, "patent-families").first).to_contain_text("</script><img src=x")
    expect(page.locator(".synthetic")).to_be_in_viewport()
    assert "synthetic" in page.title()
    for table, column in [("patent-families", "Title"), ("trends", "Trend"), ("companies", "Company")]:
        name, rows = exported(page, table)
        assert name.startswith("synthetic-")
        assert {(row[column][:14], row["Data"]) for row in rows} == {("'=1+1 </script", "synthetic")}


def test_past_its_size_limit_each_trend_keeps_its_most_typical_families(tmp_path, open_page):
    path = brief_of(tmp_path, "[brief]\nmax_megabytes = 0.25", families=6000)
    assert 200_000 < path.stat().st_size <= 250_000
    page = open_page(path)
    expect(page.locator("#cut")).to_be_visible()
    rows = exported(page, "patent-families")[1]
    assert len({row["Trend"] for row in rows}) == 6
    typical = page.locator("#trend-3 a[href^='https://patents.example']").first.get_attribute("href")
    assert typical in {row["Link"] for row in rows}


def test_a_company_shows_its_mood_and_next_day_record(brief, open_page):
    page = open_page(brief)
    # 29 posts at -0.2 and 29 at 0.6; the ten days before those are not counted.
    expect(shown(page, "sentiment")).to_contain_text("0.20")
    shown(page, "sentiment").get_by_role("link", name="Aldermoor").click()
    expect(page.locator(".panel:visible")).to_contain_text("The mean of 58 posts")
    expect(page.locator(".panel:visible")).to_contain_text("No skill shown for a day.")


def test_the_paper_preset_shows_its_own_figures(tmp_path, open_page):
    page = open_page(brief_of(tmp_path, preset="paper"))
    expect(page.locator("h1")).to_contain_text("by the published method")
    expect(page.locator("#paper figure h3")).to_have_text(["Silhouette sweep", "Year-ahead paths", "Correlogram"])
    expect(shown(page, "price-models").filter(has_text="no-change")).to_contain_text("1,050.00")
    expect(shown(page, "top-cpc")).to_contain_text("G06N3/08")
    expect(page.locator("#trends")).to_contain_text("principal components")


def test_demand_and_its_patent_trend_lead_to_each_other(brief, open_page):
    page = open_page(brief)
    expect(page.locator(".margin")).to_contain_text("Rising: point-clouds")
    expect(page.locator("#demand figure circle.incomplete")).to_have_count(1)
    shown(page, "demand").get_by_role("link", name="Solid-state lidar").click()
    expect(page.locator(".panel:visible")).to_contain_text("point-clouds is 4% of posts on a forum, +50% in a year")


def test_a_field_shows_its_edges_and_where_rivals_are_ahead(tmp_path, open_page):
    settings = '[fields.cells]\nabout = "batteries"\n[[watchlist]]\nname = "Quillon"\nours = true'
    page = open_page(brief_of(tmp_path, settings, field="cells"))
    expect(page.locator(".masthead")).to_contain_text("cells")
    expect(page.locator("#field .rows")).to_have_text(["A charger", "A fuel pump"])
    expect(shown(page, "filing-gaps")).to_contain_text("Sodium cells")
    rows = exported(page, "company-by-trend")[1]
    assert {row["Quillon: recent families"] for row in rows} == {"0"}
    assert {row["Corvane: change in that share"] for row in rows} == {"0.02"}
    shown(page, "new-entrants").get_by_role("link", name="6").click()
    expect(shown(page, "patent-families")).to_have_count(6)
