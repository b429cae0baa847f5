"""The [sources] section."""

from techtrend.core.settings.section import Section


class SourceSettings(Section):
    """Source settings."""
