"""Finding many terms in many short texts at once, whatever their plurals, hyphens and spaces.

A run of words is known by a polynomial hash of its letters, so "data centers" and "datacenter" have the same key.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.phrases.plurals import comparison_key

Keys = NDArray[np.uint64]
_WORD = re.compile(r"[^\W_]+[+#]*|[,;:.()]")
_BASE = np.uint64(0x9E3779B97F4A7C15)
_MOST_WORDS = 5


@lru_cache(maxsize=300_000)
def plain_words(text: str) -> tuple[str, ...]:
    return tuple(comparison_key(word) or word for word in _WORD.findall(text.lower()))


@dataclass(frozen=True)
class Spans:
    """The words of some texts, end to end."""

    texts: int
    row: NDArray[np.intp]
    """Each word's text."""
    key: Keys
    shift: Keys
    """What the key of a run is multiplied by when this word is added to it."""

    @classmethod
    def of(cls, texts: Sequence[str] | pa.Array) -> Spans:
        split = pc.utf8_split_whitespace(pa.array(texts, pa.large_string()))
        pieces = split.flatten().dictionary_encode()
        # Python sees each distinct piece once. "Self-driving," is one piece of three words.
        parts = [plain_words(piece) for piece in pieces.dictionary.to_pylist()]
        key, shift = _hashed([word for own in parts for word in own])
        sizes, codes = np.array([len(own) for own in parts], np.intp), pieces.indices.to_numpy()
        counts = sizes[codes]
        words = np.repeat((sizes.cumsum() - sizes)[codes] - (counts.cumsum() - counts), counts) + np.arange(
            counts.sum()
        )
        return cls(len(texts), np.repeat(pc.list_parent_indices(split).to_numpy(), counts), key[words], shift[words])

    def whole(self) -> Keys:
        """The key of each text; 0 for one with no word."""
        keys = np.zeros(self.texts, np.uint64)
        for first, _, key in self._runs(np.flatnonzero(np.diff(self.row, prepend=-1)), len(self.row)):
            keys[self.row[first]] = key
        return keys

    def holding(self, terms: Keys, *, at_end: bool = False) -> csr_array:
        """Texts by `terms`, which are distinct: 1 where a run of up to five words is the term."""
        index, ends = pd.Index(terms), np.diff(self.row, append=-1) != 0
        rows, columns = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        for first, last, key in self._runs(np.arange(len(self.row)), _MOST_WORDS):
            term = index.get_indexer(key)
            found = (term >= 0) & (ends[last] | (not at_end))
            rows.append(self.row[first[found]])
            columns.append(term[found])
        places = np.concatenate(rows), np.concatenate(columns)
        return csr_array((np.ones(len(places[0]), np.float32), places), shape=(self.texts, len(terms))).sign()

    def _runs(self, first: NDArray[np.intp], most: int) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], Keys]]:
        """For one word, then two and so on: the first and last word and the key of each run that fits in its text."""
        goes_on, last, key = np.diff(self.row, append=-1) == 0, first, self.key[first]
        for _ in range(most):
            if not len(first):
                return
            yield first, last, key
            longer = goes_on[last]
            first, last = first[longer], last[longer] + 1
            key = key[longer] * self.shift[last] + self.key[last]


def _hashed(words: list[str]) -> tuple[Keys, Keys]:
    """The sum of each word's bytes times falling powers of the base, and the next power. Both wrap at 64 bits."""
    encoded = [word.encode() for word in words]
    lengths, letters = np.array([len(word) for word in encoded], np.intp), np.frombuffer(b"".join(encoded), np.uint8)
    powers, ends = _BASE ** np.arange(lengths.max(initial=0) + 1, dtype=np.uint64), lengths.cumsum()
    terms = letters * powers[np.repeat(ends, lengths) - 1 - np.arange(len(letters))]
    return np.add.reduceat(terms, ends - lengths), powers[lengths]
