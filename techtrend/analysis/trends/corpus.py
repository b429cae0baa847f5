"""Documents together with what was read from their texts."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import defined_acronyms
from techtrend.analysis.phrases.key_phrases import Glossary, Shortlist, choose_phrases
from techtrend.analysis.phrases.texts import gist
from techtrend.analysis.trends.space import unit
from techtrend.core.documents import DocumentKind
from techtrend.core.interfaces import Encoder, Vectors
from techtrend.core.settings.patents import PatentSettings

READING_CODE = ("analysis/phrases", "analysis/trends/corpus.py")
"""All that decides what `read_texts` makes of a text, and so part of its cache's name."""
_PHRASES_IN_VECTOR, _WEIGHT_OF_PHRASES = 5, 0.5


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


def read_texts(
    texts: Sequence[str], shortlists: Sequence[Shortlist], encoder: Encoder, settings: PatentSettings
) -> list[bytes]:
    """For each text, a record that depends on no other text: its phrases, its acronyms and its vector."""
    published = settings.phrase_rule == "published"
    embedded = encoder([text.replace("\n", ". ", 1) if published else gist(text) for text in texts])
    chosen, phrase_vectors = choose_phrases(shortlists, embedded, encoder, settings.phrases, settings.diversity)
    leading = unit(np.array([vectors[:_PHRASES_IN_VECTOR].sum(axis=0) for vectors in phrase_vectors]))
    blended = unit(embedded + _WEIGHT_OF_PHRASES * leading).astype(np.float16)
    return [
        json.dumps([phrases, {} if published else defined_acronyms(text)]).encode() + b"\n" + vector.tobytes()
        for text, phrases, vector in zip(texts, chosen, blended, strict=True)
    ]


def record_vectors(records: Sequence[bytes]) -> Vectors:
    vectors: NDArray = np.frombuffer(b"".join(record.partition(b"\n")[2] for record in records), dtype=np.float16)
    return vectors.reshape(len(records), -1).astype(np.float32)


def assemble(
    kind: DocumentKind, documents: pd.DataFrame, records: Sequence[bytes], stop_phrases: Iterable[str] = ()
) -> Corpus:
    """Spellings and acronyms are merged among these documents alone, so a replay learns none from later ones."""
    read = json.loads(b"[" + b",".join(record.partition(b"\n")[0] for record in records) + b"]")
    glossary = Glossary((p for phrases, _ in read for p in phrases), (defined for _, defined in read), stop_phrases)
    phrases = [glossary.merged(*pair) for pair in read]
    return Corpus(kind, documents.reset_index(drop=True), record_vectors(records), phrases, glossary)
