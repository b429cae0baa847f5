"""The [sentiment] section."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from techtrend.core.settings.section import Section
from techtrend.core.settings.sources import BaseAddress


class SentimentSettings(Section):
    """The sentiment of tweets, and fetching them from X."""

    PAPER: ClassVar[dict[str, Any]] = {"features": "n-grams", "ngrams": 10_000}

    labels: Literal["auto", "file", "keywords", "afinn"] = "auto"
    """What to learn from. auto: the labelled tweets if enough are loaded, else emoticons and keywords."""
    features: Literal["rich", "n-grams"] = "rich"
    """n-grams: those alone, without stop words. rich: with labels from a file, also lexicons and embeddings."""
    ngrams: int = Field(30_000, ge=10, le=1_000_000)
    """How many 1- to 3-grams chi-squared keeps."""
    x_monthly_dollars: float = Field(0, ge=0, le=15_000)
    """The most to spend on X in a calendar month. Above 0, with X_BEARER_TOKEN in .env, it turns fetching on."""
    x_dollars_per_post: float = Field(0.005, gt=0)
    """What X charges for each post read."""
    x_url: BaseAddress = "https://api.x.com"
    """Change this only for a mirror."""
