"""The [demand] section."""

from techtrend.core.settings.section import Section


class DemandSettings(Section):
    """Demand settings."""
