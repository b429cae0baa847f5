"""The workbooks: right counts, real numbers and dates, and outside text that stays text."""

from collections import Counter
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pandas as pd
import pytest

import techtrend
from techtrend.core.batch import Batch
from techtrend.core.tables.inputs import PATENTS
from techtrend.core.tables.trends import TREND_PATENTS
from techtrend.report.office import sheets
from techtrend.report.office.sheets import About, Cell, Column, Sheet, write_workbook
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse
from tests.brief.sample import AS_OF, store_results
from tests.office.files import about, cells_of, rows_of, workbook_of

BEFORE, RECENT = "3 years to Mar 2021", "3 years to Mar 2024"


def written(values, cell=Cell.TEXT):
    sheet = Sheet("Rows", "", pd.DataFrame({"value": values}), [Column("value", "Value", cell)])
    return openpyxl.load_workbook(BytesIO(write_workbook(About("Title", AS_OF, "Headline", [], [], [], []), [sheet])))


def test_every_count_can_be_had_by_filtering_the_documents(home):
    store_results(home)
    book = workbook_of(home)
    documents = rows_of(book["Documents"])
    assert len(documents) == 120
    assert [row["Technology"] for row in rows_of(book["Findings"])] == [
        "Flash lidar",
        "Hard carbon anodes",
        "Plasma displays",
    ]
    for period in (BEFORE, RECENT):
        compared, count = [row for row in documents if row["Compared in"] == period], f"Families, {period}"
        findings = Counter(name for row in compared for name in (row["Counted in the findings"] or "").split("; "))
        for row in rows_of(book["Findings"]):
            assert row[count] == findings[row["Technology"]] > 0
            assert row[f"Share, {period}"] == pytest.approx(row[count] / len(compared))
        trends = Counter(row["Trend"] for row in compared)
        assert {row["Trend"]: row[count] for row in rows_of(book["Trends"])} == trends
        pairs = Counter((row["Trend"], row["Organisations"]) for row in compared)
        for row in rows_of(book["Organisations by trend"]):
            assert row[count] == pairs[row["Trend"], row["Organisation"]]
            assert row[f"Share, {period}"] == pytest.approx(row[count] / trends[row["Trend"]])


def test_tables_have_types_links_filters_and_frozen_headings(home):
    store_results(home)
    book = workbook_of(home)
    assert techtrend.brief(home=home.root, format="md").count(book["About"]["A2"].value) == 1
    for sheet in book.worksheets[1:]:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
        assert sheet.title in about(book)
    assert {type(row["Published"]) for row in rows_of(book["Documents"])} == {datetime}
    assert max(row["Published"] for row in rows_of(book["Documents"])).date() <= AS_OF
    assert {row["Year"] for row in rows_of(book["Trends by year"])} == set(range(2019, 2025))
    links = [cell for row in book["Documents"].iter_rows() for cell in row if cell.hyperlink]
    assert len(links) == 120
    assert all(cell.hyperlink.target == cell.value for cell in links)


def test_a_document_gets_its_abstract_though_its_family_has_another_id_now(home):
    context = store_results(home)
    number = context.results(TREND_PATENTS).patent_id[0]
    abstract = "A lidar with no moving parts, which is made on a chip and steers the beam by its phase."
    rows = pd.DataFrame(
        {"patent_id": [number], "title": "A lidar", "abstract": abstract, "publication_date": date(2020, 1, 1)}
    )
    store_batch(Warehouse(home), Batch(PATENTS, rows, "file.csv", "plain"))
    found = {row["Number"]: row["Abstract"] for row in rows_of(workbook_of(home)["Documents"]) if row["Abstract"]}
    assert found == {number: abstract}


@pytest.mark.parametrize(
    ("options", "headings", "absent"),
    [
        ({"kind": "papers"}, f"Papers, {RECENT}", set()),
        ({"measured": False}, "Families lately", {"Findings"}),
        ({"preset": "paper"}, "Families in all", {"Findings", "Forecast"}),
    ],
)
def test_other_kinds_of_results_have_the_sheets_that_apply(home, options, headings, absent):
    store_results(home, **options)
    book = workbook_of(home)
    assert {"Findings", "Trends", "Forecast", "Documents"} - set(book.sheetnames) == absent
    assert sum(row[headings] for row in rows_of(book["Trends"])) > 0


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "file:///etc/passwd", "external:book.xlsx", "internal:About!A1"]
)
def test_only_a_web_address_becomes_a_link(url):
    cell = written([url], Cell.LINK)["Rows"]["A2"]
    assert (cell.value, cell.hyperlink) == (url, None)


def test_outside_text_is_never_a_formula(home):
    store_results(home, text=lambda text: f"=1+1 {text}\x00\x1b\uffff")
    cells = cells_of(workbook_of(home))
    assert sum(str(cell.value).startswith("=1+1") for cell in cells) > 300
    assert "f" not in {cell.data_type for cell in cells}
    assert not any("_x00" in str(cell.value) or "\x1b" in str(cell.value) for cell in cells)


@pytest.mark.parametrize("text", ["{=1+1}", "<r><t>rich</t></r>", "+49 30", "@user", "007", "1e5", "固态电池 🔋"])
def test_text_arrives_unchanged(text):
    cell = written([text])["Rows"]["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_excels_limits_lose_no_row(monkeypatch):
    long = written(["🔋" * 20_000])["Rows"]["A2"].value
    assert long == "🔋" * 16_383 + "…"
    days = written(pd.to_datetime(["1876-03-07", "1900-03-01", None, "2024-02-29"]), Cell.DATE)["Rows"]
    assert [cell.value for cell in days["A"][1:]] == ["1876-03-07", datetime(1900, 3, 1), None, datetime(2024, 2, 29)]
    assert [cell.value for cell in written([float("inf"), 0.5], Cell.SHARE)["Rows"]["A"][1:]] == [None, 0.5]

    monkeypatch.setattr(sheets, "MOST_ROWS", 4)
    monkeypatch.setattr(sheets, "MOST_LINKS", 2)
    urls = [f"https://example.org/{'x' * 3000}", *(f"https://example.org/{number}" for number in range(5))]
    book = written(urls, Cell.LINK)
    cells = [*book["Rows"]["A"][1:], *book["Rows 2"]["A"][1:]]
    assert [cell.value for cell in cells] == urls
    assert [bool(cell.hyperlink) for cell in cells] == [False, True, True, False, True, True]


def test_a_profile_has_its_companies_documents(home, world):
    filers = techtrend.sql(
        "SELECT applicants[1] FROM families GROUP BY 1 ORDER BY count(*) DESC LIMIT 2", home=home.root
    )
    names = filers.to_frame().iloc[:, 0].tolist()
    found = techtrend.profile(names, format="xlsx", home=home.root, offline=True)
    book = openpyxl.load_workbook(found.page)
    documents = rows_of(book["Documents"])
    sizes = {row["Company"]: row["Families in all"] for row in rows_of(book["Companies"])}
    assert list(sizes) == found.names
    assert Counter(row["Company"] for row in documents) == sizes
    held = Counter((row["Company"], row["Technology"]) for row in documents)
    assert all(
        held[row["Company"], row["Technology"]] == row["Families in all"] for row in rows_of(book["Technologies"])
    )
    assert any(row["Abstract"] for row in documents)
    assert "Synthetic data" in about(book)


def test_a_dossier_has_what_it_counted_and_what_to_read(home, world):
    title = techtrend.sql("SELECT title FROM families ORDER BY family_id LIMIT 1", home=home.root).rows[0][0]
    found = techtrend.topic(" ".join(title.split()[-2:]), format="xlsx", home=home.root, offline=True)
    book = openpyxl.load_workbook(found.page)
    assert len(rows_of(book["Documents"])) == found.families > 0
    assert [row["Number"] for row in rows_of(book["To read"])] == found.reading.source_id.tolist()
    assert any(row["Abstract"] for row in rows_of(book["To read"]))
    assert sum(row["On the subject"] for row in rows_of(book["By year"])) == found.shares.matches.sum()
    assert "Synthetic data" in about(book)
