"""The [prices] section."""

from techtrend.core.settings.section import Section


class PriceSettings(Section):
    """Price settings."""
