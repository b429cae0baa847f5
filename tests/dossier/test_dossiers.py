"""Whole dossiers, on a few synthetic patents and papers."""

import re

import pandas as pd
import pytest

import techtrend

HOSTILE = "[x](http://evil.example) <script src=x"
TEXTILES = [
    "woven sensor yarns",
    "knitted electrodes",
    "a heated garment",
    "a pressure sensing shirt",
    "fabric circuits",
]
OTHERS = ["Diesel fuel injector nozzle", "Concrete bridge girder", "Insulin pump catheter", "Golf club head"]


def patents(first, titles):
    days = pd.date_range("2015-01-06", "2022-12-27", periods=len(titles)).normalize()
    rows = {"patent_id": [f"US{9_000_000 + first + row}B2" for row in range(len(titles))], "title": titles}
    return pd.DataFrame(
        rows | {"publication_date": days, "applicants": [f"Maker{row % 7} Inc" for row in range(len(titles))]}
    )


@pytest.fixture
def loaded(home, tmp_path):
    titles = [f"{OTHERS[row % 4]} {row}" for row in range(160)]
    for row in range(100, 160, 3):
        titles[row] = f"Conductive textile with {TEXTILES[row % 5]} {row}"
    titles[100] = f"Conductive textile with {HOSTILE}"
    patents(0, titles).to_csv(tmp_path / "private-name.csv", index=False)
    techtrend.ingest("patents", tmp_path / "private-name.csv", home=home.root)
    return home.root


def test_the_page_is_self_contained_and_keeps_outside_text_as_text(loaded):
    found = techtrend.topic("conductive textiles", format="html", home=loaded)
    page = found.page.read_text()
    assert found.families == 20 and found.stage == "emerging" and len(found.reading) >= 5
    assert "Conductive textiles: emerging" in page and "&lt;script src=x" in page
    assert not re.search(r"<script|<link rel=.stylesheet|src=.http|private-name", page) and str(loaded) not in page
    text = techtrend.topic("conductive textiles", format="md", home=loaded).page
    assert r"\[x\](http://evil.example) &lt;script" in text


def test_a_synonym_is_followed_openly_and_an_absent_subject_is_not(loaded):
    found = techtrend.topic("smart textiles", format="md", home=loaded)
    assert (found.subject, found.families) == ("conductive textile", 20) and "the nearest term" in found.page
    absent = techtrend.topic("malaria vaccines", format="html", home=loaded)
    assert absent.families == 0 and "too little evidence" in absent.page.read_text() and len(absent.near_misses)


def test_the_index_follows_loads_undoing_and_the_date(loaded, tmp_path):
    assert techtrend.topic("conductive textiles", home=loaded).families == 20
    patents(500, [f"Conductive textile glove {row}" for row in range(4)]).to_csv(tmp_path / "more.csv", index=False)
    techtrend.ingest("patents", tmp_path / "more.csv", home=loaded)
    assert techtrend.topic("conductive textiles", home=loaded).families == 24
    techtrend.undo(2, home=loaded)
    assert techtrend.topic("conductive textiles", home=loaded).families == 20
    assert techtrend.topic("conductive textiles", home=loaded, as_of="2019-01-01").families == 0


@pytest.mark.parametrize("kind", ["news", "papers"])
@pytest.mark.parametrize("rows", [1, 8])
def test_a_handful_of_texts_of_one_kind_still_gives_a_page(home, tmp_path, kind, rows):
    column = {"news": "published_at", "papers": "published"}[kind]
    texts = {"title": [f"Conductive textile sensors, part {row}" for row in range(rows)], column: "2021-03-04"}
    pd.DataFrame(texts).to_csv(tmp_path / "few.csv", index=False)
    techtrend.ingest(kind, tmp_path / "few.csv", home=home.root)
    for format in ("html", "md"):
        found = techtrend.topic("conductive textiles", format=format, home=home.root)
        assert found.headlines + found.papers == rows and found.stage == "too little evidence"
