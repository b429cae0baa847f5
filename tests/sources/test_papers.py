from datetime import date, datetime, timedelta

import pytest

from techtrend.core.documents import PAPERS
from techtrend.core.run import utc_now
from techtrend.sources.budget import OutOfTime
from techtrend.sources.services import arxiv, openalex
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.health.online import probe_sources
from techtrend.tasks.runtime.context import reading
from tests.services.papers import Paper
from tests.services.server import ERROR_PAGE, Response, cut_short

YEAR = utc_now().year
FIELD = '[fields.cells]\nabout = "batteries"\n'


def batteries(counts, first_number=0):
    days = [day for day, count in counts.items() for _ in range(count)]
    return [
        Paper(number, day, f"Battery {number}", "The anode and the cathode", ("Acme (Japan)", "Rice University"))
        for number, day in enumerate(days, first_number)
    ]


def by_year(papers):
    years = papers.groupby(papers["published"].dt.year)["weight"]
    return years.size().tolist(), years.sum().round().tolist()


@pytest.fixture(autouse=True)
def unhurried(monkeypatch, settings):
    monkeypatch.setattr(arxiv, "GAP_SECONDS", 0)
    settings(FIELD)


def test_every_year_is_sampled_and_weighted_and_later_fetches_add_to_it(fetched, services):
    services.openalex.papers = batteries(
        {date(YEAR - 3, 1, 1): 40, date(YEAR - 2, 5, 6): 200, date(YEAR - 1, 3, 1): 600}
    )
    services.openalex.papers.append(Paper(9999, date(YEAR - 2, 5, 6), "Rat traps"))
    first = fetched("papers", papers_per_fetch=400)
    assert by_year(first.rows) == ([40, 100, 200], [40, 200, 600]) and not first.notices
    kinds = first.rows.drop_duplicates("date_precision")
    assert [f"{day:%m-%d}" for day in kinds["published"]] == ["12-31", "05-06", "03-31"]
    assert kinds["abstract"].iloc[0] == "The anode and the cathode"
    assert [*kinds["company_affiliations"].iloc[0]] == ["Acme (Japan)"]
    assert "Ann Lee" not in first.table("observed.papers").to_csv()
    assert by_year(fetched("papers", papers_per_fetch=300).rows) == ([40, 200, 400], [40, 200, 600])
    assert not fetched("papers", most_papers=400).loads


def test_papers_that_are_indexed_late_are_fetched(fetched, services):
    services.openalex.papers = batteries({date(YEAR - 1, 5, 6): 90})
    fetched("papers")
    services.openalex.papers += batteries({date(YEAR - 1, 12, 6): 60}, 90)
    assert by_year(fetched("papers").rows) == ([150], [150])


def test_a_running_year_is_sampled_by_closed_quarters_and_stays_so(fetched, services, monkeypatch):
    year = YEAR - 1
    services.openalex.papers = batteries({date(year, 2, 2): 300, date(year, 5, 5): 50, date(year, 11, 5): 200})
    monkeypatch.setattr(openalex, "utc_now", lambda: datetime(year, 6, 1))
    assert by_year(fetched("papers", most_papers=100).rows) == ([100], [300])
    monkeypatch.setattr(openalex, "utc_now", utc_now)
    papers = fetched("papers", most_papers=100).rows
    assert papers.groupby(papers["published"].dt.quarter)["weight"].sum().to_dict() == {1: 300, 2: 50, 4: 200}


def test_a_spent_quota_leaves_a_fair_sample_and_is_no_error(fetched, services):
    services.openalex.papers = batteries({date(YEAR - 2, 5, 6): 300, date(YEAR - 1, 5, 6): 300})
    services.openalex.credits = 25
    done = fetched("papers")
    assert by_year(done.rows) == ([100, 100], [300, 300]) and not done.errors
    assert done.sources.loc["OpenAlex", "state"] == "catching up" and "OPENALEX_KEY" in done.notices[0].message
    fetched("papers")
    assert len(services.openalex.requests) == 3


@pytest.mark.parametrize("fault", [Response(ERROR_PAGE, 503), Response({"results": 3}), cut_short])
def test_a_failure_only_warns_and_the_next_fetch_resumes(fetched, services, fault):
    services.openalex.papers = batteries({date(YEAR - 1, 5, 6): 150})
    services.openalex.fail(fault, after=2)
    done = fetched("papers")
    assert len(done.rows) == 100 and [notice.level for notice in done.notices] == ["warning"]
    services.openalex.faults.clear()
    assert by_year(fetched("papers").rows) == ([150], [150])


def test_a_key_is_sent_in_a_header_and_a_wrong_one_is_an_error(fetched, services, monkeypatch):
    monkeypatch.setenv("OPENALEX_KEY", "wrong-key-0123456789")
    [error] = fetched("papers").errors
    assert "Check its key" in error and "wrong-key" not in error + str(services.openalex.requests[0].query)


def test_a_lone_word_is_joined_to_its_neighbour_only_if_it_strays_alone(fetched, services, settings):
    titles = {
        "Speech synthesis with a neural vocoder": 3,
        "Recognition of noisy speech": 3,
        "Total synthesis of an alkaloid from ketones": 30,
        "Fuel cell membranes": 3,
        "Lithium battery cathodes": 3,
    }
    every = [f"{title} {number}" for title, count in titles.items() for number in range(count)]
    services.openalex.papers = [Paper(number, date(YEAR - 1, 5, 6), title) for number, title in enumerate(every)]
    settings(
        '[fields.talk]\nabout = "speech recognition and synthesis"\nkeywords = ["text-to-speech, TTS|x"]\n'
        '[fields.cells]\nabout = "fuel cells and batteries"\n[fields.none]\nabout = "zeppelins"'
    )
    done = fetched("papers")
    assert set(done.table("loads")["query"]) == {
        '(((speech AND recognition) OR (speech AND synthesis)) OR "text-to-speech tts x")',
        "((fuel AND cells) OR batteries)",
    }
    assert len(done.rows) == 12 and "no papers for zeppelins" in done.notices[0].message


def test_a_harvest_of_arxiv_counts_only_once_it_is_complete(fetched, services, settings, home, monkeypatch):
    settings(f'{FIELD}arxiv = ["cs.LG"]')
    lately = utc_now().date() - timedelta(days=5)
    services.arxiv.papers = [
        *batteries({lately: 4, date(YEAR - 2, 1, 1): 1}),
        Paper(10, date(YEAR - 1, 2, 3), "Battery, revised", changed=lately),
        Paper(11, date(1999, 2, 3), "Battery, old", changed=lately),
        Paper(12, lately, "Rat traps"),
    ]
    parse = arxiv._parse

    def hurried(reply):
        if len(services.arxiv.requests) > 1:
            raise OutOfTime
        return parse(reply)

    def left_out():
        return reading(home=home.root).documents(PAPERS)["left_out"].notna().tolist()

    monkeypatch.setattr(arxiv, "_parse", hurried)
    fetched("papers", openalex=False, paper_years=2)
    assert left_out() == [True] * 3
    monkeypatch.setattr(arxiv, "_parse", parse)
    papers = fetched("papers", openalex=False, paper_years=2).rows
    assert left_out() == [False] * 6
    assert [f"{day:%F}" for day in papers["published"][:2]] == [f"{YEAR - 2}-01-01", f"{YEAR - 1}-02-03"]
    asked = len(services.arxiv.requests)
    fetched("papers", openalex=False, paper_years=2)
    assert len(services.arxiv.requests) == asked


def test_a_category_that_arxiv_lacks_is_an_error(fetched, settings):
    settings(f'{FIELD}arxiv = ["cs.XX"]')
    assert "cs.XX is one of its categories" in fetched("papers", openalex=False).errors[0]
    assert [*map(arxiv.oai_set, ["quant-ph", "cond-mat.soft"])] == ["physics:quant-ph", "physics:cond-mat:soft"]


def test_the_doctor_asks_both(services, settings, home):
    settings(f'{FIELD}arxiv = ["cs.LG"]')
    services.openalex.papers = services.arxiv.papers = batteries({utc_now().date() - timedelta(days=3): 2})
    verdicts = {source: verdict for source, verdict, _ in probe_sources(reading(home=home.root, even_if_empty=True))}
    assert verdicts["OpenAlex"] == verdicts["arXiv"] == "working"


def test_what_a_fields_search_found_is_inside_unless_it_is_plainly_not(fetched, services, home):
    titles = ["Lithium battery cathodes", "Dendrite growth on zinc anodes", "Courtship songs of Andean hummingbirds"]
    services.openalex.papers = [Paper(number, date(YEAR - 1, 5, 6), title) for number, title in enumerate(titles)]
    services.openalex.all_match = True
    fetched("papers")
    documents = select_documents(reading(home=home.root, field="cells"), Selection(everyone=True, kind=PAPERS))
    assert documents["used"].tolist() == [True, True, False]
