"""The slides: what each shows, that charts hold the stored figures, and that text fits."""

from io import BytesIO

import openpyxl
import pytest

import techtrend
from techtrend.core.documents import PATENTS
from techtrend.core.forecast_record import forecast_record
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.trends import TREND_PATENTS, TREND_WINDOWS, TRENDS
from techtrend.report.office.deck import Text, fitted
from tests.brief.sample import store_results
from tests.office.files import charts_on, deck_of, frames_of, titles, words_on, workbook_of


def rewrite(context, table, change):
    with context.step("edit") as step:
        step.frames[table] = change(context.results(table)[table.column_names])


def test_six_slides_tell_the_brief_with_native_charts(home):
    context = store_results(home)
    rewrite(context, TRENDS, lambda rows: rows.assign(p_new_high=0.42))
    deck = deck_of(home)
    cover, changes, close_ups, who, forecast, sources = deck.slides
    assert f"**{cover.shapes.title.text}.**" in techtrend.brief(home=home.root, format="md")
    assert changes.shapes.title.text == "One technology clearly gained ground, and one lost it"

    stored = context.results(FINDINGS).sort_values("rank")
    for chart, direction in zip(charts_on(changes), ("gained", "lost"), strict=True):
        rows, plot = stored[stored.direction == direction], chart.plots[0]
        assert [label.partition("\n")[0].lower() for label in plot.categories] == rows.name.tolist()
        assert ["possible" in label for label in plot.categories] == (rows.confidence == "possible").tolist()
        assert plot.series[0].values == pytest.approx(rows.share_before.tolist())
        assert plot.series[1].values == pytest.approx(rows.share_recent.tolist())
    assert len({chart.value_axis.maximum_scale for chart in charts_on(changes)}) == 1

    assert len(charts_on(close_ups)) == 3
    assert who.shapes.title.text == "Brightwell leads, with 21 of the 61 recent families"
    assert forecast.shapes.title.text == "Forecast: solid-state lidar is 42% likely to reach a new high"
    past = forecast_record(PATENTS)
    assert charts_on(forecast)[0].plots[0].series[0].values == (past.hit_rate, past.random_rate)
    assert "A forecast, not a measurement." in words_on(forecast)
    assert "Of 50 past calls" in words_on(forecast)
    assert "120 patent families analysed" in words_on(sources)


@pytest.mark.parametrize(
    ("options", "second", "forecast"),
    [
        ({"measured": False}, "How the trends were ranked", True),
        ({"preset": "paper"}, "The largest theme is solid-state lidar", False),
    ],
)
def test_without_findings_the_trends_lead(home, options, second, forecast):
    store_results(home, **options)
    found = titles(deck_of(home))
    assert found[1] == second
    assert any(title.startswith("Forecast") for title in found) == forecast


def test_papers_are_not_called_patents(home):
    store_results(home, kind="papers")
    words = " ".join(map(words_on, deck_of(home).slides)).lower()
    assert "papers" in words
    assert "patent" not in words
    assert "famil" not in words


def test_documents_that_name_nobody_get_the_largest_technologies_instead(home):
    context = store_results(home)
    rewrite(context, TREND_PATENTS, lambda rows: rows.assign(company=None, companies=[[]] * len(rows)))
    assert titles(deck_of(home))[3].startswith("The largest")
    assert not any(name.startswith("Organisations") for name in workbook_of(home).sheetnames)


def test_too_few_documents_get_counts_and_no_forecast(home):
    context = store_results(home, families=30)
    rewrite(context, FINDINGS, lambda rows: rows[:0])
    rewrite(context, TREND_WINDOWS, lambda rows: rows.assign(documents_needed=600))
    deck = deck_of(home)
    assert titles(deck)[0].startswith("Too few patents")
    assert set(charts_on(deck.slides[1])[0].plots[0].series[0].values) == {5}
    assert not any("%" in words_on(slide) for slide in list(deck.slides)[1:])


def test_results_without_trends_still_make_both_files(home):
    context = store_results(home)
    rewrite(context, TRENDS, lambda rows: rows[:0])
    rewrite(context, FINDINGS, lambda rows: rows[:0])
    assert titles(deck_of(home))[1:] == ["Technologies in the news", "Sources and limits"]
    assert workbook_of(home).sheetnames == ["About", "In the news"]


def test_outside_text_is_no_formula_or_link(home):
    store_results(home, text=lambda text: f"=1<&{text}\x00\x1b\uffff", url="javascript:alert(1)")
    deck = deck_of(home)
    blobs = [chart.part.chart_workbook.xlsx_part.blob for slide in deck.slides for chart in charts_on(slide)]
    cells = [cell for blob in blobs for row in openpyxl.load_workbook(BytesIO(blob)).active for cell in row]
    assert any(str(cell.value).startswith("=1<&") for cell in cells)
    assert "f" not in {cell.data_type for cell in cells}
    paragraphs = [one for slide in deck.slides for frame in frames_of(slide) for one in frame.paragraphs]
    links = {run.hyperlink.address for paragraph in paragraphs for run in paragraph.runs} - {None}
    assert {link.rpartition("/")[0] for link in links} == {"https://patents.google.com/patent"}


def test_text_is_made_smaller_before_it_is_cut():
    sentence = "Solid electrolytes went from 3 families to 52"
    assert fitted([Text(sentence, 20)], 500, 30) == [Text(sentence, 20)]
    assert fitted([Text(sentence, 20)], 370, 30) == [Text(sentence, 18)]
    assert fitted([Text(sentence, 20)], 150, 20) == [Text("Solid electrolytes…", 14)]
    assert fitted([Text("电" * 100, 10)], 105, 30) == [Text("电" * 19 + "…", 10)]
