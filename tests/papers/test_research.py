from datetime import date
from random import Random

import pandas as pd
import pytest

import techtrend
from techtrend.analysis.trends.timelines import comparable_texts, is_named_in, which_leads, yearly_shares
from techtrend.core.errors import InputError
from techtrend.sources.sample.papers import paper_table


def timeline(first_year=2015, **matches):
    return pd.DataFrame(
        {"source": source, "year": first_year + place, "matches": count, "total": 1000, "share": count / 1000}
        for source, counts in matches.items()
        for place, count in enumerate(counts)
        if count is not None
    )


@pytest.mark.parametrize(
    ("papers", "patents", "gained", "lead"),
    [
        ([2, 3, 40, 50, 60, 20], [1, 1, 2, 3, 30, 50], True, ("papers", 2)),
        ([50, 60, 50, 50, 10, 5], [50, 60, 10, 5, 5, 5], False, ("patents", 2)),
        ([2, 3, 40, 50, 60, 60], [1, 1, 30, 30, 30, 50], True, (None, 0)),
        # Chance ups and downs are no rise, and what began later may have risen unseen.
        ([3, 1, 4, 2, 5, 3], [1, 1, 2, 3, 30, 50], True, (None, None)),
        ([2, 3, 40, 50, 60, 60], [None, None, None, 3, 30, 50], True, (None, None)),
    ],
)
def test_a_source_leads_only_by_a_change_that_both_show(papers, patents, gained, lead):
    assert which_leads(timeline(papers=papers, patents=patents), gained=gained)[:2] == lead


def test_shares_are_weighted_and_abstracts_that_stop_are_not_read():
    documents = pd.DataFrame(
        {"publication_date": pd.Timestamp(year, 12, 31), "title": "Cells", "abstract": abstract, "weight": weight}
        for year, abstract in ((2020, "Sodium"), (2021, None), (2022, None))
        for weight in [1] * 20 + [4] * 20
    ).assign(text="Cells and more", dated_by_year=True)
    texts = comparable_texts(documents, last_whole_year=2021)
    assert set(texts["text"]) == {"Cells"}
    assert yearly_shares(texts, texts.index[:20])["share"].tolist() == [0.2, 0]


def test_a_patent_that_words_it_otherwise_is_no_absence():
    texts = pd.Series(["A model trained for diffusion", "A radiance meter", "A field gate"])
    assert is_named_in(texts, ["Diffusion models"]) and not is_named_in(texts, ["Radiance field"])


def test_papers_stand_beside_patents_and_take_their_place_where_there_are_none(home, world, tmp_path):
    paper_table(world, Random(0), date.today()).to_csv(path := tmp_path / "papers.csv", index=False)
    techtrend.ingest("papers", path, home=home.root)
    patents = techtrend.trends(all=True, home=home.root)
    assert patents.trend_windows["document_kind"].tolist() == ["patents"]
    gains = patents.findings.query("direction == 'gained'").merge(patents.finding_leads, on="finding_id")
    assert gains["leader"][0] == "papers"
    assert set(patents.finding_timelines["source"]) == {"patents", "papers", "headlines"}
    assert patents.research_gaps["name"].tolist() == ["Mycelium composite"]
    with pytest.raises(InputError, match="No stored results match"):
        techtrend.brief(documents="papers", home=home.root)

    papers = techtrend.trends("Thalwick University", home=home.root)
    assert papers.trend_windows["document_kind"].tolist() == ["papers"]
    assert "To add patents" in techtrend.brief(documents="papers", format="md", home=home.root)
    assert "Thalwick" not in techtrend.brief(documents="patents", format="md", home=home.root)
    assert techtrend.topic("mycelium composite", home=home.root).papers > 20


def test_a_file_of_papers_gives_trends_without_news_or_a_watchlist(home, cli, tmp_path):
    uses = ["sensors", "vehicles", "aircraft", "tools", "phones", "boats"]
    rows = [
        {"title": f"{subject} for {use}", "year": 2015 + place, "affiliations": "Rice University"}
        for subject in ("Sodium batteries", "Speech recognition", "Wind turbines", "Carbon fibres")
        for place, use in enumerate(uses)
    ]
    pd.DataFrame(rows).to_csv(path := tmp_path / "papers.csv", index=False)
    techtrend.ingest("papers", path, home=home.root)
    assert techtrend.trends(home=home.root).trends["families"].sum() == len(rows)
    assert techtrend.trends("Yale University", home=home.root).trends.empty
    header = next(line for line in cli("topic", "sodium batteries").stdout.splitlines() if line.startswith("organ"))
    assert header.split() == ["organisation", "papers"]
