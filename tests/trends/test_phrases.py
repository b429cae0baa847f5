import numpy as np
import pyarrow as pa

from techtrend.analysis.phrases.candidates import defined_acronyms, find_candidates, published_candidates
from techtrend.analysis.phrases.glossary import Glossary
from techtrend.analysis.phrases.key_phrases import maximal_marginal_relevance
from techtrend.analysis.phrases.plurals import singular
from techtrend.analysis.phrases.texts import says_something
from techtrend.analysis.trends.naming import Wording, distinct_names
from techtrend.pretrained.tagger import load_tagger
from techtrend.pretrained.window_tagger import tag_words

TEXT = (
    "METHOD AND APPARATUS FOR RAY TRACING\nA first electronic device (12) comprises a plurality of second proximity"
    " sensors. In some embodiments, said proximity sensor feeds the datacenter cooling systems."
)


def test_default_phrases_have_no_ordinals_claim_language_or_generic_heads():
    [found] = find_candidates([TEXT], tag_words)
    assert {one.phrase: one.uses for one in found} == {"ray tracing": 1, "proximity sensor": 2, "datacenter cooling": 1}


def test_the_published_rule_keeps_them():
    [found] = published_candidates([TEXT], load_tagger())
    assert {"first electronic device", "second proximity sensor", "plurality", "embodiment"} <= set(found)


def test_texts_with_no_noun_give_no_phrase():
    assert list(find_candidates(["", "\n", "and the\n... ((("], tag_words)) == [[], [], []]


def test_plurals():
    words = "batteries caches switches approaches lens gases vertices graphics processes GPUs analysis"
    expected = "battery cache switch approach lens gas vertex graphics process GPU analysis"
    assert " ".join(map(singular, words.split())) == expected


def test_acronyms_and_spellings_merge_and_a_texts_own_definition_wins():
    usual = defined_acronyms("It has two graphics processing units (GPUs), and a fan (FIG).")
    own = defined_acronyms("An aircraft's ground power unit (GPU).")
    assert usual == {"GPU": "graphics processing unit"}
    phrases = ["GPU", "graphics processing unit", "ray tracing", "ray tracing", "ray-tracing", "legacy widget mount"]
    glossary = Glossary([usual, usual, own], stop=["Widgets"])
    merged = glossary.merged(pa.array([phrases, None, ["GPU"]]), {2: own})
    assert merged == [["graphics processing unit", "ray tracing"], [], ["ground power unit"]]


def test_marginal_relevance_passes_over_a_near_copy():
    relevance = np.array([[0.9, 0.85, 0.6]])
    similarity = np.array([[[1, 0.95, 0.1], [0.95, 1, 0.1], [0.1, 0.1, 1]]])
    # 0.7 * 0.85 - 0.3 * 0.95 = 0.31 is less than 0.7 * 0.6 - 0.3 * 0.1 = 0.39.
    assert maximal_marginal_relevance(relevance, similarity, 5, 0.3).tolist() == [[0, 2, 1]]
    assert maximal_marginal_relevance(relevance, similarity, 2, 0).tolist() == [[0, 1]]


def test_a_title_of_generic_words_is_no_usable_text():
    assert not says_something("Electronic device and control method thereof\n")
    assert says_something("Zinc-air battery\n")


def test_a_name_keeps_its_initials_in_capitals():
    wordings = [Wording([term], []) for term in ("generative ai", "mri screening", "air battery")]
    assert distinct_names(wordings, [None] * 3, [1] * 3) == ["Generative AI", "MRI screening", "Air battery"]


def test_a_name_does_not_end_in_an_adjective():
    wordings = [Wording(["unmanned aerial", "drone", "aerial vehicle"], []), Wording(["cathode material"], [])]
    assert distinct_names(wordings, [None] * 2, [1] * 2) == ["Aerial vehicle", "Cathode material"]
