"""The words and phrases of the headlines, and the stories that hold each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from techtrend.analysis.news import wordlists
from techtrend.analysis.news.cleaning import bracketed, copies, job_adverts, labels, outlet_names
from techtrend.analysis.news.tokens import Ints, Mask, Tokens, run_starts
from techtrend.analysis.phrases.plurals import possible_singulars

LONGEST_PHRASE = 4
FEWEST_STORIES = 4


@dataclass(frozen=True)
class Occurrences:
    """One row per term and story that holds it, sorted by both."""

    term: Ints
    story: Ints
    position: Ints

    @classmethod
    def of(cls, term: Ints, position: Ints, tokens: Tokens) -> Occurrences:
        packed = np.sort(term.astype(np.int64) << 32 | position)
        term, position = (packed >> 32).astype(np.int32), packed.astype(np.int32)
        story = tokens.story[position]
        first = run_starts(term, story)
        return cls(term[first], story[first], position[first])


@dataclass(frozen=True)
class Terms:
    occurrences: Occurrences
    lengths: Ints
    """Per term, in words."""
    counted: Mask
    """Per story: false for copies and adverts."""
    headline: Mask
    """Per position: in a counted story, and not its outlet's name."""
    joinable: Mask
    """Per position: a content word or a version number, and not part of a label, a bracket or an outlet's name."""


def count_terms(tokens: Tokens, day: Ints) -> Terms:
    """A term begins with a content word and ends with one or with a version number. `day` must be sorted."""
    words = tokens.words.str
    stop = tokens.among(wordlists.FUNCTION_WORDS)
    alphanumeric = words.contains(r"[\pL\pN]")
    number = words.fullmatch(r"\d{1,3}(\.\d+)*")
    content = words.contains(r"\pL.|.\pL") & ~words.fullmatch(r"[\d.]+(st|nd|rd|th|s|k|m|b|bn|am|pm)")
    content &= ~stop & ~tokens.among(wordlists.DATE_WORDS | wordlists.NEWSROOM_WORDS)

    headline = ~outlet_names(tokens)
    readable = headline & ~bracketed(tokens) & ~labels(tokens)
    counted = ~copies(tokens, readable & (alphanumeric & ~stop)[tokens.word], day) & ~job_adverts(tokens)
    headline &= counted[tokens.story]
    readable &= headline

    singular = _singulars(tokens, content)
    position = np.flatnonzero(readable & content[tokens.word])
    phrase, ends_well = singular[tokens.word[position]], np.ones(len(position), dtype=bool)
    continues = content | number | tokens.among(wordlists.CONNECTORS)
    terms, positions, lengths = [], [], np.empty(0, dtype=np.int64)
    for length in range(1, LONGEST_PHRASE + 1):
        # A phrase is no commoner than its beginning, so only frequent ones are extended.
        frequent = np.bincount(phrase) >= FEWEST_STORIES
        kept = frequent[phrase]
        position, phrase, ends_well = position[kept], (np.cumsum(frequent) - 1)[phrase[kept]], ends_well[kept]
        terms.append(phrase[ends_well] + len(lengths))
        positions.append(position[ends_well])
        lengths = np.append(lengths, np.full(frequent.sum(), length))
        if length < LONGEST_PHRASE:
            word = tokens.word[position + length]
            kept = readable[position + length] & np.where(ends_well, continues[word], content[word])
            position, word = position[kept], word[kept]
            phrase, _ = pd.factorize(phrase[kept] * len(singular) + singular[word])
            ends_well = content[word] | number[word]
    occurrences = Occurrences.of(np.concatenate(terms), np.concatenate(positions), tokens)
    return Terms(occurrences, lengths, counted, headline, readable & (content | number)[tokens.word])


def _singulars(tokens: Tokens, content: Mask) -> Ints:
    """Each word's singular where the headlines use that too, else the word itself."""
    singular = np.arange(len(tokens.words))
    plurals = np.flatnonzero(tokens.words.str.contains(r"\pL{3}s$") & ~tokens.among(wordlists.NOT_PLURALS))
    places = dict(zip(tokens.words[content].tolist(), np.flatnonzero(content), strict=True))
    for place, word in zip(plurals, tokens.words[plurals].tolist(), strict=True):
        singular[place] = next((places[form] for form in possible_singulars(word) if form in places), place)
    return singular
