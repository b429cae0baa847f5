"""Checking a name against the documents that it is meant to describe."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS
from techtrend.core.interfaces import Vectors

FITS_MOST = 2 / 3
MOST_CHECKED, _MOST_SAMPLED = 120, 500
# Cosines of a name to a document that has all its words in the abstract, and to one that does not have them.
_WITH_ITS_WORDS, _WITHOUT = 0.36, 0.56
# A name is related to a document that is closer to it than most of the corpus is, within these bounds.
_LOOSEST, _TIGHTEST, _CLOSER_THAN = 0.28, 0.42, 0.8
_FEW = 0.2
_GENERIC = " ".join(GENERIC_HEADS)
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=...)(ation|ing|ion|ed|er|or|al|ic|y|ie|e)?s?$")


def describes(
    spellings: Sequence[str], meaning: Vectors, texts: NDArray, vectors: Vectors, other_names: Iterable[str] = ()
) -> float:
    """The part of the documents that are about a name: by their titles, or by words and meaning together.

    Meaning alone, or `other_names`, would let a narrow name, such as "solid-state battery", pass for all batteries.
    """
    step, narrow = len(texts) // MOST_CHECKED + 1, all(too_narrow(name, texts) for name in spellings)
    wordings = {_telling_stems(name) for name in (spellings if narrow else [*spellings, *other_names])}

    def cosine_needed(text: str) -> float:
        if any(map(_stems(text.partition("\n")[0]).issuperset, wordings)):
            return -np.inf
        return _WITH_ITS_WORDS if any(map(_stems(text).issuperset, wordings)) else np.inf if narrow else _WITHOUT

    return float(np.mean(vectors[::step] @ meaning >= [cosine_needed(text) for text in texts[::step]]))


def too_narrow(name: str, texts: NDArray) -> bool:
    """Whether most of the texts have one of its words and few have another, as "solar drone" among all drones.

    The common word alone brings such a name close in meaning to every short text.
    """
    checked = [_stems(text) for text in texts[:: len(texts) // MOST_CHECKED + 1]]
    uses = [sum(word in own for own in checked) for word in _telling_stems(name)]
    return bool(uses) and max(uses) >= FITS_MOST * len(checked) and min(uses) < _FEW * len(checked)


def part_titled(name: str, titles: Sequence[str]) -> float:
    """The part of the titles that have all of a name's words."""
    words = _telling_stems(name)
    return sum(words <= _stems(title) for title in titles) / max(len(titles), 1)


def cosines_to_relate(meanings: Vectors, corpus: Vectors) -> NDArray:
    """For each name, the cosine from which a document is at least on its subject."""
    usual = np.quantile(meanings @ corpus[:: len(corpus) // _MOST_SAMPLED + 1].T, _CLOSER_THAN, axis=1)
    return np.clip(usual, _LOOSEST, _TIGHTEST)


def _telling_stems(name: str) -> frozenset[str]:
    return _stems(name) - _stems(_GENERIC) or _stems(name)


@lru_cache(maxsize=30_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, _WORD.findall(text.lower())))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Rough, but equal for "cooled" and "cooling", and for "detects" and "detection"."""
    return _ENDING.sub("", word, count=1)[:7]
