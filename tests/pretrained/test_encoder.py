import numpy as np
import pytest

from techtrend.core.errors import ModelError
from techtrend.pretrained.cache import TextCache
from techtrend.pretrained.embedding import MINILM, embed_reference
from techtrend.pretrained.encoder import CachedEncoder
from techtrend.pretrained.tagger import load_tagger

TEXTS = [
    "solid electrolyte",
    "ray tracing",
    "A wind turbine has a rotor blade whose pitch is set to limit the load on the tower in a storm.",
    "A neural network is trained on camera images to find lanes. " * 60,
]


def test_the_fast_encoder_agrees_with_sentence_transformers(tmp_path):
    agreement = (CachedEncoder(MINILM, tmp_path)(TEXTS) * embed_reference(MINILM, "cpu", TEXTS)).sum(axis=1)
    assert agreement.min() > 0.97 and agreement.mean() > 0.985


def test_a_vector_does_not_depend_on_what_is_embedded_with_it(tmp_path):
    alone = CachedEncoder(MINILM, tmp_path / "alone")(TEXTS[:1])
    assert np.array_equal(CachedEncoder(MINILM, tmp_path / "together")(TEXTS)[:1], alone)


def test_each_text_is_embedded_once_ever(tmp_path):
    embedded = []

    def recording_map(function, chunks):
        embedded.extend(text for chunk in chunks for text in chunk)
        return map(function, chunks)

    first = CachedEncoder(MINILM, tmp_path, recording_map)(TEXTS[:2] * 2)
    again = CachedEncoder(MINILM, tmp_path, recording_map)(TEXTS)
    assert embedded == TEXTS
    assert np.array_equal(first[2:], again[:2])


def test_no_texts_give_no_rows_of_the_right_width(tmp_path):
    assert CachedEncoder(MINILM, tmp_path)([]).shape == (0, 384)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"rubbish" * 999, lambda data: data[:5000], lambda data: data.replace(b"CELL", b"KELP")],
    ids=["overwritten", "cut short", "changed inside"],
)
def test_a_damaged_cache_costs_only_time(tmp_path, damage):
    cache, texts = TextCache(tmp_path, "upper"), [f"cell {number}" for number in range(500)]
    right = cache.get_or_compute(texts, lambda missing: [text.upper().encode() for text in missing])
    cache.path.write_bytes(damage(cache.path.read_bytes()))
    assert cache.get_or_compute(texts, lambda missing: [text.upper().encode() for text in missing]) == right
    assert cache.get_or_compute(texts, lambda missing: pytest.fail("the cache was not mended")) == right


def test_the_tagger_gives_parts_of_speech_and_lemmas():
    assert [(word.pos_, word.lemma_) for word in load_tagger()("The thin batteries")][1:] == [
        ("ADJ", "thin"),
        ("NOUN", "battery"),
    ]


def test_a_missing_tagger_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match="nowhere"):
        load_tagger(tmp_path / "nowhere")
