from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.fields.filers import filing_gaps, new_entrants, notable_filers
from techtrend.analysis.fields.membership import judge_documents, judge_stories
from techtrend.analysis.phrases.matching import holds
from techtrend.core.errors import InputError
from techtrend.core.settings.fields import FieldSettings
from techtrend.tasks.documents.field import news_in_scope
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import reading

WIND = "[fields.wind]\nabout = 'wind energy'\n"


def add_settings(home, text):
    home.settings_file.write_text(f"{home.settings_file.read_text()}\n{text}")


def inside(home, **options):
    families = select_documents(reading(home=home.root, field="wind", **options), Selection(everyone=True))
    return families["used"], families["classes"].str[0].str[:4]


def test_a_sentence_alone_finds_a_fields_patents_and_headlines(home, world):
    add_settings(home, WIND)
    used, subclass = inside(home)
    assert set(subclass[used]) == {"F03D"}
    assert used[subclass == "F03D"].mean() > 0.95
    context = reading(home=home.root, field="wind")
    stories = context.read("news")
    kept = news_in_scope(context, stories)["title"]
    assert holds(kept, ["wind"]).mean() > 0.95
    assert len(kept) > 0.8 * holds(stories["title"], ["wind"]).sum()


def test_keywords_classes_and_exclusions_correct_the_match(home, world):
    add_settings(home, WIND + "keywords = ['Surgical robots']\ncpc = ['g11b 7/00']\nexclude = ['offshore']")
    used, subclass = inside(home)
    assert set(subclass[used]) == {"F03D", "A61B", "G11B"}
    assert 0.5 < used[subclass == "F03D"].mean() < 0.9


def test_the_commoner_half_of_a_sentence_does_not_take_the_field_over(home, world):
    common = ["AI writes a novel", "AI startup raises millions", "Is AI coming for your job?", "Regulators turn to AI"]
    wanted = ["A new AI chip for data centres", "Custom hardware speeds up AI training"]
    titles = pd.DataFrame({"title": common * 20 + wanted * 4})
    field, encoder = FieldSettings(about="chips and hardware for AI"), reading(home=home.root).encoder
    judged = judge_stories(titles, pd.Series(False, titles.index), field, encoder)
    assert set(titles["title"][judged["inside"]]) == set(wanted)


def test_a_field_that_the_data_lacks_takes_in_nothing(home, world):
    add_settings(home, "[fields.wind]\nabout = 'vaccines against malaria'")
    result = techtrend.trends(home=home.root, field="wind")
    assert result.trends.empty
    assert any("Too little evidence" in notice.message for notice in result.notices)


def test_a_field_works_in_an_empty_home(home):
    techtrend.init(home=home.root, field="wind")
    assert techtrend.trends(home=home.root, field="wind").trends.empty


def test_a_field_has_its_own_trends_companies_and_edges(home, world):
    add_settings(home, WIND + "companies = ['nvda']")
    trends = techtrend.trends(home=home.root, field="wind").trends
    assert all(codes[0].startswith("F03D") for codes in trends["top_cpc"]) and len(trends)
    reasons = dict(techtrend.sql("SELECT company, reason FROM company_signals WHERE selected", home=home.root).rows)
    assert "settings" in reasons["Nvidia"]
    assert sum("leading" in reason for reason in reasons.values()) >= 3
    query = """SELECT scope, min(closeness) FILTER (inside) > max(closeness) FILTER (NOT inside), count(*)
        FROM field_edges WHERE kind = 'patents' GROUP BY scope"""
    assert techtrend.sql(query, home=home.root).rows == [("wind", True, 16)]


def test_later_rows_do_not_change_what_was_inside(home, world, tmp_path):
    add_settings(home, WIND)
    then = date.today() - timedelta(days=400)
    before = inside(home, as_of=then)
    later = [(f"US{9000000 + n}B2", f"Wind energy kite generator {n}", date.today()) for n in range(200)]
    pd.DataFrame(later, columns=["patent_id", "title", "publication_date"]).to_csv(tmp_path / "later.csv", index=False)
    techtrend.ingest("patents", tmp_path / "later.csv", home=home.root)
    assert inside(home, as_of=then)[0].equals(before[0])


def test_an_unknown_field_is_refused_with_the_known_ones(home, world):
    add_settings(home, WIND)
    with pytest.raises(InputError, match="known: wind"):
        techtrend.trends(home=home.root, field="wnid")


@pytest.mark.parametrize(("name", "advice"), [("AI", "--about"), ("a/b", "letters, digits")])
def test_a_field_that_cannot_be_added_says_what_to_do(home, name, advice):
    with pytest.raises(InputError, match=advice):
        techtrend.init(home=home.root, field=name)


def test_a_main_group_ends_at_its_slash():
    field = FieldSettings(about="charging", cpc=["H02J7", "H01M"])
    assert [field.has_class(code) for code in ("H02J7/02", "H02J70/00", "H01M4/13")] == [True, False, True]


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("solid-state batteries", "A Solid state battery", True),
        ("battery", "Batteries included", True),
        ("switch", "Two switches", True),
        ("AI", "He said so", False),
        ("c++", "Modern C++ tips", True),
        ("电池", "固态电池材料", True),
        ("a.(b", "axb", False),
    ],
)
def test_a_phrase_is_found_as_people_write_it(phrase, text, found):
    assert holds(pd.Series([text]), [phrase]).tolist() == [found]


def titled(rows):
    return [f"Invention {number}" for number in rows.index]


def test_notable_filers_are_the_big_and_the_rising():
    filed = [("Steady", 2019, 40), ("Steady", 2023, 40), ("Gone", 2019, 30), ("Fresh", 2023, 12), ("Tiny", 2023, 2)]
    rows = [([name], pd.Timestamp(year, 6, 1)) for name, year, count in filed for _ in range(count)]
    reasons = notable_filers(
        pd.DataFrame(rows, columns=["companies", "publication_date"]).assign(stratum=0, title=titled)
    )
    assert [name for name, reason in reasons.items() if "rising" in reason] == ["Fresh"]
    assert list(reasons) == ["Steady", "Fresh", "Gone"] and "older patents" in reasons["Gone"]


def test_no_filer_rises_because_another_export_ended():
    filed = [("Old", 2019, 300, 0), ("Other", 2023, 12, 1), ("Another", 2023, 12, 1)]
    rows = [([name], pd.Timestamp(year, 6, 1), load) for name, year, count, load in filed for _ in range(count)]
    reasons = notable_filers(
        pd.DataFrame(rows, columns=["companies", "publication_date", "stratum"]).assign(title=titled)
    )
    assert len(reasons) == 3 and "rising" not in " ".join(reasons.values())


def test_a_titles_claim_forms_are_not_its_subject():
    titles = ["Query method, device and computer-readable storage medium", "Optical storage medium"]
    families = pd.DataFrame(
        {"title": titles, "text": titles, "classes": [[], []], "abstract": None, "english_title": True}
    )

    def encoder(texts):
        return np.eye(2, dtype=np.float32)[[int("storage" in text) for text in texts]]

    assert judge_documents(families, FieldSettings(about="data storage"), encoder)["inside"].tolist() == [False, True]


def test_gaps_and_entrants():
    trends = pd.DataFrame({"trend_id": ["a", "b"], "name": ["Anodes", "Binders"], "status": "rising", "rank": [1, 2]})
    trends["recent_families"] = [18, 11]
    filings = pd.DataFrame(
        [
            ("Us", "a", 9, 9, "2015-01-01"),
            ("Rival", "a", 9, 9, "2015-01-01"),
            ("Rival", "b", 8, 6, "2016-01-01"),
            ("Newcomer", "b", 3, 3, "2023-03-01"),
            ("Loaded late", "b", 4, 4, "2023-03-01"),
        ],
        columns=["company", "trend_id", "families", "recent_families", "first_seen"],
    )
    [gap] = filing_gaps(trends, filings, ["Us"]).itertuples()
    assert (gap.name, gap.our_families, gap.rival_families, gap.rivals[0]) == ("Binders", 0, 11, "Rival")
    covered = pd.Series({"Us": "2015", "Rival": "2015", "Newcomer": "2015", "Loaded late": "2023"})
    [entrant] = new_entrants(trends, filings, ["Us"], covered, pd.Timestamp("2024-01-01")).itertuples()
    assert (entrant.company, entrant.name, entrant.we_file) == ("Newcomer", "Binders", False)
