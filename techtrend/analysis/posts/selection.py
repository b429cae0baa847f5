"""Every data set in a home, best first, and the technologies to report from each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from techtrend.analysis.posts.data_set import DataSet, emerging, forecastable, leaders
from techtrend.core.notice import Notice
from techtrend.core.settings.demand import DemandSettings

_MOST_PRESELECTED = 500


def ranked(data_sets: Iterable[DataSet]) -> list[DataSet]:
    """Those that can be forecast come first, then the freshest by year, then the largest. Names are made distinct."""
    named: dict[str, DataSet] = {}
    for data_set in data_sets:
        names = [data_set.name, *(f"{data_set.name} {number}" for number in range(2, len(named) + 2))]
        name = next(name for name in names if name not in named)
        named[name] = replace(data_set, name=name)
    return sorted(named.values(), key=_priority, reverse=True)


def _priority(data_set: DataSet) -> tuple[bool, int, float]:
    finished = data_set.finished()
    year = finished.counts.index[-1].year if len(finished.counts) else 0
    return bool(forecastable(finished)), year, finished.totals.tail(data_set.periodicity.per_year).sum()


def most_used(data_set: DataSet, settings: DemandSettings) -> list[str]:
    finished = data_set.finished()
    most = _MOST_PRESELECTED if data_set.preselected else settings.technologies
    return leaders(finished if len(finished.counts) else data_set, most)


def followed(data_set: DataSet, settings: DemandSettings) -> DataSet:
    """The data set with its most used technologies, its clearest risers, and the tags that the settings name."""
    named = data_set.counts.columns.intersection(settings.tags)
    return data_set.only(sorted({*most_used(data_set, settings), *emerging(data_set.finished()), *named}))


def notices_about(data_sets: list[DataSet]) -> Iterator[Notice]:
    for data_set in data_sets:
        yield from data_set.notices
        if data_set.counts.empty:
            continue
        if not data_set.complete.iloc[-1]:
            start = data_set.counts.index[-1].start_time
            message = (
                f"The {data_set.period} from {start:%Y-%m-%d} in {data_set.name} looks unfinished, and is left out."
            )
            yield Notice("info", data_set.name, message)
        if not forecastable(data_set.finished()):
            shorter = "" if data_set.period == "day" or data_set.preselected else ", or count by a shorter --period"
            message = (
                f"{data_set.name} has too few posts or complete {data_set.period}s to forecast. Load more{shorter}."
            )
            yield Notice("info", data_set.name, message)
    if len(names := [data_set.name for data_set in data_sets if not data_set.counts.empty]) > 1:
        message = (
            f"These data sets differ in site, kind or time, and are kept apart: {', '.join(names)}. A technology is"
            " reported from the first that can forecast it. `techtrend demand --data-set NAME` shows one alone."
        )
        yield Notice("info", None, message)
