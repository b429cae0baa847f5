import pandas as pd

import techtrend
from tests.trends.portfolios import filings, spread


def test_a_run_names_organisations_and_countries_and_follows_the_edits(home, tmp_path):
    lidar = filings("lidar sensor", spread([1, 1, 1, 20, 30, 40]), "UNIV TONGJI")
    lidar["patent_id"] = lidar["patent_id"].str.replace("XA", "CN")
    others = ("Kelvara Corp", "KELVARA DEUTSCHLAND GMBH", "Oakhollow Inc", "DOE JANE")
    wind = pd.concat(filings("wind turbine", spread([10] * 6), name) for name in others)
    wind["patent_id"] = wind["patent_id"].str.replace("XA", "US")
    pd.concat([lidar, wind]).to_parquet(tmp_path / "export.parquet", index=False)
    techtrend.ingest("patents", tmp_path / "export.parquet", home=home.root)
    home.edits_file.write_text('[organisations]\nmerge = [["Kelvara", "Oakhollow", "Nobody"]]\n')
    result = techtrend.trends(all=True, home=home.root)

    def rows(query):
        return techtrend.sql(query, home=home.root).to_frame().to_numpy().tolist()

    assert rows("SELECT name, kind, documents FROM latest.organisations ORDER BY documents DESC") == [
        ["Kelvara", "company", 180],
        ["Univ Tongji", "university", 93],
        ["Doe Jane", "person", 60],
    ]
    assert rows("SELECT rule FROM latest.organisation_merges ORDER BY rule") == [["edits.toml"], ["subsidiary"]]
    assert set(result.company_trends["company"]) == {"Kelvara", "Univ Tongji"}
    assert any("'Nobody'" in notice.message for notice in result.notices)
    assert "recent families were first published in China." in techtrend.brief(format="md", home=home.root)
    page = techtrend.brief(home=home.root).read_text()
    assert "Who leads?" in page
    assert "Where is it filed?" in page
    assert "Doe Jane" not in page
