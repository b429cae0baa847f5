"""The whole chain on real files, in a home that holds the future and in one that does not."""

import shutil

import pandas as pd
import pytest

import techtrend
from techtrend.core.home import Home

AS_OF = "2024-03-08"
COMPARED = ("bursts", "themes", "company_signals", "forecasts", "trends", "trend_patents", "patent_phrases", "scores")


@pytest.fixture(scope="module")
def whole(real_data, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("whole"))
    techtrend.ingest("news", *real_data.glob("news/hn-202*.parquet"), home=home.root)
    techtrend.ingest("prices", real_data / "prices/tech", home=home.root)
    techtrend.ingest("patents", real_data / "patents/nvidia.parquet", real_data / "patents/lens", home=home.root)
    return home, techtrend.run(home=home.root, offline=True, as_of=AS_OF)


def test_nvidia_is_found_from_the_news_and_openai_has_no_shares_or_patents(whole):
    _, result = whole
    companies = result.company_signals.set_index("company")
    nvidia, openai = companies.loc["Nvidia"], companies.loc["OpenAI"]
    assert nvidia["selected"] and nvidia["outlook"] in ("up", "down", "unclear") and nvidia["families"] > 3000
    assert openai["selected"] and (openai["outlook"], openai["families"]) == ("no price signal", 0)
    assert (result.trends["status"] == "rising").any() and not result.failed_steps
    assert "no patents loaded" in result.brief.read_text().lower()


def test_a_home_with_only_the_rows_public_then_gives_the_same_results(whole, real_data, home, tmp_path):
    end = pd.Timestamp(AS_OF, tz="UTC") + pd.Timedelta(days=1)
    dated = [("news", path, "published_at") for path in real_data.glob("news/hn-202*.parquet")]
    for kind, path, column in [*dated, ("patents", real_data / "patents/nvidia.parquet", "publication_date")]:
        rows = pd.read_parquet(path)
        rows[pd.to_datetime(rows[column], utc=True) < end].to_parquet(tmp_path / path.name)
        techtrend.ingest(kind, tmp_path / path.name, home=home.root)
    techtrend.ingest("prices", real_data / "prices/tech", home=home.root)
    techtrend.ingest("patents", real_data / "patents/lens", home=home.root)
    # Only to save time: what is cached for a text depends on that text alone.
    shutil.copytree(whole[0].cache, home.cache)
    techtrend.run(home=home.root, offline=True, as_of=AS_OF)
    for view in COMPARED:
        query = f"SELECT * EXCLUDE (run_id) FROM {view} ORDER BY ALL"
        here, there = (techtrend.sql(query, home=folder.root).to_frame() for folder in (home, whole[0]))
        assert len(here), view
        pd.testing.assert_frame_equal(here, there, obj=view)
