"""Looking for phrases as people write them."""

import re
from collections.abc import Iterable

import pandas as pd

from techtrend.analysis.phrases.plurals import singular_and_plural


def holds(texts: pd.Series, phrases: Iterable[str]) -> pd.Series:
    """Whole words, in any case, singular or plural, with a space, a hyphen or nothing between them."""
    patterns = "|".join(filter(None, map(_pattern, dict.fromkeys(phrases))))
    if not patterns or texts.empty:
        return pd.Series(False, texts.index)
    return texts.astype("str").str.contains(patterns, case=False, na=False)


def _pattern(phrase: str) -> str:
    words = phrase.lower().replace("-", " ").split()
    if not words:
        return ""
    # A word boundary exists only beside an ASCII letter or digit: not after "C++", nor around Chinese.
    before, after = (r"\b" * (end.isascii() and end.isalnum()) for end in (words[0][0], words[-1][-1]))
    return before + "[ -]?".join(map(_singular_or_plural, words)) + after


def _singular_or_plural(word: str) -> str:
    return f"(?:{'|'.join(map(re.escape, singular_and_plural(word)))})"
