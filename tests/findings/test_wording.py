"""A finding's name and sentences must be true of its documents."""

from collections import Counter

import numpy as np
import pandas as pd

from techtrend.analysis.findings.selection import misses_most_of_its_name
from techtrend.analysis.findings.sentences import companion_phrases, typical_title, who_is_behind
from techtrend.analysis.trends.evidence import commonest
from techtrend.analysis.trends.fit import FITS_MOST, describes, too_narrow
from techtrend.pretrained.embedding import embed_quantised


def test_a_narrow_name_does_not_describe_short_titles_that_share_only_its_noun():
    uses = ["Rescue", "Police", "Survey", "Toy", "Cargo", "Folding", "Racing", "Small", "Electric", "Solar"]
    titles = np.array([f"{use} drone" for use in uses], object)
    vectors, (narrow, broad) = embed_quantised(list(titles)), embed_quantised(["solar drone", "drone"])
    assert too_narrow("solar drone", titles) and not too_narrow("solar drone", titles[-2:])
    assert (
        describes(["solar drone"], narrow, titles, vectors) < FITS_MOST <= describes(["drone"], broad, titles, vectors)
    )


def test_the_fields_own_name_is_no_companion_of_a_finding():
    phrases = [["intelligent traffic", "protective fence"]] * 3 + [["guardrail"]] * 7
    everywhere = Counter({"intelligent traffic": 300, "protective fence": 4})
    titles = ["Intelligent traffic light"] * 9 + ["Protective fence"]
    assert companion_phrases(phrases, ["guardrail"], everywhere, titles) == ["protective fence"]


def test_a_typical_title_starts_with_a_word():
    documents = pd.DataFrame({"title": ["- - AIR ELECTRODE."], "english_title": True})
    assert typical_title(documents, np.ones((1, 2))) == "Air electrode"


def test_more_organisations_than_documents_are_said_to_work_together():
    documents = pd.DataFrame({"companies": [["A", "B"], ["A", "C"], ["D"], ["E", "F"], ["G"]]})
    sentence = who_is_behind(commonest(documents["companies"]), documents, "recent families", one_filer=False)
    assert sentence == "The 5 recent families come from 7 organisations working partly together, led by A (2)."


def test_a_cluster_does_not_speak_for_a_name_that_is_mostly_outside_it():
    rows = [("subtopic", "Fuel cell", 4, 15), ("trend", "Fuel cells", 20, 40), ("phrase", "Fuel cell", 25, 50)]
    rows.append(("subtopic", "Battery cooling", 1, 10))
    candidates = pd.DataFrame(rows, columns=["kind", "name", "documents_before", "documents_recent"])
    assert misses_most_of_its_name(candidates).tolist() == [True, False, False, False]
