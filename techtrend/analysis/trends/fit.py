"""Checking a name against the documents that it is meant to describe."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS
from techtrend.core.interfaces import Vectors

FITS_MOST = 2 / 3
_MOST_CHECKED = 120
# Cosines of a name to a document that has all its words in the abstract, and to one that does not have them.
_WITH_ITS_WORDS, _WITHOUT = 0.36, 0.56
# A name is related to a document that is closer to it than most of the corpus is, within these bounds.
_LOOSEST, _TIGHTEST, _CLOSER_THAN = 0.28, 0.42, 0.8
_GENERIC = " ".join(GENERIC_HEADS)
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=...)(ation|ing|ion|ed|er|or|al|ic|y|ie|e)?s?$")


def describes(spellings: Sequence[str], meaning: Vectors, texts: NDArray, vectors: Vectors) -> float:
    """The part of the documents that are about a name: by their titles, or by words and meaning together.

    Meaning alone would let a narrow name, such as "solid-state battery", pass for all batteries.
    """
    step = len(texts) // _MOST_CHECKED + 1
    wordings = [_stems(name) - _stems(_GENERIC) or _stems(name) for name in spellings]

    def needed(text: str) -> float:
        if any(words <= _stems(text.partition("\n")[0]) for words in wordings):
            return -1
        return _WITH_ITS_WORDS if any(words <= _stems(text) for words in wordings) else _WITHOUT

    return float(np.mean(vectors[::step] @ meaning >= [needed(text) for text in texts[::step]]))


def relates(meanings: Vectors, vectors: Vectors, corpus: Vectors) -> NDArray:
    """For each name, the part of the documents that are at least on its subject."""
    usual = np.quantile(corpus[:: len(corpus) // 2_000 + 1] @ meanings.T, _CLOSER_THAN, axis=0)
    return (vectors @ meanings.T >= np.clip(usual, _LOOSEST, _TIGHTEST)).mean(axis=0)


@lru_cache(maxsize=30_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, _WORD.findall(text.lower())))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Rough, but equal for "cooled" and "cooling", and for "detects" and "detection"."""
    return _ENDING.sub("", word, count=1)[:7]
