"""Tags, site names and the periods of counts, from the ways in which files spell them."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from techtrend.core.errors import InputError
from techtrend.sources.files.values import as_text, as_value, extract, holds, map_items, replace

_BETWEEN_TAGS = r"""&lt;|&gt;|[<>|;,\n\[\]'"]"""
_STACK_EXCHANGE = (
    r"(?i)(?P<site>(?:[a-z0-9]+\.)*"
    r"(?:stackexchange\.com|(?:stackoverflow|serverfault|superuser|askubuntu|stackapps)\.com|mathoverflow\.net))"
)


def as_tags(cells: pd.Series) -> pd.Series:
    """Lists in lower case. Inside a list, `null` and `nan` are tags like any other."""
    text = as_value(cells).str.lower()
    separator = " " if _is_spaced(text) else _BETWEEN_TAGS
    lists = pc.split_pattern_regex(pa.array(text, pa.large_string()), separator)
    return map_items(pd.Series(pd.arrays.ArrowExtensionArray(lists), text.index), as_text)


def _is_spaced(text: pd.Series) -> bool:
    """Tags that are joined by spaces make more cells than words. Names such as "machine learning" do not."""
    if holds(text, _BETWEEN_TAGS).any():
        return False
    distinct = text.dropna().unique()
    return len({word for cell in distinct for word in cell.split()}) < len(distinct)


def site_names(names: pd.Series) -> pd.Series:
    """As the API has them: datascience for datascience.stackexchange.com."""
    return replace(as_value(names).str.lower(), r"^(https?://)?(www\.)?|(\.stackexchange)?\.(com|net)/?$")


def sites_in(addresses: pd.Series) -> pd.Series:
    """The Stack Exchange site that each link or path names."""
    return extract(as_text(addresses), _STACK_EXCHANGE)["site"]


def counted_spans(dates: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The first and last day behind each count, judged from the spacing of all of a file's dates."""
    days = pd.DatetimeIndex(dates.unique()).sort_values()
    if days.is_month_start.all() or days.is_month_end.all() or (len(days) > 2 and days.day.nunique() == 1):
        if len(days) > 2 and (days[1:] - days[:-1]).min().days > 31:
            raise InputError("Its counts are more than a month apart. Export them by day, week or month.")
        months = dates.dt.to_period("M")
        return months.dt.start_time, months.dt.end_time.dt.normalize()
    weekly = len(days) > 1 and days.day_of_week.nunique() == 1
    return dates, dates + pd.Timedelta(days=6 * weekly)
