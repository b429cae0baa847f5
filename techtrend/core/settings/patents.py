"""The [patents] section."""

from techtrend.core.settings.section import Section


class PatentSettings(Section):
    """Patent settings."""
