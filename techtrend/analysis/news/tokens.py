"""Headlines as arrays of numbers, so that everything after this works on all of them at once."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from techtrend.analysis.phrases.plurals import comparison_key

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

END = "\x03"
"""The last token of every headline: no phrase runs on into the next one, and every word has two neighbours."""

# Combining accents and Indic vowel signs belong to their word, though `\w` leaves them out.
_LETTERS = r"[\w\u0300-\u036f\u0900-\u0dff]+"
# "U.S", "AT&T", "C++" and "don't" are one token. "GPT-4" is "GPT-" and "4", so that it equals "GPT 4".
_TOKEN = re.compile(rf"(?<=\w)'[sS]\b|{_LETTERS}(?:(?:[.&]|'(?![sS]\b)){_LETTERS})*(?:\+\+|#|-(?=\w))?|-+|\S")
_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


def split(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'").replace("\u2011", "-"))


def word_of(spelling: str) -> str:
    """Lower case, and without accents: "Pokémon" is "Pokemon"."""
    plain = spelling if spelling.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", spelling))
    return plain.lower().rstrip("-") or "-"


def words_of(text: str) -> list[str]:
    return [word_of(token) for token in split(text)]


def phrase_of(text: str) -> str:
    """A form in which `phrase_of(part) in phrase_of(whole)` compares whole words, singular or plural."""
    return f" {' '.join(map(comparison_key, words_of(text)))} "


@dataclass(frozen=True)
class Tokens:
    """All headlines end to end. A position is an index into `spelling`, `word` and `story`."""

    spellings: pd.Index
    """The distinct tokens as they are written."""
    words: pd.Index
    """The distinct tokens in lower case."""
    spelling: Ints
    word: Ints
    starts: Ints
    """Each story's first position, then the number of positions."""

    @cached_property
    def story(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def capitalised(self) -> Mask:
        """Per distinct spelling: whether it has a capital anywhere, as "iPhone" does."""
        return self.spellings.str.contains(r"\p{Lu}")

    def among(self, words: Collection[str]) -> Mask:
        """Per distinct word."""
        return pc.is_in(pa.array(self.words), pa.array(words, pa.large_string())).to_numpy(zero_copy_only=False)

    def any_in_story(self, flags: Mask) -> Mask:
        return np.logical_or.reduceat(flags, self.starts[:-1])

    def texts(self, group: Ints, positions: Ints, lengths: Ints) -> list[str]:
        """For each group in turn, the commonest way in which its phrase of that length is written at its positions."""
        way = group
        for step in range(lengths.max(initial=0)):
            spelling = np.where(step < lengths[group], self.spelling.take(positions + step, mode="clip"), 0)
            way, _ = pd.factorize(way.astype(np.int64) * len(self.spellings) + spelling)
        order = np.lexsort((-np.bincount(way)[way], group))
        best = positions[order[run_starts(group[order])]]
        parts = iter(self.spellings[self.spelling[ranges(best, best + lengths)]].tolist())
        return [" ".join(islice(parts, length)).replace("- ", "-").rstrip("-") for length in lengths]


def tokenize(titles: Sequence[str] | pd.Series) -> Tokens:
    """Splits at spaces in Arrow. Only the distinct chunks that hold punctuation then go through Python."""
    text = pa.large_string()
    joined = pc.binary_join_element_wise(pa.array(titles, text), pa.scalar(END, text), pa.scalar(" ", text))
    chunks = pc.utf8_split_whitespace(pa.chunked_array(joined).combine_chunks())
    distinct = chunks.flatten().dictionary_encode()

    plain = pc.utf8_is_alnum(distinct.dictionary).to_numpy(zero_copy_only=False)
    pieces = pa.array(map(split, distinct.dictionary.filter(~plain).to_pylist()), pa.large_list(text))
    whole = pa.LargeListArray.from_arrays(np.arange(plain.sum() + 1), distinct.dictionary.filter(plain))
    place = np.where(plain, np.cumsum(plain), plain.sum() + np.cumsum(~plain)) - 1
    pieces = pa.concat_arrays([whole, pieces]).take(place)

    spellings = pieces.flatten().dictionary_encode()
    by_chunk = pa.LargeListArray.from_arrays(pieces.offsets, spellings.indices).take(distinct.indices)
    spelling = by_chunk.flatten().to_numpy()
    words = pa.array(map(word_of, spellings.dictionary.to_pylist()), text).dictionary_encode()
    return Tokens(
        spellings=pd.Index(spellings.dictionary.to_pandas()),
        words=pd.Index(words.dictionary.to_pandas()),
        spelling=spelling,
        word=words.indices.to_numpy()[spelling],
        starts=by_chunk.offsets.to_numpy()[chunks.offsets.to_numpy()],
    )


def ranges(starts: Ints, stops: Ints) -> Ints:
    """`arange(start, stop)` for each pair, end to end."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(stops - np.cumsum(lengths), lengths)


def run_starts(*columns: Ints) -> Ints:
    """Where each run of equal rows begins."""
    new = np.zeros(len(columns[0]), dtype=bool)
    new[:1] = True
    for column in columns:
        new[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(new)
