"""Technologies and patent trends that mean the same.

The words must match, up to plurals, hyphens and well-known abbreviations. Nearness of meaning is not enough: to an
encoder, `python` is near anything about software.
"""

import re

import pandas as pd

from techtrend.analysis.phrases.plurals import comparison_key
from techtrend.core.tables.posts import DEMAND_LINKS

# Model-compiled.
_SPELLED_OUT = {
    "ai": "artificial intelligence",
    "ar": "augmented reality",
    "cnn": "convolutional neural network",
    "gan": "generative adversarial network",
    "gpu": "graphics processing unit",
    "iot": "internet of things",
    "llm": "large language model",
    "lstm": "long short term memory",
    "ml": "machine learning",
    "nfc": "near field communication",
    "nlp": "natural language processing",
    "ocr": "optical character recognition",
    "raytracing": "ray tracing",
    "rnn": "recurrent neural network",
    "vr": "virtual reality",
}
_LEADING_PHRASES = 3


def link_trends(technologies: pd.Series, trends: pd.DataFrame) -> pd.DataFrame:
    """A tag of one word must be the trend's name: as a mere key phrase, `spring` or `shell` is another thing."""
    tags = {technology: _meaning(technology) for technology in technologies}
    rows = []
    for trend in trends[trends["status"] != "muted"].itertuples():
        phrases = list(trend.key_phrases[:_LEADING_PHRASES]) if pd.api.types.is_list_like(trend.key_phrases) else []
        leading = {_meaning(phrase): phrase for phrase in phrases if len(_meaning(phrase)) > 1}
        leading[_meaning(trend.name)] = trend.name
        rows += [(tag, trend.trend_id, leading[meaning]) for tag, meaning in tags.items() if meaning in leading]
    return pd.DataFrame(rows, columns=DEMAND_LINKS.column_names)


def _meaning(name: str) -> tuple[str, ...]:
    words = (comparison_key(word) for word in re.findall(r"[\w+#.]+", name.lower()))
    return tuple(comparison_key(part) for word in words for part in _SPELLED_OUT.get(word, word).split())
