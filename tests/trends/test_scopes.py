"""Each scope keeps to its own results, and a stored result is reused only while it holds."""

import pandas as pd
import pytest

import techtrend
from techtrend.core.scope import Scope
from techtrend.tasks.brief.page import write_brief
from techtrend.tasks.chain import Extent, open_chain, plan
from techtrend.tasks.trends.rank import rank_trends
from tests.trends.portfolios import filings, portfolio, spread
from tests.trends.test_grading import history

WATCH_ACME = '[[watchlist]]\nname = "Acme"\n'


def by(applicant, rows):
    return rows.assign(
        applicants=[[applicant]] * len(rows), patent_id="Z" + rows.patent_id, family_id="Z" + rows.family_id
    )


def burst_of(company):
    usual, burst = pd.date_range("2022-06-01", "2023-12-31", freq="3h"), pd.date_range("2023-11-01", "2023-12-31")
    titles = [f"Item{n} of the day" for n in range(len(usual))] + [
        f"{company} ships model{n}" for n in range(len(burst))
    ]
    return pd.DataFrame({"published_at": usual.append(burst), "title": titles})


def times_run(step, home):
    return len(techtrend.sql(f"FROM steps WHERE step = '{step}'", home=home.root).rows)


@pytest.mark.parametrize("named", [(), "Acme"])
def test_another_companys_record_is_never_shown(home, load, named):
    home.settings_file.write_text(WATCH_ACME)
    root = load(home, portfolio(), by("Zeta Inc", history()))
    techtrend.trends(named, home=root)
    assert len(techtrend.backtest_trends("Zeta", since=2020, home=root).trend_calls)
    assert "past call" not in techtrend.brief(format="md", home=root)
    techtrend.backtest_trends(since=2020, home=root)
    assert "past calls on every patent loaded" in techtrend.brief(format="md", home=root)


def test_bursts_are_found_again_when_their_settings_or_news_change_and_only_then(home, load):
    known = WATCH_ACME + "always = false\n"
    home.settings_file.write_text("[news]\ncompanies = 0\n" + known)
    root = load(home, portfolio())
    load(home, burst_of("Acme"), kind="news")
    assert techtrend.trends(home=root).trends.empty
    home.settings_file.write_text("[news]\ncompanies = 15\n" + known)
    assert len(techtrend.trends(home=root).trends) == 4
    techtrend.trends(home=root)
    assert times_run("bursts", home) == 2
    load(home, burst_of("Zeta"), kind="news")
    techtrend.trends(home=root)
    assert times_run("bursts", home) == 3


def test_a_company_whose_name_starts_with_a_fields_is_not_that_field(home, load):
    techtrend.init(field="Quantum", about="wind turbines", home=home.root)
    root = load(home, portfolio("Quantum Machines"))
    techtrend.trends(field="Quantum", home=root)
    of_field = techtrend.brief(home=root).read_bytes()
    techtrend.trends("Machines", field="Quantum", home=root)
    techtrend.trends("Quantum Machines", home=root)
    assert "the patents of Quantum Machines" in techtrend.brief(home=root).read_text()
    assert (home.reports / "latest-Quantum.html").read_bytes() == of_field
    assert Scope("Quantum", ("Machines",)).label == Scope(companies=("Quantum Machines",)).label
    outcomes = techtrend.sql("SELECT DISTINCT run_id FROM latest.family_accounting", home=root)
    assert len(outcomes.rows) == 3


def test_a_run_with_extra_companies_leaves_the_standing_results_alone(home, load):
    home.settings_file.write_text(WATCH_ACME)
    root = load(home, portfolio(), filings("flash memory", spread([20] * 6), "Rival Ltd"))

    def chain(*companies):
        with open_chain("run", companies, home=root) as context:
            step = rank_trends(context)
            write_brief(context)
            return {table.name: rows for table, rows in step.frames.items()}

    assert len(chain()["trends"]) == 4
    standing = (home.reports / "latest.html").read_bytes()
    assert len(chain("Rival")["trends"]) == 5
    assert (home.reports / "latest.html").read_bytes() == standing
    assert len(techtrend.sql("FROM latest.trends WHERE scope = 'default'", home=root).rows) == 4
    assert chain()["trend_changes"].empty
    with open_chain("run", ["acme"], home=root) as context:
        assert context.run.scope == Scope()


def test_the_published_price_method_gates_the_chain_and_the_brief_without_the_preset(home, load):
    home.settings_file.write_text('[prices]\nmethod = "paper"\n' + WATCH_ACME)
    root = load(home, portfolio())
    with open_chain("run", (), home=root, offline=True) as context:
        assert next(step.needs for step in plan(context, Extent()) if step.name == "trends") == ("bursts", "outlook")
    techtrend.trends(home=root)
    page = techtrend.brief(home=root).read_text()
    assert "With the price gate off" in page and "never removes a company" not in page


def test_a_later_step_of_the_standing_scope_shares_a_page_with_narrowed_trends(home, load):
    root = load(home, portfolio())
    load(home, burst_of("Nvidia"), kind="news")
    techtrend.trends(all=True, home=root)
    techtrend.bursts(home=root)
    page = techtrend.brief(home=root).read_text()
    assert "Lidar sensor" in page and "Nvidia ships" in page
