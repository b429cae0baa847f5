"""Which headlines name which companies."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from techtrend.analysis.news import wordlists
from techtrend.analysis.news.cleaning import outlet_names
from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.tokens import END, Ints, Mask, Tokens, split, tokenize, word_of, words_of
from techtrend.core.companies import Company

# Chinese and Japanese have no spaces, and Korean joins particles to a name.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def company_mentions(titles: Sequence[str] | pd.Series, companies: Sequence[Company]) -> pd.DataFrame:
    """One row per `story`, a position in `titles`, and `company` that it names."""
    tokens = tokenize(titles)
    found = find_mentions(tokens, ~outlet_names(tokens), companies)
    names = pd.array([company.name for company in companies], dtype="str")
    return pd.DataFrame({"story": found.story, "company": names[found.term]})


def find_mentions(tokens: Tokens, readable: Mask, companies: Sequence[Company]) -> Occurrences:
    """A term is an index into `companies`. Where names overlap the longest wins: "LG Display" is not LG Electronics."""
    reader = Reader(tokens, readable, companies)
    matches = []
    for number, company in enumerate(companies):
        excluded = [reader.places(phrase) + step for phrase in company.unless for step in range(len(_words(phrase)))]
        for name in (company.name, *company.aliases):
            places = reader.named(name, ambiguous=name in company.ambiguous)
            if not len(places):
                continue
            places = places[~np.isin(places, np.concatenate([places[:0], *excluded]))]
            matches.append(np.column_stack([places, np.tile([-len(name), number], (len(places), 1))]))
    position, _, term = np.unique(np.concatenate([np.empty((0, 3), dtype=np.int64), *matches]), axis=0).T
    position, longest = np.unique(position, return_index=True)
    return Occurrences.of(term[longest], position, tokens)


@cache
def _words(name: str) -> tuple[str, ...]:
    """The same thousand names are looked for at every call."""
    return tuple(words_of(name))


class Reader:
    """Finds phrases in the headlines, and judges from capitals and neighbours whether they are names."""

    def __init__(self, tokens: Tokens, readable: Mask, companies: Sequence[Company]) -> None:
        self.tokens = tokens
        phrases = [text for company in companies for text in (company.name, *company.aliases, *company.unless)]
        wanted = tokens.among({word for phrase in phrases for word in _words(phrase)})
        self.ids = dict(zip(tokens.words[wanted], np.flatnonzero(wanted), strict=True))
        first_words = tokens.among([word for phrase in phrases for word in _words(phrase)[:1]])
        positions = np.flatnonzero(first_words[tokens.word] & readable)
        groups = pd.Series(positions).groupby(tokens.word[positions]).indices
        self.first = defaultdict(lambda: positions[:0], {word: positions[rows] for word, rows in groups.items()})

        spellings = tokens.spellings.str
        self.hyphenated = spellings.endswith("-")
        self.unspaced = np.flatnonzero(spellings.contains(_UNSPACED.pattern))
        self.unspaced_positions = np.flatnonzero(np.isin(tokens.spelling, self.unspaced) & readable)
        small = spellings.fullmatch(r"\p{Ll}{4,}") & ~tokens.spellings.isin(wordlists.FUNCTION_WORDS)
        small_words, capitals = (
            np.add.reduceat(kind[tokens.spelling], tokens.starts[:-1], dtype=np.int32)
            for kind in (small, tokens.capitalised)
        )
        self.has_capitals = capitals > 0
        self.sentence_case = self.has_capitals & (2 * small_words >= capitals)
        self.opens_sentence = tokens.among([END, *".:?!-–—|\"“‘'("])
        self.cue_after = tokens.among(wordlists.WORDS_AFTER_A_COMPANY)
        self.cue_before = tokens.among(wordlists.WORDS_BEFORE_A_COMPANY)
        self.to = tokens.among(["to"])
        self.links = tokens.among(["and", "or", "vs", "&", ",", "/"])
        self.plain_name = tokens.among([word_of(c.name) for c in companies if c.name not in c.ambiguous])
        self.article = tokens.among(["a", "an", "the", "my", "your", "this"])

    def places(self, phrase: str) -> Ints:
        first, *rest = (self.ids.get(word, -1) for word in _words(phrase))
        places = self.first[first]
        for step, word in enumerate(rest, 1):
            places = places[self.tokens.word.take(places + step, mode="clip") == word]
        return places

    def named(self, name: str, *, ambiguous: bool) -> Ints:
        tokens = self.tokens
        if _UNSPACED.search(name):
            if not len(self.unspaced):
                return self.unspaced_positions
            holders = self.unspaced[tokens.spellings[self.unspaced].str.contains(name, regex=False)]
            return self.unspaced_positions[np.isin(tokens.spelling[self.unspaced_positions], holders)]
        places, length = self.places(name), len(_words(name))
        if not len(places):
            return places
        cased = self.has_capitals[tokens.story[places]]
        written = np.ones(len(places), dtype=bool)
        for step, part in enumerate(split(name)):
            spelling = tokens.spelling[places + step]
            if part.isupper() and len(name) <= 3:
                written &= tokens.spellings[spelling].str.isupper()
            elif part != part.lower():
                written &= tokens.capitalised[spelling]
        # A name of the user's may be an everyday word too, which shows in how the headlines write it.
        everyday = length == 1 and (~written & cased).sum() > max(2, int(written.sum()))
        places = places[written | ~cased]
        if not (ambiguous or everyday):
            return places
        clear = self._reads_as_company(places, length, name)
        # Where most of its many uses are clearly the company, so are the rest, but for compounds such as "Meta-Search".
        if clear.sum() >= max(10, len(places) / 2) and not everyday:
            clear |= ~self.hyphenated[tokens.spelling[places]] & self.has_capitals[tokens.story[places]]
        return places[clear]

    def _reads_as_company(self, places: Ints, length: int, name: str) -> Mask:
        tokens, before, after = self.tokens, places - 1, places + length
        sentence_case = self.sentence_case[tokens.story[places]]
        opens = self.opens_sentence[tokens.word[before]]
        follows_a_name = sentence_case & tokens.capitalised[tokens.spelling[before]] & ~opens
        cued = self.cue_after[tokens.word[after]] | self.cue_before[tokens.word[before]]
        cued |= opens & self.to[tokens.word[after]]
        for link, other in ((before, before - 1), (after, (after + 1) % len(tokens.word))):
            cued |= self.links[tokens.word[link]] & self.plain_name[tokens.word[other]]
        # In the middle of a sentence, a lone capitalised word is a name.
        stands_out = sentence_case & ~opens & ~tokens.capitalised[tokens.spelling[after]]
        stands_out &= ~self.hyphenated[tokens.spelling[after - 1]] & ~follows_a_name
        stands_out &= name.isupper() | ~tokens.spellings[tokens.spelling[places]].str.isupper()
        return (cued | stands_out) & ~self.article[tokens.word[before]]
