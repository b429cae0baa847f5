"""Looking for phrases as people write them."""

import re
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from techtrend.analysis.phrases.plurals import singular_and_plural


def holds(texts: pd.Series, phrases: Iterable[str]) -> pd.Series:
    """Whole words, in any case, singular or plural, with a space, a hyphen or nothing between them."""
    patterns = "|".join(filter(None, map(_pattern, dict.fromkeys(phrases))))
    if not patterns or texts.empty:
        return pd.Series(False, texts.index)
    # Arrow's own engine is 13 times as fast as Python's, to which pandas would hand a pattern with word boundaries.
    found = pc.match_substring_regex(pa.array(texts.astype("str")), patterns, ignore_case=True)
    return pd.Series(found.fill_null(False).to_numpy(zero_copy_only=False), texts.index)


def _pattern(phrase: str) -> str:
    words = phrase.lower().replace("-", " ").split()
    if not words:
        return ""
    # A word boundary exists only beside an ASCII letter or digit: not after "C++", nor around Chinese.
    before, after = (r"\b" * (end.isascii() and end.isalnum()) for end in (words[0][0], words[-1][-1]))
    return before + "[ -]?".join(map(_singular_or_plural, words)) + after


def _singular_or_plural(word: str) -> str:
    return f"(?:{'|'.join(map(re.escape, singular_and_plural(word)))})"
