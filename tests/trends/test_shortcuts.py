"""The quick ways to match, tag, embed and find neighbours give what the plain ways do."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

import techtrend
from techtrend.analysis.findings.change import q_values
from techtrend.analysis.phrases.spans import Spans, plain_words
from techtrend.analysis.trends.space import neighbours
from techtrend.pretrained.embedding import MINILM
from techtrend.pretrained.encoder import CachedEncoder
from techtrend.pretrained.window_tagger import tag_words
from tests.trends.portfolios import END, PARTS, portfolio

WORDS = st.sampled_from(
    ["data", "center", "Centers", "datacenter", "data-center", "of", ",", "über", "3D", "-", "电池"]
)
TEXTS = st.lists(st.lists(WORDS, max_size=7).map(" ".join), max_size=5)


@given(TEXTS, TEXTS)
def test_spans_hold_the_terms_that_their_letters_spell(texts, terms):
    terms = {"".join(plain_words(term)): term for term in terms}
    held = Spans.of(texts).holding(Spans.of(list(terms.values())).whole()).toarray()
    for words, row in zip(map(plain_words, texts), held, strict=True):
        runs = {"".join(words[start : start + length]) for start in range(len(words)) for length in range(1, 6)}
        assert row.tolist() == [letters in runs for letters in terms]


@pytest.mark.parametrize("landmarks", [100, 1_003])
def test_neighbours_are_the_ten_nearest(landmarks):
    vectors = np.random.default_rng(0).standard_normal((landmarks + 600, 8))
    found = neighbours(vectors[landmarks:], vectors[:landmarks]).indices.reshape(-1, 10)
    assert np.array_equal(np.sort(found), np.sort(np.argsort(vectors[landmarks:] @ vectors[:landmarks].T)[:, -10:]))


def test_q_values_are_benjamini_and_hochbergs():
    p_values = pd.Series(np.random.default_rng(0).random(200).round(2) ** 3)
    assert q_values(p_values, pd.Series(0, p_values.index)) == pytest.approx(false_discovery_control(p_values))


def test_tags_depend_on_no_other_text_and_unknown_words_get_one():
    texts = [["The", "zorbic", "flanometer", "is", "cooled", "."], [], ["heat", "pumps"], ["using"]]
    tags = tag_words(texts)
    assert tags[0] == ["DT", "JJ", "NN", "VBZ", "VBN", "."]
    assert tags == [tag_words([text])[0] for text in texts]


def test_static_vectors_are_nearest_to_the_encoders_own(tmp_path):
    phrases, encoder = ", ".join(PARTS.values()).split(", "), CachedEncoder(MINILM, tmp_path)
    cosines = encoder.rough(phrases) @ encoder(phrases).T
    assert cosines.argmax(axis=1).tolist() == list(range(len(phrases)))
    assert cosines.diagonal().mean() > 0.85


def test_documents_beyond_the_embedded_sample_join_the_same_trends(new_home, load):
    def trends_of(settings):
        home = new_home()
        home.settings_file.write_text(settings)
        result = techtrend.trends(all=True, home=load(home, portfolio()), as_of=END)
        return result.trend_patents.merge(result.trends[["trend_id", "name"]]).set_index("family_id").sort_index()

    whole, sampled = trends_of(""), trends_of("[patents]\nfully_embedded = 100")
    assert whole["name"].equals(sampled["name"])
    assert not whole["closeness"].equals(sampled["closeness"])


def test_a_process_for_each_core_reads_the_same(home, load, tmp_path, monkeypatch):
    alone = techtrend.trends(all=True, home=load(home, portfolio()), as_of=END)
    monkeypatch.setattr("techtrend.tasks.documents.reading._WORTH_PROCESSES", 1)
    monkeypatch.setattr("techtrend.tasks.documents.reading._TEXTS_PER_CALL", 7)
    monkeypatch.setattr("techtrend.tasks.documents.reading._READ_AT_ONCE", 200)
    together = techtrend.trends(all=True, home=load(type(home)(tmp_path / "other"), portfolio()), as_of=END)
    pd.testing.assert_frame_equal(together.patent_phrases, alone.patent_phrases)
    pd.testing.assert_frame_equal(together.trends, alone.trends)
