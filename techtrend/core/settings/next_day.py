"""The [next_day] section."""

from techtrend.core.settings.section import Section


class NextDaySettings(Section):
    """NextDay settings."""
