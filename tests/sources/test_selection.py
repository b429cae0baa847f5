import techtrend


def test_fetched_news_selects_the_companies_whose_prices_and_patents_are_fetched(services, fetched, home, monkeypatch):
    firms = services.fill().world.firms
    monkeypatch.setenv("TECHTREND_WATCHLIST", services.environment["TECHTREND_WATCHLIST"])
    assert fetched("news").errors == []
    techtrend.bursts(home=home.root)
    prices, patents = fetched("prices"), fetched("patents")
    selected = set(prices.table("computed.company_signals").query("selected")["company"])
    assert {firm.name for firm in firms if firm.bursting} <= selected < {firm.name for firm in firms}
    assert set(prices.rows["ticker"]) == {firm.ticker for firm in firms if firm.name in selected} - {None}
    theirs = [
        patent for patent in services.lens.patents if patent.applicant.startswith(tuple(map(str.upper, selected)))
    ]
    assert len(patents.rows) == len(theirs) > 100
