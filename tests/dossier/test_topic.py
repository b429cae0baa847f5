from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.dossier.headlines import headlines_on
from techtrend.core.errors import InputError


def test_a_topic_gives_shares_companies_trends_and_examples(home, world):
    techtrend.trends(home=home.root, all=True)
    found = techtrend.topic("wind turbines", home=home.root)
    query = "SELECT count(*) FROM families WHERE concat(title, abstract) ILIKE '%wind turbine%'"
    [(naming,)] = techtrend.sql(query, home=home.root).rows
    assert naming <= found.families < 1.5 * naming
    assert found.shares.groupby("kind")["matches"].sum().to_dict() == {
        "news": found.headlines,
        "patents": found.families,
    }
    assert set(found.companies["company"]) <= {firm.name for firm in world.firms}
    assert "wind" in found.trends["name"].iloc[0].lower()
    assert found.examples["kind"].tolist() == ["news"] * 5 + ["patents"] * 5
    assert found.examples["title"].head(6).str.contains("wind", case=False).all()

    panels = techtrend.sql("FROM findings JOIN finding_verdicts USING (finding_id)", home=home.root).to_frame()
    page = techtrend.brief(home=home.root).read_text()
    assert len(panels) and all(sentence in page for sentence in panels["stage_sentence"])
    assert page.count('<ol class="reading">') == len(panels)


@pytest.mark.parametrize(("first", "found"), [("Small modular reactors (SMRs)", 2), ("Small modular reactors", 1)])
def test_initials_count_where_the_texts_spell_them_out(first, found):
    texts = pd.Series([first, "An SMR is approved", "Parking"])
    assert len(headlines_on(texts, "small modular reactors", lambda texts: np.eye(len(texts)))) == found


def test_a_topic_sees_nothing_after_its_date(home, world):
    then = date.today() - timedelta(days=300)
    assert techtrend.topic("neural implants", home=home.root).headlines > 50
    assert techtrend.topic("neural implants", home=home.root, as_of=then).too_little_evidence


@pytest.mark.parametrize("text", ["malaria vaccines", "(a+)+$ \\", "the"])
def test_any_text_is_looked_up_as_text(home, world, text):
    assert techtrend.topic(text, home=home.root).too_little_evidence == (text != "the")


def test_the_command_says_too_little_evidence(home, world, cli):
    printed = cli("topic", "malaria vaccines").stdout
    assert "Too little evidence" in printed and "synthetic" in printed


def test_a_topic_needs_words_and_data(home):
    with pytest.raises(InputError, match="Give a topic"):
        techtrend.topic(" ? ", home=home.root)
    with pytest.raises(InputError, match="Nothing is loaded"):
        techtrend.topic("batteries", home=home.root)
