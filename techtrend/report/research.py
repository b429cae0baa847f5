"""Patents beside papers, for the page."""

from markupsafe import Markup

from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.research import FINDING_LEADS, FINDING_TIMELINES, RESEARCH_GAPS
from techtrend.report.plot import Axis, Plot
from techtrend.report.results import Results, Row, grouped
from techtrend.report.wording import number, percent

_TONES = {"patents": "hue0", "papers": "hue1", "headlines": "news"}
_CHARTED = 12


class Research:
    def __init__(self, results: Results) -> None:
        years = grouped(results.rows(FINDING_TIMELINES, "year"), "finding_id")
        leads = {row["finding_id"]: row["sentence"] for row in results.rows(FINDING_LEADS)}
        findings = [
            row | {"lead": leads[row["finding_id"]], "chart": timeline_chart(row["name"], years[row["finding_id"]])}
            for row in results.rows(FINDINGS, "rank")
            if years[row["finding_id"]]
        ]
        self.first, self.more = findings[:_CHARTED], findings[_CHARTED:]
        self.gaps = results.rows(RESEARCH_GAPS, "rank")

    def __bool__(self) -> bool:
        return bool(self.first or self.gaps)


def timeline_chart(name: str, rows: list[Row]) -> Markup:
    """A lane of bars for each source, scaled to its own peak, since a share of headlines is far below one of papers."""
    by_source = grouped(rows, "source")
    sources = [source for source in _TONES if source in by_source]
    first, last = rows[0]["year"], rows[-1]["year"]
    ticks = [(year + 0.5, str(year)) for year in range(last, first - 1, -max((last - first + 2) // 3, 1))]
    description = f"{name}: its share of {', '.join(sources)}, from {first} to {last}"
    plot = Plot(Axis(first, last + 1, ticks), Axis(0, len(sources)), description, 46 * len(sources))
    for place, source in enumerate(sources):
        years, floor = by_source[source], len(sources) - 1 - place
        peak, matches = max(row["share"] for row in years), sum(row["matches"] for row in years)
        # The line runs only under the years that the source covers.
        plot.segment((years[0]["year"], years[-1]["year"] + 1), (floor, floor), "rule")
        for row in years:
            hint = f"{row['year']}: {number(row['matches'])} of {number(row['total'])} {source}"
            top = floor + 0.62 * row["share"] / (peak or 1)
            plot.bar((row["year"], row["year"] + 1), (floor, top), _TONES[source], hint, gap=0.2)
        words = f"{number(matches)} {source}" + (f", peak share {percent(peak)}" if matches else "")
        plot.text(first, floor + 0.7, words, "count", dy=0)
    for year, words in ticks:
        plot.text(year, 0, words, "tick middle", dy=15)
    return plot.bare("plot")
