"""What the classifiers learn from: the labelled tweets, or else tweets labelled by a rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from techtrend.analysis.sentiment.text import plain
from techtrend.core.errors import InputError
from techtrend.core.tables.market_inputs import LABELS
from techtrend.core.tone import afinn_tones, keyword_tones

FOLDS = 5
RULES = {"keywords": keyword_tones, "afinn": afinn_tones}

_MOST_LABELLED = 50_000
_MOST_BY_RULE = 10_000
# A classifier can only copy a rule, and from fewer tweets than this it copies it badly.
_FEWEST_BY_RULE = 1000


@dataclass(frozen=True)
class TrainingSet:
    labels: str
    """file, keywords or afinn."""
    texts: list[str]
    """Cleaned and distinct. Empty where there are too few to learn from; the rule then scores tweets directly."""
    classes: np.ndarray
    """Positions in LABELS."""


def text_keys(texts: Sequence[str]) -> np.ndarray:
    return pd.util.hash_array(np.array(texts, dtype=object))


def rule_classes(rule: str, texts: Sequence[str]) -> np.ndarray:
    return np.sign(RULES[rule](texts)).astype(int) + 1


def training_set_from(tweets: pd.DataFrame, labels: str) -> TrainingSet:
    """`labels` is the setting of that name. The order of the tweets does not count."""
    if labels in ("auto", "file"):
        judged = tweets[tweets["label"].notna()]
        classes = pd.Series(judged["label"].map(LABELS.index).to_numpy(int), plain(judged["text"]))
        # Copies that were judged differently get their middle label.
        classes = classes.groupby(level=0).median().round().astype(int)
        texts = _sample(classes.index, _MOST_LABELLED)
        if (training_set := _learnable("file", texts, classes[texts].to_numpy())).texts:
            return training_set
        if labels == "file":
            raise InputError(
                f"Learning from labels takes {FOLDS} tweets of each of two labels, and {len(classes)} labelled tweets"
                ' are loaded. Load more with `techtrend ingest tweets`, or set sentiment.labels to "auto".'
            )
    rule, texts = "afinn" if labels == "afinn" else "keywords", _sample(plain(tweets["text"]), _MOST_BY_RULE)
    texts = texts if len(texts) >= _FEWEST_BY_RULE else []
    return _learnable(rule, texts, rule_classes(rule, texts))


def _sample(texts: pd.Series | pd.Index, most: int) -> list[str]:
    distinct = [text for text in texts.unique() if text]
    return [distinct[place] for place in np.argsort(text_keys(distinct))[:most]]


def _learnable(labels: str, texts: list[str], classes: np.ndarray) -> TrainingSet:
    """Without the classes that are too rare to cross-validate."""
    common = np.bincount(classes, minlength=len(LABELS)) >= FOLDS
    kept = np.flatnonzero(common[classes] & (common.sum() > 1))
    return TrainingSet(labels, [texts[place] for place in kept], classes[kept])
