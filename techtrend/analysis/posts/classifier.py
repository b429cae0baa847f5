"""Learning technologies from tagged titles, and naming those of untagged ones.

Two networks give each technology, and "none of these", a chance of its own, so a post can have several. One reads
pieces of words, and knows names such as `nsstring`; the other reads the sentence embedding, and knows the subject.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from torch import nn

from techtrend.analysis.learning.networks import feed_forward
from techtrend.analysis.learning.sparse_text import BagOfTerms, pack_terms
from techtrend.analysis.learning.training import Examples, Learner
from techtrend.analysis.posts.off_topic import off_topic_titles
from techtrend.core.checkpoint import Checkpoint, CheckpointStore
from techtrend.core.interfaces import Encoder
from techtrend.core.tables.posts import NONE_OF_THESE

MOST_EXAMPLES = 50_000
_LEAST_EXAMPLES = 3
_BUCKETS = 2**16
_MOST_TERMS = 192
_TITLE_CHARACTERS = 300
_TITLES_AT_ONCE = 20_000
_FEWEST_STEPS = 200
_BATCH = 256
_EPOCHS = {"terms": 4, "meaning": 15}
_RATES = {"terms": 0.15, "meaning": 4e-3}
_TERMS_WEIGHT = 0.5
_OFF_TOPIC = (60, 400)
_LEAST_CHANCE = 0.05
_LIKELY = 0.5
_RARE_LOGIT = -3.0
"""Each technology starts at a chance of about 5%, since most posts are about something else."""


def learnable(tags: pd.Series, most: int, wanted: Sequence[str] = ()) -> list[str]:
    uses = tags.explode().value_counts().sort_index().sort_values(ascending=False, kind="stable")
    known = uses.index[uses >= _LEAST_EXAMPLES]
    return sorted({*known[:most], *known.intersection(wanted)})


class TitleClassifier:
    def __init__(
        self,
        tagged: pd.DataFrame,
        technologies: Sequence[str],
        encoder: Encoder,
        seed: int,
        checkpoints: CheckpointStore,
    ) -> None:
        """`tagged` has title and tags. Posts with none of the `technologies` teach what "none of these" looks like."""
        self._technologies, self._encoder = np.array(technologies, dtype=object), encoder
        saved = {name: checkpoints.get(name) for name in _EPOCHS}
        if (found := checkpoints.get("term weights")) and all(saved.values()):
            self._term_weights, self._width = found.arrays["weights"], found.details["width"]
            self._learners = {name: self._learner(name, seed, checkpoint) for name, checkpoint in saved.items()}
            return
        off_topic = off_topic_titles(int(np.clip(len(tagged), *_OFF_TOPIC)), seed)
        titles = [*tagged["title"], *off_topic]
        targets = np.pad(_targets(tagged["tags"], technologies), [(0, len(off_topic)), (0, 0)])
        targets = np.column_stack([targets, ~targets.any(axis=1)])
        terms = _terms(titles)
        self._term_weights = _informativeness(terms, targets)
        inputs = self._inputs(titles, terms)
        self._width = inputs["meaning"].shape[1]
        self._learners = {name: self._learner(name, seed) for name in _EPOCHS}
        for name, learner in self._learners.items():
            epochs = max(_EPOCHS[name], _FEWEST_STEPS // (1 + len(targets) // _BATCH))
            learner.fit(Examples(inputs[name], targets), epochs=epochs, batch_size=_BATCH, anneal=True)
            checkpoints[name] = learner.weights()
        checkpoints["term weights"] = Checkpoint({"weights": self._term_weights}, {"width": self._width})

    def label(self, titles: Sequence[str]) -> pd.DataFrame:
        """For each title: technology, chance and technologies, as in `post_labels`."""
        blocks = (titles[start : start + _TITLES_AT_ONCE] for start in range(0, len(titles), _TITLES_AT_ONCE))
        chances = np.concatenate([self._chances(block) for block in blocks])
        chances, none = chances[:, :-1], chances[:, -1]
        best = chances.max(axis=1)
        # The likeliest technology must beat both "none of these" and a blind guess.
        named = (best > none) & (best >= max(_LEAST_CHANCE, 1 / (1 + len(self._technologies))))
        counted = (chances >= np.minimum(best, _LIKELY)[:, None]) & named[:, None]
        return pd.DataFrame(
            {
                "technology": np.where(named, self._technologies[chances.argmax(axis=1)], NONE_OF_THESE),
                "chance": best,
                "technologies": [list(self._technologies[row]) for row in counted],
            }
        )

    def _chances(self, titles: Sequence[str]) -> np.ndarray:
        inputs = self._inputs(titles, _terms(titles))
        terms, meaning = (learner.predict(inputs[name]) for name, learner in self._learners.items())
        return expit(_TERMS_WEIGHT * terms + (1 - _TERMS_WEIGHT) * meaning)

    def _inputs(self, titles: Sequence[str], terms: sparse.csr_matrix) -> dict[str, np.ndarray]:
        vectors = self._encoder(titles)
        weighted = normalize(terms @ sparse.diags_array(self._term_weights))
        return {"terms": pack_terms(weighted, _MOST_TERMS), "meaning": vectors * np.sqrt(vectors.shape[1])}

    def _learner(self, name: str, seed: int, checkpoint: Checkpoint | None = None) -> Learner:
        outputs = len(self._technologies) + 1
        builders = {
            "terms": lambda: BagOfTerms(_BUCKETS, outputs, initial_bias=_RARE_LOGIT),
            "meaning": lambda: nn.Sequential(nn.Dropout(0.15), feed_forward(self._width, [512], outputs, 0.5)),
        }
        loss = nn.functional.binary_cross_entropy_with_logits
        return Learner(builders[name], loss, seed=seed, learning_rate=_RATES[name], checkpoint=checkpoint)


def _terms(titles: Sequence[str]) -> sparse.csr_matrix:
    """Hashed, so that there is no vocabulary to save. Punctuation stays: it tells c, c++ and c# apart."""
    hashing = partial(HashingVectorizer, n_features=_BUCKETS, binary=True, norm=None, dtype=np.float32)
    shortened = [title[:_TITLE_CHARACTERS] for title in titles]
    pieces = hashing(analyzer="char_wb", ngram_range=(3, 5)).transform(shortened)
    return pieces + 2 * hashing(token_pattern=r"\.?\w+[+#]*").transform(shortened)


def _targets(tags: pd.Series, technologies: Sequence[str]) -> np.ndarray:
    each = tags.reset_index(drop=True).explode()
    columns = pd.Index(technologies).get_indexer(each)
    targets = np.zeros((len(tags), len(technologies)), np.float32)
    targets[each.index[columns >= 0], columns[columns >= 0]] = 1
    return targets


def _informativeness(terms: sparse.csr_matrix, targets: np.ndarray) -> np.ndarray:
    """How far each term moves the odds of the technologies from their usual ones. A rare term is trusted less."""
    usual = (targets.sum(axis=0) + 1) / (targets.sum(axis=0) + 1).sum()
    given = (terms > 0).T @ targets + usual
    given /= given.sum(axis=1, keepdims=True)
    uses = terms.getnnz(axis=0)
    return ((given * np.log(given / usual)).sum(axis=1) * uses / (uses + 2) + 0.1).astype(np.float32)
