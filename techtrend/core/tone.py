"""The tone of a tweet by rule: from emoticons and a model-compiled list of market words, or from the AFINN lexicon."""

import re
from collections.abc import Iterable

import numpy as np

_RISING = """
    bull bullish buy buying bought upgrade upgrades upgraded outperform outperforms overweight beat beats tops topped
    soar soars soared soaring surge surges surged surging jump jumps jumped rally rallies rallied rallying gain gains
    gained gaining rise rises rose rising climb climbs climbed climbing rebound rebounds rebounded raise raises raised
    boost boosts boosted lifts higher highs upside breakout strong stronger strength upbeat optimistic optimism positive
    undervalued improves improved recovers rockets spikes wins moon
"""
_FALLING = """
    bear bearish sell selling selloff shorting downgrade downgrades downgraded underperform underperforms underweight
    miss misses missed plunge plunges plunged plunging tumble tumbles tumbled slump slumps slumped sink sinks sank
    sinking fall falls fell falling drop drops dropped dropping slide slides slid slip slips slipped decline declines
    declined declining crash crashes crashed tank tanks tanked plummet plummets plummeted cut cuts slashes slashed
    lower lowers lowered lows downside weak weaker weakness warns loss losses loses negative overvalued disappoints
    disappointing dump dumping bankruptcy layoffs
"""
KEYWORDS = dict.fromkeys(_RISING.split(), 1) | dict.fromkeys(_FALLING.split(), -1)
_GLAD = re.compile(r"(?<![\w/])[:;=]-?[)D](?!\w)|[😀😃😄😁😊🙂😍😎👍🚀📈💰🐂]|\bup \d|(?<!\S)\+\d[\d.]*%")
_SAD = re.compile(r"(?<![\w/]):'?-?\((?!\w)|[😞😢😭😡😠🙁☹😱👎📉🐻]|\bdown \d|(?<!\S)-\d[\d.]*%")
_NAMES = re.compile(r"https?://\S+|[@$][A-Za-z]\w*")
_WORD = re.compile(r"[a-z]+(?:['’]t)?|[.,;:!?]")
_NEGATION_REACH = 2


def keyword_tones(texts: Iterable[str]) -> np.ndarray:
    """For each text, its signs of a rise less its signs of a fall. "Not" turns the two words after it."""
    return np.array([_keyword_tone(_NAMES.sub(" ", text)) for text in texts], dtype=float)


def afinn_tones(texts: Iterable[str]) -> np.ndarray:
    from afinn import Afinn

    lexicon = Afinn(emoticons=True)
    return np.array([lexicon.score(_NAMES.sub(" ", text)) for text in texts], dtype=float)


def _keyword_tone(text: str) -> int:
    tone, negated = len(_GLAD.findall(text)) - len(_SAD.findall(text)), 0
    for word in _WORD.findall(text.lower()):
        tone += KEYWORDS.get(word, 0) * (-1 if negated else 1)
        negation = word in ("not", "no", "never") or word.endswith(("'t", "’t"))
        negated = _NEGATION_REACH if negation else max(negated - 1, 0) * word.isalpha()
    return tone
