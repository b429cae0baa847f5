"""Only a specific technology is listed, once, under a tidy name."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from techtrend.analysis.findings.overlap import contradicted, say_the_same
from techtrend.analysis.findings.specificity import Named
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.trends.fit import FITS_MOST, describes
from techtrend.analysis.trends.naming import as_name
from techtrend.analysis.trends.space import unit
from techtrend.analysis.trends.technologies import LABELS, technology_score
from techtrend.pretrained.embedding import MINILM, embed_quantised
from techtrend.pretrained.encoder import CachedEncoder

TECHNOLOGIES = ["thermoacoustic engine", "plasma arc welding", "magnetic particle imaging", "sodium-sulfur battery"]
OTHERS = ["gamma emission", "upper clamping plate", "chronic liver disease", "electrical installation"]


class OtherEncoder:
    """Another width, and other axes."""

    def __call__(self, texts):
        return unit(embed_quantised(texts) @ np.random.default_rng(0).normal(size=(384, 256)).astype(np.float32))

    rough = __call__


@pytest.mark.parametrize("default", [True, False])
def test_technologies_without_a_label_score_above_parts_phenomena_and_diseases(default, tmp_path):
    encoder = CachedEncoder(MINILM, tmp_path) if default else OtherEncoder()
    names = TECHNOLOGIES + OTHERS
    assert not set(map(phrase_key, names)) & set(pd.read_csv(LABELS, keep_default_na=False)["name"].map(phrase_key))
    technologies, others = np.split(technology_score(names, encoder(names), encoder), 2)
    assert technologies.min() > 0.5 > others.max()


def named(*rows):
    """Each row is a name, whether it gained, its confidence, its documents, and its subject's angle in degrees."""
    table = pd.DataFrame(rows, columns=["name", "gained", "confidence", "documents", "angle"]).assign(kind="phrase")
    documents = csr_array(np.array([np.isin(range(200), own) for own in table["documents"]], np.float32))
    angles = np.radians(table["angle"].to_numpy(float))
    return Named(table, documents, np.eye(len(table)), np.column_stack([np.cos(angles), np.sin(angles)]))


def test_an_acronym_says_the_same_as_the_term_that_it_ends_in():
    rows = [("Language model", range(50), 0), ("LLM", range(50, 90), 45), ("GAN", range(90, 130), -45)]
    same = say_the_same(named(*((name, True, "clear", own, angle) for name, own, angle in rows)))
    assert same[0].tolist() == [True, True, False]


def test_a_narrower_term_is_not_lost_beside_its_umbrella_but_a_displaced_rival_is():
    candidates = named(
        ("Deep learning", True, "clear", range(80), 0),
        ("CNN", False, "possible", range(78, 85), 45),
        ("Support vector machine", False, "clear", range(100, 130), 45),
        ("Plasma display", False, "possible", range(150, 157), 90),
    )
    assert contradicted(candidates, np.arange(4) == 0)[1:].tolist() == [True, False, False]


def test_other_names_count_towards_a_fit_unless_the_name_is_too_narrow():
    def fit(name, titles, others):
        return describes([name], np.ones(2), np.array(titles, object), np.zeros((len(titles), 2)), others)

    plasma = ["Plasma display panel", "Plasma television", "Plasma television stand"]
    assert fit("plasma display", plasma, []) < FITS_MOST <= fit("plasma display", plasma, ["plasma television"])
    assert fit("solar drone", ["Solar drone", *["Toy drone"] * 9], ["toy drone"]) < FITS_MOST


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("nb-iot", "NB-IoT"),
        ("RGB-d camera", "RGB-D camera"),
        ("lstm network", "LSTM network"),
        ("x-ray CT", "X-ray CT"),
        ("sirna delivery", "siRNA delivery"),
        ("ph sensor", "pH sensor"),
        ("pt catalyst", "Pt catalyst"),
        ("rhythm detection", "Rhythm detection"),
        ("multi-GPU rendering", "Multi-GPU rendering"),
    ],
)
def test_a_name_is_written_as_in_a_heading(term, name):
    assert as_name(term) == name
