"""One spelling for each phrase of a corpus, with the acronyms that the corpus defines spelled out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from techtrend.analysis.phrases.candidates import phrase_key


class Glossary:
    def __init__(self, definitions: Iterable[dict[str, str]] = (), stop: Iterable[str] = ()) -> None:
        meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for defined in definitions:
            for acronym, meaning in defined.items():
                meanings[acronym][meaning] += 1
        self.acronyms = {acronym: usual for acronym, counts in meanings.items() if (usual := _usual_meaning(counts))}
        self._stop = [f" {phrase_key(self._spelled_out(phrase, {}))} " for phrase in stop]

    def merged(self, phrases: pa.ListArray, definitions: Mapping[int, dict[str, str]]) -> list[list[str]]:
        """Each text's phrases in their commonest spelling. Its own definition of an acronym overrides the usual one."""
        encoded, rows = phrases.flatten().dictionary_encode(), pc.list_parent_indices(phrases).to_numpy()
        codes, written = encoded.indices.to_numpy().copy(), encoded.dictionary.to_pylist()
        full = [phrase if phrase.islower() else self._spelled_out(phrase, {}) for phrase in written]
        for row, defined in definitions.items():
            if not defined.items() <= self.acronyms.items():
                for place in range(*np.searchsorted(rows, [row, row + 1])):
                    if (own := self._spelled_out(written[codes[place]], defined)) != full[codes[place]]:
                        codes[place] = len(full)
                        full.append(own)

        keys = _phrase_keys(full).dictionary_encode().indices.to_numpy()
        by_use = np.argsort(-np.bincount(codes, minlength=len(full)), kind="stable")
        usual = np.array(full, dtype=object)[by_use[np.unique(keys[by_use], return_index=True)[1]]]
        kept = ~pd.Series(rows.astype(np.int64) * len(usual) + keys[codes]).duplicated().to_numpy()
        if self._stop:
            kept &= ~np.array([self.stops(phrase) for phrase in usual], dtype=bool)[keys[codes]]
        standard, starts = usual[keys[codes[kept]]].tolist(), np.searchsorted(rows[kept], np.arange(len(phrases) + 1))
        return [standard[start:end] for start, end in pairwise(starts.tolist())]

    def stops(self, phrase: str) -> bool:
        return any(stop in f" {phrase_key(phrase)} " for stop in self._stop)

    def _spelled_out(self, phrase: str, defined: dict[str, str]) -> str:
        return " ".join(defined.get(word) or self.acronyms.get(word, word) for word in phrase.split())


def _phrase_keys(phrases: list[str]) -> pa.StringArray:
    """`phrase_key` of each, worked out once for each distinct word."""
    split = pc.ascii_split_whitespace(pa.array(phrases, pa.string()))
    words = split.flatten().dictionary_encode()
    keys = pa.array([phrase_key(word) for word in words.dictionary.to_pylist()], pa.string())
    return pc.binary_join(pa.ListArray.from_arrays(split.offsets, keys.take(words.indices)), " ")


def _usual_meaning(counts: Counter[str]) -> str | None:
    """None for an acronym that the corpus uses for several things."""
    [(commonest, _)] = counts.most_common(1)
    agreeing = sum(count for meaning, count in counts.items() if phrase_key(meaning) == phrase_key(commonest))
    return commonest if agreeing >= 2 / 3 * counts.total() else None
