"""Every data set in a home, best first, and the technologies that each one speaks for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from techtrend.analysis.posts.panel import Panel, emerging, forecastable, leaders
from techtrend.core.notice import Notice
from techtrend.core.settings.demand import DemandSettings

_MOST_PRESELECTED = 500


def ranked(panels: Iterable[Panel]) -> list[Panel]:
    """Those that can be forecast come first, then the freshest by year, then the largest. Names are made distinct."""
    named: dict[str, Panel] = {}
    for panel in panels:
        names = [panel.name, *(f"{panel.name} {number}" for number in range(2, len(named) + 2))]
        name = next(name for name in names if name not in named)
        named[name] = replace(panel, name=name)
    return sorted(named.values(), key=_merit, reverse=True)


def _merit(panel: Panel) -> tuple[bool, int, float]:
    finished = panel.finished()
    year = finished.counts.index[-1].year if len(finished.counts) else 0
    return bool(forecastable(finished)), year, finished.totals.tail(panel.rhythm.per_year).sum()


def most_used(panel: Panel, settings: DemandSettings) -> list[str]:
    finished = panel.finished()
    most = _MOST_PRESELECTED if panel.preselected else settings.technologies
    return leaders(finished if len(finished.counts) else panel, most)


def followed(panel: Panel, settings: DemandSettings) -> Panel:
    """The panel with its most used technologies, its clearest risers, and the tags that the settings name."""
    named = panel.counts.columns.intersection(settings.tags)
    return panel.only(sorted({*most_used(panel, settings), *emerging(panel.finished()), *named}))


def remarks(panels: list[Panel]) -> Iterator[Notice]:
    for panel in panels:
        yield from panel.notices
        if panel.counts.empty:
            continue
        if not panel.complete.iloc[-1]:
            start = panel.counts.index[-1].start_time
            message = f"The {panel.period} from {start:%Y-%m-%d} in {panel.name} looks unfinished, and is left out."
            yield Notice("info", panel.name, message)
        if not forecastable(panel.finished()):
            shorter = "" if panel.period == "day" or panel.preselected else ", or count by a shorter --period"
            message = f"{panel.name} has too few posts or complete {panel.period}s to forecast. Load more{shorter}."
            yield Notice("info", panel.name, message)
    if len(names := [panel.name for panel in panels if not panel.counts.empty]) > 1:
        message = (
            f"These data sets differ in site, kind or time, and are kept apart: {', '.join(names)}. A technology is"
            " reported from the first that can forecast it. `techtrend demand --data-set NAME` shows one alone."
        )
        yield Notice("info", None, message)
