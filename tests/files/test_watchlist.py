from techtrend.sources.files.watchlist import read_watchlist


def test_a_pasted_name_becomes_plain_text(tmp_path):
    path = tmp_path / "companies.csv"
    path.write_text("name,ticker\nForm\u00a0Energy,\nAT&T,T\n", encoding="utf-8")
    assert [entry["name"] for entry in read_watchlist(path)] == ["Form Energy", "AT&T"]
