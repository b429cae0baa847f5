"""The [sentiment] section."""

from techtrend.core.settings.section import Section


class SentimentSettings(Section):
    """Sentiment settings."""
