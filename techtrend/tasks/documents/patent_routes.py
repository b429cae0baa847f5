"""The ways to a field's patents that need no key."""

from datetime import date

from techtrend.analysis.fields.search import word_groups
from techtrend.core.links import lens_search_link
from techtrend.core.run import utc_now
from techtrend.core.settings.fields import FieldSettings
from techtrend.storage.bigquery import field_query

_SEARCHED_YEARS = 8


def lens_link_for(field: FieldSettings) -> str:
    return lens_search_link(groups=word_groups(field), phrases=field.keywords, cpc=field.cpc, since=_first_day())


def bigquery_for(field: FieldSettings) -> str:
    # A class below the subclass is searched as its whole main group. Matching narrows it later.
    classes = [symbol if len(symbol) <= len("H01M") else f"{symbol.partition('/')[0]}/" for symbol in field.cpc]
    return field_query(word_groups(field), field.keywords, classes, _first_day())


def _first_day() -> date:
    return date(utc_now().year - _SEARCHED_YEARS, 1, 1)
