"""What is read from each text and cached: its key phrases, its acronyms and two vectors.

A record depends on no other text. It is three lines: phrases between tabs, acronyms as JSON, and the vectors' bytes.
"""

import json
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from techtrend.analysis.phrases.candidates import defined_acronyms
from techtrend.analysis.phrases.key_phrases import Shortlist, choose_phrases
from techtrend.analysis.phrases.texts import gist
from techtrend.core.interfaces import Embed, Vectors
from techtrend.core.settings.patents import PatentSettings

READING_CODE = (
    *(f"analysis/phrases/{name}.py" for name in ("candidates", "key_phrases", "plurals", "records", "texts")),
    "analysis/phrases/vocabulary.py",
    *(f"pretrained/{name}" for name in ("static.py", "static.npz", "window_tagger.py", "window_tagger.npz")),
)
"""All that decides what `make_records` makes of a text, and so part of its cache's name."""
_PHRASES_IN_VECTOR = 5


def make_records(
    texts: Sequence[str], shortlists: Sequence[Shortlist], embed: Embed, settings: PatentSettings
) -> list[bytes]:
    published = settings.phrase_rule == "published"
    embedded = embed([text.replace("\n", ". ", 1) if published else gist(text) for text in texts])
    chosen, phrase_vectors = choose_phrases(shortlists, embedded, embed, settings.phrases, settings.diversity)
    both = np.stack([embedded, phrase_vectors[:, :_PHRASES_IN_VECTOR].sum(axis=1)], axis=1)
    # Only their directions matter, and a byte for each number keeps those to a cosine of 0.9999.
    both = (127 * both / np.maximum(np.abs(both).max(axis=2, keepdims=True), 1e-9)).round().astype(np.int8)
    records = []
    for text, phrases, vectors in zip(texts, chosen, both, strict=True):
        lines = ["\t".join(" ".join(phrase.split()) for phrase in phrases), ""]
        if not published and (defined := defined_acronyms(text)):
            lines[1] = json.dumps(defined)
        records.append("\n".join([*lines, ""]).encode() + vectors.tobytes())
    return records


class Records:
    """Many records, by column."""

    def __init__(self, batches: Iterable[Sequence[bytes]], count: int) -> None:
        """There are `count` records in all. They come in batches, so that they are never held twice."""
        self.definitions: dict[int, dict[str, str]] = {}
        """By row, for the texts that define an acronym."""
        phrases, start = [], 0
        for records in batches:
            lines = [record.split(b"\n", 2) for record in records]
            phrases.append(pc.split_pattern(pa.array([own[0] or None for own in lines], pa.large_string()), "\t"))
            self.definitions |= {row: json.loads(own[1]) for row, own in enumerate(lines, start) if own[1]}
            vectors = np.frombuffer(b"".join(own[2] for own in lines), np.int8).reshape(len(records), 2, -1)
            if not start:
                self._vectors = np.empty((count, *vectors.shape[1:]), np.int8)
            self._vectors[start : start + len(records)] = vectors
            start += len(records)
        self.phrases = pa.concat_arrays(phrases)

    def text_vectors(self, rows: slice | NDArray = slice(None)) -> Vectors:
        return _directions(self._vectors[rows, 0])

    def phrase_vectors(self, rows: slice | NDArray = slice(None)) -> Vectors:
        """The mean direction of each text's first five phrases; zero if it has none."""
        return _directions(self._vectors[rows, 1])


def _directions(numbers: NDArray[np.int8]) -> Vectors:
    vectors = numbers.astype(np.float32)
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
    return vectors
