"""A field's sentence as a search by words. Few texts hold a subject as the exact phrase that a scout would use."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.phrases.plurals import singular
from techtrend.analysis.phrases.vocabulary import FUNCTION_WORDS, GENERIC_WORDS, VAGUE_MODIFIERS
from techtrend.core.fingerprint import fingerprint
from techtrend.core.settings.fields import FieldSettings

Terms = tuple[str, ...]
"""Words or phrases, all of which a text must hold."""

_WORD = re.compile(r"\w[\w+#-]*")


def search_name(name: str, field: FieldSettings) -> str:
    """Part of the name of each sample that is fetched for the field. One that is reworded starts afresh."""
    return f"{name} {fingerprint(field.about, field.keywords)[:8]}"


def word_groups(field: FieldSettings) -> list[list[str]]:
    """A wide search: a text must hold one word of every group. Matching by meaning narrows it later.

    "fuel cells and batteries" gives [["cell", "cells", "battery", "batteries"], ["fuel", "battery", "batteries"]]: each
    subject's last word, and the one before it if it has one.
    """
    groups = []
    for subjects in field.search_groups():
        telling = [_without_generic_modifiers(_words(subject))[-2:] for subject in subjects]
        groups.append([form for words in telling for form in _forms(words[-1])])
        if any(len(words) > 1 for words in telling):
            groups.append([form for words in telling for form in (words[:1] if words[1:] else _forms(words[0]))])
    return [list(dict.fromkeys(group)) for group in groups]


def holds_the_words(texts: pd.Series, field: FieldSettings) -> pd.Series:
    """Whether each text answers the wide search, or holds a keyword."""
    return holds(texts, field.keywords) | np.logical_and.reduce([holds(texts, group) for group in word_groups(field)])


def wordings(subjects: Sequence[str]) -> Iterator[list[Terms]]:
    """For each subject of a list, the ways to search for it, widest first.

    A lone word may lean on its neighbour, as in "speech recognition and synthesis", or not, as in "fuel cells and
    batteries". The sentence does not tell, so both are offered.
    """
    worded = [_words(subject) for subject in subjects]
    for place, words in enumerate(worded):
        if len(words) > 1:
            ways = [_without_generic_modifiers(words), words, (" ".join(words),)]
        else:
            before = [(other[0], *words) for other in worded[:place] if len(other) > 1][-1:]
            after = [(*words, other[-1]) for other in worded[place + 1 :] if len(other) > 1][:1]
            ways = [words, *(before or after)]
        yield list(dict.fromkeys(ways))


def _words(subject: str) -> Terms:
    words = _WORD.findall(subject) or [subject]
    return tuple([word for word in words if word.lower() not in FUNCTION_WORDS | VAGUE_MODIFIERS] or words)


def _without_generic_modifiers(words: Terms) -> Terms:
    return (*(word for word in words[:-1] if word.lower() not in GENERIC_WORDS), words[-1])


def _forms(word: str) -> list[str]:
    return [singular(word), word] if word.islower() else [word]
