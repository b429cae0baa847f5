"""After `undo`, the results that rested on the load say so."""

import pandas as pd

import techtrend
from techtrend.core.tables.prices import SET_ASIDE_DAYS
from techtrend.core.tables.trends import TOP_CPC
from techtrend.tasks.runtime.context import open_run

PATENT = "patent_id,title,publication_date\nEP1000001A1,Anode,2024-01-03\n"


def run(home):
    with open_run("trends", home=home.root) as context, context.step("made up") as step:
        step.frames[TOP_CPC] = pd.DataFrame({"cpc": ["H01M"], "families": [1]})
        step.frames[SET_ASIDE_DAYS] = pd.DataFrame(
            {"ticker": ["ACME"], "date": [pd.Timestamp("2024-01-03")], "reason": ["bad split"]}
        )


def marks(home):
    query = """SELECT (SELECT list(outdated ORDER BY run_id) FROM history.top_cpc),
        (SELECT outdated FROM latest.top_cpc), (SELECT outdated FROM set_aside_days)"""
    return techtrend.sql(query, home=home.root).rows[0]


def test_results_are_outdated_from_the_undo_until_the_next_run(store, home):
    run(home)
    load = store.load("patents", PATENT)
    run(home)
    assert marks(home) == ([False, False], False, False)
    techtrend.undo(load.load_id, home=home.root)
    assert marks(home) == ([False, True], True, False)
    [shown] = techtrend.status(home=home.root).tables["outdated results"]
    assert (shown["undone_load"], shown["outdated_until_the_next_run"]) == (load.load_id, "top_cpc")
    run(home)
    assert marks(home) == ([False, True, False], False, False)
    assert "outdated results" not in techtrend.status(home=home.root).tables
