"""Patents, papers and headlines on one time axis."""

from markupsafe import Markup

from techtrend.report.plot import Axis, Plot
from techtrend.report.results import Row, grouped
from techtrend.report.wording import number, percent

_TONES = {"patents": "hue0", "papers": "hue1", "headlines": "news"}
_MOST_LABELLED = 12


def timeline_chart(name: str, rows: list[Row], lane: int = 46, *, labelled: bool = False) -> Markup:
    """A lane of bars for each source, scaled to its own peak, since a share of headlines is far below one of papers.

    `rows` are like those of `finding_timelines`, in order of year. `lane` is in pixels. A source whose rows say
    `by_count` is drawn by its matches.
    """
    by_source = grouped(rows, "source")
    sources = [source for source in _TONES if source in by_source]
    first, last = rows[0]["year"], rows[-1]["year"]
    step = max((last - first + 2) // (6 if labelled else 3), 1)
    ticks = [(year + 0.5, str(year)) for year in range(last, first - 1, -step)]
    description = f"{name}: its share of {', '.join(sources)}, from {first} to {last}"
    plot = Plot(Axis(first, last + 1, ticks), Axis(0, len(sources)), description, lane * len(sources))
    # Above the tallest bar go the lane's title and, if labelled, that bar's count.
    tallest, title = (1 - 44 / lane, 1 - 24 / lane) if labelled else (0.62, 0.7)
    for place, source in enumerate(sources):
        years, floor = by_source[source], len(sources) - 1 - place
        measure = "matches" if years[0].get("by_count") else "share"
        peak, matches = max(row[measure] for row in years), sum(row["matches"] for row in years)
        # The line runs only under the years that the source covers.
        plot.segment((years[0]["year"], years[-1]["year"] + 1), (floor, floor), "rule")
        for row in years:
            hint = f"{row['year']}: {number(row['matches'])} of {number(row['total'])} {source}"
            top = floor + tallest * row[measure] / (peak or 1)
            tone = _TONES[source] if row.get("complete", True) else "incomplete"
            plot.bar((row["year"], row["year"] + 1), (floor, top), tone, hint, gap=0.2)
            if labelled and row["matches"]:
                crowded = " wide" * (last - first >= _MOST_LABELLED)
                plot.text(row["year"] + 0.5, top, number(row["matches"]), f"count middle{crowded}", dy=-3)
        scale = "drawn by count" if measure == "matches" else f"peak share {percent(peak)}"
        words = f"{number(matches)} {source.replace('patents', 'patent families') if labelled else source}"
        words += f", {scale}" * bool(matches)
        plot.text(first, floor + title, words, "name" if labelled else "count", dy=0)
    for year, words in ticks:
        plot.text(year, 0, words, "tick middle", dy=15)
    return plot.bare("plot")
