"""The stage rule and the sentences, on synthetic counts and synthetic vectors."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from techtrend.analysis.dossier.hype import news_sentence
from techtrend.analysis.dossier.index import Index, follow
from techtrend.analysis.dossier.reading import choose_reading
from techtrend.analysis.dossier.stage import stage_of, verdict
from techtrend.analysis.trends.space import unit
from techtrend.core.documents import PATENTS
from techtrend.pretrained.index_file import read_index, write_index

YEARS = range(2012, 2024)


def source(on_subject, totals, stratum=0, filers=None):
    """For each of the last years, `totals` documents of which the first `on_subject` match."""
    rows = [
        {
            "publication_date": pd.Timestamp(year, 1, 2) + pd.Timedelta(days=(place * 137) % 362),
            "inside": place < own,
            "company": f"Firm {place % filers[year]}" if filers and place < own else f"Firm {year} {place}",
            "stratum": stratum,
        }
        for year, own, total in zip(YEARS[-len(totals) :], on_subject, totals, strict=True)
        for place in range(total)
    ]
    return pd.DataFrame(rows)


def course_of(*sources, partners_from=9999):
    documents = pd.concat(sources).sort_values("publication_date", ignore_index=True)
    joint = documents["publication_date"].dt.year >= partners_from
    companies = [[name] + [f"Partner of {name}"] * both for name, both in zip(documents["company"], joint, strict=True)]
    documents = documents.assign(companies=companies, abstract="Text", label=0)
    documents = documents.assign(by_title=False, weight=1.0, dated_by_year=False)
    vectors = unit(np.random.default_rng(0).normal(size=(len(documents), 64))).astype(np.float32)
    return follow(Index(documents, vectors), documents["inside"].to_numpy())[1]


@pytest.mark.parametrize(
    ("on_subject", "stage"),
    [
        ([0] * 6 + [0, 1, 1, 4, 8, 12], "emerging"),
        ([10] * 6 + [12, 15, 18, 30, 40, 50], "growing"),
        ([20] * 12, "mature"),
        ([30] * 6 + [30, 25, 20, 12, 8, 5], "declining"),
        ([20] * 6 + [1, 0, 0, 0, 1, 0], "declining"),
        ([0] * 6 + [0, 1, 0, 1, 2, 3], "too little evidence"),
        ([2] * 6 + [2, 2, 1, 3, 2, 3], "too little evidence"),
    ],
)
def test_each_stage(on_subject, stage):
    assert stage_of(course_of(source(on_subject, [200] * 12)))[0] == stage


def test_a_rise_in_fewer_hands_is_maturity():
    filers = {year: 15 if year < 2021 else 8 for year in YEARS}
    course = course_of(source([15] * 9 + [40] * 3, [200] * 12, filers=filers))
    assert (course.filers_before, course.filers_recent, stage_of(course)[0]) == (15, 8, "mature")


def test_a_source_that_grows_makes_nothing_rise():
    course = course_of(source([4] * 12, [200] * 12), source([4] * 9 + [80] * 3, [10] * 9 + [200] * 3, stratum=1))
    assert course.documents_recent > 10 * course.documents_before
    assert course.share_recent == pytest.approx(course.share_before) and stage_of(course)[0] == "mature"


def test_an_export_on_the_subject_itself_is_judged_by_its_counts():
    counts = [30] * 9 + [80] * 3
    course = course_of(source(counts, counts))
    assert course.by_count and stage_of(course)[0] == "growing"


def test_a_subject_whose_source_ended_is_judged_as_of_that_end():
    old = source([0] * 6 + [0, 1, 1, 4, 8, 12], [100] * 12, stratum=1)
    old["publication_date"] -= pd.DateOffset(years=7)
    assert stage_of(course_of(source([0] * 12, [100] * 12), old))[0] == "emerging"


def test_the_verdict_says_when_one_filer_or_chance_could_explain_it():
    course = course_of(source([0] * 6 + [0, 1, 1, 4, 8, 12], [200] * 12))
    assert "That is clear" in verdict("Lidar", course, PATENTS)["certainty_sentence"]
    assert "possible, not clear" in verdict("Lidar", course, PATENTS, possible=True)["certainty_sentence"]
    assert "mostly on Acme" in verdict("Lidar", replace(course, main_filer="Acme"), PATENTS)["certainty_sentence"]


@pytest.mark.parametrize(
    ("headlines", "growth", "stage", "years_apart", "words"),
    [
        (12, 5.0, "mature", 0, "too few to tell"),
        (90, 2.0, "mature", 0, "may be hype"),
        (90, 2.0, "growing", 0, "back the talk"),
        (90, 0.1, "mature", 0, "no sign of hype"),
        (90, 2.0, "mature", 4, "cannot be judged"),
        (90, 2.0, "too little evidence", 0, "cannot be judged"),
    ],
)
def test_hype_needs_enough_headlines_and_documents_of_the_same_time(headlines, growth, stage, years_apart, words):
    assert words in news_sentence(headlines, growth, stage, PATENTS, timedelta(days=365 * years_apart))


def test_ten_different_documents_each_with_a_true_reason():
    documents = pd.DataFrame({"publication_date": pd.date_range("2000", periods=24, freq="YS"), "period": "recent"})
    documents = documents.assign(document_id=range(24), title=[f"Title {row // 2}" for row in range(24)])
    documents["company"] = ["Acme" if row % 3 == 0 else f"Firm {row}" for row in range(24)]
    documents["companies"] = documents["company"].map(lambda name: [name])
    documents["cited_by"], documents["family_size"] = pd.Series({4: 100, 18: 50}), pd.Series({10: 30, 12: 4})
    vectors = np.eye(24, dtype=np.float32)
    chosen = choose_reading(documents, vectors, np.ones(24, bool), pd.DataFrame({"name": []}), pd.Timestamp("2024"))

    def given(reason):
        return chosen["document_id"][chosen["reason"].str.contains(reason)].tolist()

    assert chosen["title"].nunique() == len(chosen) == 10
    assert [given(reason) for reason in ("most cited", "widest", "earliest", "from Acme")] == [[18], [10], [0], [21]]


def test_an_index_is_read_only_under_its_key_and_undamaged(tmp_path):
    path, vectors = tmp_path / "index", np.eye(2, dtype=np.float32)
    write_index(path, "key", pd.DataFrame({"title": ["One", "Two"]}), vectors)
    assert (read_index(path, "key")[1] == vectors).all() and read_index(path, "other") is None
    path.write_bytes(path.read_bytes().replace(b"Two", b"Tow"))
    assert read_index(path, "key") is None


def test_a_source_that_starts_to_name_every_partner_brings_no_new_organisations():
    steady = source([20] * 12, [200] * 12)
    assert course_of(steady).filers_recent == 60
    assert "organisations" not in stage_of(course_of(steady, partners_from=2022))[1]
