"""The [brief] section."""

from techtrend.core.settings.section import Section


class BriefSettings(Section):
    """Brief settings."""
