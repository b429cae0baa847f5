"""From a tweet to its terms and its lexicon features."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from nltk.stem import PorterStemmer
from nltk.tokenize import TweetTokenizer
from nltk.util import everygrams
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from techtrend.core.tone import KEYWORDS, afinn_tones, keyword_tones

_LONGEST = 1000
_NOISE = r"^RT @\w+:?|https?://\S+|@\w+"
_CASHTAG = re.compile(r"\$[A-Za-z][A-Za-z.]*")
_NUMBER = re.compile(r"\d[\d.,]*")
_REVISION = re.compile(r"to \$?(\d+\.?\d*)\S* from \$?(\d+\.?\d*)")
# In tweets about shares these stop words carry the sentiment, so they are kept.
_STOP_WORDS = ENGLISH_STOP_WORDS - {"up", "down", "above", "below", "over", "under", "not", "no", "top", "bottom"}
_DIRECTIONS = KEYWORDS | {"up": 1, "down": -1}
_REACH = 3

_tokenize = TweetTokenizer(preserve_case=False, reduce_len=True, match_phone_numbers=False).tokenize
_stem = lru_cache(maxsize=100_000)(PorterStemmer().stem)


def plain(texts: pd.Series) -> pd.Series:
    """Without links and @mentions, so that the copies of a tweet are equal."""
    stripped = texts.astype("str").str[:_LONGEST].str.replace(_NOISE, " ", regex=True)
    return stripped.str.replace(r"\s+", " ", regex=True).str.strip()


def terms(text: str, *, rich: bool) -> list[str]:
    """Stemmed 1- to 3-grams, hashtags included. Tickers are masked, so that none is learned as good or bad."""
    words = _tokenize(_CASHTAG.sub("cashtag", text))
    if not rich:
        words = [word for word in words if word not in _STOP_WORDS]
    stems = [_stem(_NUMBER.sub("0", word)) for word in words]
    found = [" ".join(gram) for gram in everygrams(stems, 1, 3)]
    if rich:
        # What rises matters: "sales jump" is good news and "losses jump" is not.
        for place, word in enumerate(words):
            if direction := _DIRECTIONS.get(word):
                found += [f"{near}<{direction}" for near in stems[max(0, place - _REACH) : place]]
                found += [f"{direction}>{near}" for near in stems[place + 1 : place + 1 + _REACH]]
    return found


def lexicon_features(texts: Sequence[str]) -> np.ndarray:
    """Each between -1 and 1."""
    keywords, afinn = keyword_tones(texts), afinn_tones(texts)
    revised = [np.sign(float(found[1]) - float(found[2])) if (found := _REVISION.search(text)) else 0 for text in texts]
    signs = [keywords > 0, keywords < 0, afinn > 0, afinn < 0]
    return np.column_stack([*signs, keywords.clip(-3, 3) / 3, afinn.clip(-5, 5) / 5, np.nan_to_num(revised)])


def with_tickers(tweets: pd.DataFrame) -> pd.DataFrame:
    """The dated tweets, once for each share: the one that a tweet was loaded under, else each $cashtag in it."""
    dated = tweets[tweets["created_at"].notna()]
    unnamed = dated[dated["ticker"].isna()]
    tags = [sorted({tag[1:].upper().rstrip(".") for tag in _CASHTAG.findall(text)}) for text in unnamed["text"]]
    tagged = unnamed.assign(ticker=pd.Series(tags, unnamed.index, dtype=object)).explode("ticker")
    return pd.concat([dated, tagged], ignore_index=True).dropna(subset="ticker")
