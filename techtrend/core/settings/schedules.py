"""The [schedules] section."""

from datetime import datetime
from zoneinfo import available_timezones

from cronsim import CronSim, CronSimError
from pydantic import NonNegativeFloat, field_validator

from techtrend.core.settings.section import Section


class ScheduleSettings(Section):
    """When `serve` refreshes the results. Restart it after changing a time or the zone."""

    # Clocks change between midnight and four, when a time can be skipped or come twice.
    nightly: str = "0 5 * * *"
    """When to refresh news, prices, outlooks and the brief, as in cron: minute, hour, day, month, weekday."""
    monthly: str = "0 4 1 * *"
    """When to do all that, and also fetch patents, retune the models and rank the trends."""
    timezone: str = "UTC"
    """The zone of those times, such as Europe/Berlin."""
    retry_seconds: tuple[NonNegativeFloat, ...] = (60, 600)
    """How long a served run waits before each new try of a source that failed in passing."""

    @field_validator("nightly", "monthly")
    @classmethod
    def _is_cron(cls, expression: str) -> str:
        advice = "give five cron fields, such as '30 5 * * *' for 05:30 every day"
        if len(expression.split()) != 5:
            raise ValueError(advice)
        try:
            CronSim(expression, datetime.now())
        except CronSimError as error:
            raise ValueError(f"{str(error).lower()}; {advice}") from None
        return expression

    @field_validator("timezone")
    @classmethod
    def _is_zone(cls, name: str) -> str:
        if name not in available_timezones():
            raise ValueError("give a zone's IANA name, such as Europe/Berlin or UTC")
        return name
