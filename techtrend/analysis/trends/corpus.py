"""Documents together with what was read from their texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.phrases.glossary import Glossary
from techtrend.core.documents import DocumentKind
from techtrend.core.interfaces import Vectors


class PhraseUses(NamedTuple):
    """One entry for each key phrase of each document, in their order."""

    row: NDArray[np.intp]
    rank: NDArray[np.intp]
    """From 0, for a document's best phrase."""
    phrase: NDArray[np.intp]
    """Its place in `distinct`."""
    distinct: NDArray[np.object_]

    @classmethod
    def of(cls, phrases: Sequence[list[str]]) -> PhraseUses:
        counts = np.fromiter(map(len, phrases), np.intp, len(phrases))
        row = np.repeat(np.arange(len(counts)), counts)
        codes, distinct = pd.factorize(np.fromiter(chain.from_iterable(phrases), object, len(row)))
        return cls(row, np.arange(len(row)) - (counts.cumsum() - counts)[row], codes, distinct)

    def matrix(self, documents: int) -> csr_array:
        """Documents by distinct phrases."""
        ones = np.ones(len(self.row), np.float32)
        return csr_array((ones, (self.row, self.phrase)), shape=(documents, len(self.distinct)))


@dataclass(frozen=True)
class Corpus:
    kind: DocumentKind
    documents: pd.DataFrame
    """Rows of the `documents` view in order of publication, with `text`, `companies` and `company`."""
    vectors: Vectors
    """Each document's text and key phrases, blended."""
    phrases: list[list[str]]
    glossary: Glossary
    titles_only: bool = False
    """True if the documents' abstracts were left unread."""

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def phrase_uses(self) -> PhraseUses:
        return PhraseUses.of(self.phrases)
