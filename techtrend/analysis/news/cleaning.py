"""What should not be counted: outlet names, site labels, job adverts, and further copies of one story."""

import numpy as np
import pandas as pd

from techtrend.analysis.news.tokens import Ints, Mask, Tokens, ranges, run_starts

SYNDICATION_DAYS = 7
_DASHES = ["-", "–", "—", "|", "·", "•", "»"]
_LONGEST_LABEL = 3
_LONGEST_SIGNATURE = 7
_FEWEST_REPEATS = 3


def scramble(numbers: Ints) -> Ints:
    """Random-looking 64-bit values, whose sum over some words identifies those words in any order."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


def outlet_names(tokens: Tokens) -> Mask:
    """The positions of endings such as "- The Verge": those that recur, and short names after a full headline."""
    marks, first, end = _marks(tokens, _DASHES)
    possible = (marks > first + 1) & (marks + 1 < end) & (end - marks <= _LONGEST_SIGNATURE)
    marks, first, end = marks[possible], first[possible], end[possible]
    ending, _ = pd.factorize(_sums(scramble(tokens.word[ranges(marks + 1, end)]), end - marks - 1))
    named = tokens.capitalised[tokens.spelling[marks + 1]] & (end - marks <= 4)
    signed = (np.bincount(ending)[ending] >= _FEWEST_REPEATS) | (named & (marks - first >= 6))
    return _mask(tokens, marks[signed], end[signed])


def bracketed(tokens: Tokens) -> Mask:
    """The positions of whatever is in brackets, such as "[video]" and "(YC W24)"."""
    marks, first, _ = _marks(tokens, ["(", ")", "[", "]"])
    opening = tokens.among(["(", "["])[tokens.word[marks]]
    pairs = opening[:-1] & ~opening[1:] & (first[:-1] == first[1:])
    return _mask(tokens, marks[:-1][pairs], marks[1:][pairs])


def labels(tokens: Tokens) -> Mask:
    """The positions of openings such as "Apply HN:". "HN" is in use all along and hardly ever outside an opening,
    which is not true of the "Huawei" of "Huawei: we are no spies"."""
    marks, first, _ = _marks(tokens, [":", *_DASHES])
    short = marks - first <= _LONGEST_LABEL
    starts, stops = first[short], marks[short]
    positions = np.flatnonzero(_mask(tokens, starts, stops))
    word, size = tokens.word[positions], len(tokens.words)
    inside = np.bincount(word, minlength=size)
    tenths = np.bincount(np.unique(word * 10 + positions * 10 // len(tokens.word)) // 10, minlength=size)
    label_word = (inside >= 10) & (inside >= 0.8 * np.bincount(tokens.word)) & (tenths >= 6)
    label = _sums(label_word[tokens.word[ranges(starts, stops)]].astype(np.int64), stops - starts) > 0
    return _mask(tokens, starts[label], stops[label]) | label_word[tokens.word]


def _marks(tokens: Tokens, punctuation: list[str]) -> tuple[Ints, Ints, Ints]:
    """Where these marks stand, and where their headlines begin and end."""
    marks = np.flatnonzero(tokens.among(punctuation)[tokens.word])
    story = tokens.story[marks]
    return marks, tokens.starts[story], tokens.starts[story + 1] - 1


def _mask(tokens: Tokens, starts: Ints, stops: Ints) -> Mask:
    marked = np.zeros(len(tokens.word), dtype=bool)
    marked[ranges(starts, stops)] = True
    return marked


def _sums(values: Ints, lengths: Ints) -> Ints:
    totals = np.zeros(len(values) + 1, dtype=values.dtype)
    np.cumsum(values, out=totals[1:])
    stops = np.cumsum(lengths)
    return totals[stops] - totals[stops - lengths]


def job_adverts(tokens: Tokens) -> Mask:
    """Per story: "Acme (YC W24) is hiring a founding engineer"."""
    hiring = np.flatnonzero(tokens.among(["hiring"])[tokens.word])
    adverts = np.zeros(len(tokens.starts) - 1, dtype=bool)
    adverts[tokens.story[hiring[tokens.among(["is", ")"])[tokens.word[hiring - 1]]]]] = True
    return adverts


def copies(tokens: Tokens, telling: Mask, day: Ints) -> Mask:
    """Per story: whether the same `telling` words, in any order, headed a story in the week before it."""
    value = scramble(np.arange(len(tokens.words)))[tokens.word] * telling
    wording, _ = pd.factorize(np.add.reduceat(value, tokens.starts[:-1]))
    shared = np.flatnonzero((np.bincount(wording)[wording] > 1) & tokens.any_in_story(telling))
    shared = shared[np.argsort(wording[shared], kind="stable")]
    spell = np.cumsum(np.diff(day[shared], prepend=day[:1]) > SYNDICATION_DAYS, dtype=np.int64)
    starts = run_starts(wording[shared], spell)
    # A headline that recurs without a pause counts once a week, not once for ever.
    week = (day[shared] - np.repeat(day[shared[starts]], np.diff(starts, append=len(shared)))) // (SYNDICATION_DAYS + 1)
    copy = np.zeros(len(day), dtype=bool)
    copy[shared] = True
    copy[shared[run_starts(wording[shared], spell, week)]] = False
    return copy
