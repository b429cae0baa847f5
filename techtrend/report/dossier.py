"""A dossier as one page, or as Markdown."""

import pandas as pd
from markupsafe import Markup

from techtrend.core.dossier import Topic
from techtrend.core.run import Run
from techtrend.core.settings import Settings
from techtrend.core.tables import organisations as tables
from techtrend.core.tables.trends import TREND_WINDOWS
from techtrend.core.text import printable
from techtrend.report.dossier_words import Words, as_read
from techtrend.report.organisations import Organisations
from techtrend.report.render import policy_digest, read_asset, template_environment
from techtrend.report.results import Results, Row, records
from techtrend.report.timeline import timeline_chart

_STYLES = ("page.css", "charts.css", "media.css", "dossier.css")
_HEADLINES, _EDGE = 5, 6
_LANE_PIXELS = {1: 170, 2: 108, 3: 88}


def render_dossier(topic: Topic, run: Run, settings: Settings, *, html: bool) -> str:
    words, results, style = Words(topic), as_results(topic, run, settings), "".join(map(read_asset, _STYLES))
    weakest = words.matches[~words.matches["title"].astype("str").str.lower().duplicated()].tail(_EDGE)
    years = _years(topic, words)
    sources = len({row["source"] for row in years})
    template = template_environment(html=html).get_template("dossier.html" if html else "dossier.md")
    page = template.render(
        topic=topic,
        words=words,
        results=results,
        kind=topic.kind,
        periods=words.periods,
        organisations=Organisations(results),
        years=years,
        chart=years and timeline_chart(words.name, years, _LANE_PIXELS[sources], labelled=True),
        reading=as_read(records(topic.reading), results),
        subtopics=records(topic.subtopics),
        stories=records(topic.stories.drop_duplicates("title").head(_HEADLINES)),
        weakest=as_read(records(weakest), results),
        misses=as_read(records(topic.near_misses.head(_EDGE)), results),
        style=Markup(style),
        policy=f"default-src 'none'; style-src '{policy_digest(style)}'; img-src data:; base-uri 'none';"
        " form-action 'none'",
    )
    return printable(page)


def _years(topic: Topic, words: Words) -> list[Row]:
    """Rows like those of `finding_timelines`. Where counts decided the stage, they are what is drawn."""
    if topic.too_little_evidence:
        return []
    by_count = [row["kind"] for row in words.verdicts if row["by_count"]]
    shares = topic.shares[topic.shares["drawn"]]
    shares = shares[shares.groupby("kind")["matches"].transform("sum") > 0].sort_values("year", kind="stable")
    return records(
        shares.assign(source=shares["kind"].replace("news", "headlines"), by_count=shares["kind"].isin(by_count))
    )


def as_results(topic: Topic, run: Run, settings: Settings) -> Results:
    """As much of a brief's results as the parts that it shares with a brief read."""
    frames = {
        TREND_WINDOWS: pd.DataFrame({"document_kind": [topic.kind.name]}),
        tables.ORGANISATIONS: pd.DataFrame(),
        tables.LEADERS: topic.leaders,
        tables.CONCENTRATION: topic.concentration,
        tables.COUNTRIES: topic.countries,
    }
    stored = {table: table.as_stored(rows) for table, rows in frames.items()}
    nothing = pd.DataFrame(columns=["settings"])
    return Results(run, settings, stored, {}, nothing, topic.loads, nothing, nothing)
