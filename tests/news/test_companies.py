from collections import Counter
from datetime import date

import pytest

from techtrend.analysis.news.mentions import company_mentions
from techtrend.analysis.news.pipeline import bursting_companies
from techtrend.core.companies import Company, find_company, known_companies, shipped_companies
from techtrend.core.settings import Settings
from techtrend.core.settings.news import NewsSettings
from techtrend.tasks.runtime.context import reading
from tests.news.headlines import stories, together

HEADLINES = {
    "Apple pie wins the village prize": set(),
    "Why an apple falls": set(),
    "Meta-Analysis Finds No Effect": set(),
    "A meta-analysis of sleep": set(),
    "US intel points to a new threat": set(),
    "US Intel Agencies Issue A Warning": set(),
    "The Test Oracle Problem": set(),
    "Fires spread through the Amazon rainforest": set(),
    "What Nikola Tesla got wrong": set(),
    "Block ads on every device": set(),
    "Tree sap as a battery": set(),
    "A fine gadget from a small firm - Google News": set(),
    "": set(),
    "Apple's lawyers answer Intel": {"Apple", "Intel"},
    "Meta to open a new lab": {"Meta"},
    "Regulators turn to Arm after the deal": {"Arm"},
    "Block Lays Off Hundreds": {"Block"},
    "Facebook renames itself": {"Meta"},
    "A ChatGPT-like bot on the iPhone": {"OpenAI", "Apple"},
    "LG Display slows a factory": {"LG Display"},
    "华为发布新芯片": {"Huawei"},
    "삼성전자가 공장을 짓는다": {"Samsung"},
    "nvidia and amd raise prices": {"Nvidia", "AMD"},
    "AT&T picks Ericsson": {"AT&T", "Ericsson"},
}


def named(titles, companies):
    mentions = company_mentions(titles, companies)
    return {title: set(mentions.company[mentions.story == number]) for number, title in enumerate(titles)}


def test_matching():
    assert named(list(HEADLINES), shipped_companies()) == HEADLINES


def test_a_name_of_the_users_is_plain_text_and_may_be_an_everyday_word():
    titles = ["Bright ideas for the garden", "Bright raises a fund", "C.(x+ wins", *["Some bright lamps"] * 5]
    found = named(titles, [Company("Bright"), Company("C.(x+")])
    assert [found[title] for title in titles[:4]] == [set(), {"Bright"}, {"C.(x+"}, set()]


def test_the_shipped_list():
    companies = shipped_companies()
    assert len(companies) >= 200
    assert len({company.country for company in companies}) >= 25
    assert sum(company.ticker is None for company in companies) >= 50
    for values in (
        [name.casefold() for company in companies for name in (company.name, *company.aliases)],
        [name.casefold() for company in companies for name in {company.name, *company.applicants}],
        [company.ticker for company in companies if company.ticker],
    ):
        assert [value for value, count in Counter(values).items() if count > 1] == []


def test_the_watchlist_adds_overrides_and_drops():
    watchlist = [
        {"name": "Acme Cells", "aliases": ["Acme"]},
        {"name": "nvidia", "ticker": "NVD.DE"},
        {"name": "Alphabet Inc", "ticker": "GOOGL", "always": False},
        {"name": "Facebook"},
        {"name": "Intel", "ticker": ""},
        {"name": "Boeing", "ignore": True},
    ]
    companies = {company.name: company for company in known_companies(Settings(watchlist=watchlist))}
    assert {name for name, company in companies.items() if company.always} == {"Acme Cells", "Nvidia", "Meta", "Intel"}
    assert (companies["Nvidia"].ticker, companies["Intel"].ticker) == ("NVD.DE", None)
    assert "GeForce" in companies["Nvidia"].aliases
    assert "Google" in companies["Alphabet Inc"].aliases
    assert not {"Google", "Boeing", "Facebook"} & companies.keys()


@pytest.mark.parametrize("text", ["tsmc", "TSM", "台積電", "Taiwan Semiconductor Mfg"])
def test_a_company_is_found_by_any_name(text):
    assert find_company(shipped_companies(), text).name == "TSMC"


def ranking(*frames, since=None, **settings):
    news = together(stories(days=range(800)), *frames)
    return bursting_companies(news, shipped_companies(), NewsSettings(**settings), since).set_index("company")


def test_a_company_that_is_always_in_the_news_does_not_win_by_size():
    ranked = ranking(
        stories("Google {}", days=range(800), per_day=8),
        stories("Microsoft {}", days=range(800), per_day=4),
        stories("{} at Microsoft", days=range(770, 800), per_day=5),
        stories("Northvolt {}", days=range(790, 800), per_day=2),
    )
    assert list(ranked.index) == ["Northvolt", "Microsoft"]


def test_a_burst_for_technology_is_selected_ahead_of_a_heavier_scandal(home):
    encoder = reading(home=home.root, even_if_empty=True).encoder
    news = together(
        stories(days=range(800)),
        stories("Nokia executives arrested in fraud scandal {}", days=range(780, 800), per_day=5),
        stories("Sony unveils a stacked image sensor chip {}", days=range(790, 800), per_day=2),
    )

    def signals(**settings):
        chosen = NewsSettings(companies=1, **settings)
        return bursting_companies(news, shipped_companies(), chosen, encoder=encoder).set_index("company")

    ours, published = signals(), signals(prefer_technology=False)
    assert ours.selected.to_dict() == {"Nokia": False, "Sony": True}
    assert ours.reason["Nokia"].startswith("In the news, but less than others for its technology")
    assert published.selected.to_dict() == {"Nokia": True, "Sony": False}
    assert ours["rank"].equals(published["rank"])


@pytest.mark.parametrize(
    "trouble",
    ["Nvidia chips have a severe security flaw", "Tesla recalls its electric cars", "First Solar is attacked by spies"],
)
def test_trouble_with_a_technology_or_a_technical_name_is_no_burst_for_technology(home, trouble):
    news = together(
        stories(days=range(800)),
        stories(trouble + " {}", days=range(780, 800), per_day=5),
        stories("Sony unveils a stacked image sensor chip {}", days=range(790, 800), per_day=2),
    )
    encoder = reading(home=home.root, even_if_empty=True).encoder
    signals = bursting_companies(news, shipped_companies(), NewsSettings(companies=1), encoder=encoder)
    assert signals.selected.tolist() == [False, True]


def test_recent_bursts_count_most_unless_a_span_is_given():
    events = [
        stories("Huawei {}", days=range(100, 120), per_day=4),
        stories("Nokia {}", days=range(780, 790), per_day=2),
        stories("Sony {}", days=range(700, 705), per_day=2),
    ]
    recent = ranking(*events, companies=1)
    assert recent.selected.to_dict() == {"Nokia": True, "Sony": False, "Huawei": False}
    assert recent.reason["Nokia"].startswith("Burst in the news: 20 stories from 2023-02-23 to 2023-03-04")
    assert recent.reason["Sony"].startswith("Outside the 1 most bursting")
    assert recent.reason["Huawei"].startswith("Its burst is too long ago")
    assert list(ranking(*events, since=date(2021, 1, 1)).query("selected").index) == ["Huawei", "Nokia", "Sony"]
    assert list(ranking(*events, since=date(2022, 1, 1)).index) == ["Nokia", "Sony"]
