"""Which news and patents a run's scope takes in."""

import pandas as pd

from techtrend.tasks.context import Context


def news_in_scope(context: Context, stories: pd.DataFrame) -> pd.DataFrame:
    """Takes rows of the `news` view."""
    return stories


def families_in_field(context: Context, families: pd.DataFrame) -> pd.DataFrame:
    """Takes rows of the `families` view."""
    return families


def field_companies(context: Context) -> dict[str, str]:
    """The companies that a field follows whether or not they burst, each with the reason."""
    return {}
