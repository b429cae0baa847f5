"""The [schedules] section."""

from techtrend.core.settings.section import Section


class ScheduleSettings(Section):
    """Schedule settings."""
