"""The [news] section."""

from techtrend.core.settings.section import Section


class NewsSettings(Section):
    """News settings."""
