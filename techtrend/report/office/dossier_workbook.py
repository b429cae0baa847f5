"""A dossier as a workbook."""

from collections.abc import Sequence

import pandas as pd

from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.dossier import Topic
from techtrend.core.run import Run
from techtrend.core.settings import Settings
from techtrend.report import notes
from techtrend.report.dossier import as_results
from techtrend.report.dossier_words import Words
from techtrend.report.office.columns import countries_sheet, documents_sheet, labelled, period_columns
from techtrend.report.office.sheets import About, Cell, Column, Sheet, write_workbook
from techtrend.report.record import credits
from techtrend.report.wording import capital, day


def dossier_workbook(topic: Topic, run: Run, settings: Settings) -> bytes:
    words = Words(topic)
    about = About(
        f"Dossier: {topic.text}, {day(topic.as_of)}",
        topic.as_of,
        words.headline,
        [words.stand_in, words.verdict, *words.beside_verdict, words.method],
        notes.warnings(synthetic=topic.synthetic),
        words.caveats,
        credits(as_results(topic, run, settings), [*DOCUMENT_KINDS, "news"]),
    )
    return write_workbook(about, _sheets(topic, words))


def _sheets(topic: Topic, words: Words) -> list[Sheet]:
    counts = period_columns(words.periods, topic.kind)
    counts.append(Column("documents", f"{capital(topic.kind.many)} in all", Cell.COUNT))
    periods = {"before": str(words.periods.before), "recent": str(words.periods.recent)} if words.periods else {}

    def documents(name: str, about: str, rows: pd.DataFrame, own: Sequence[Column]) -> list[Sheet]:
        """A sheet for each kind, since their columns and links differ."""
        sheets = []
        for kind in sorted(DOCUMENT_KINDS.values(), key=lambda kind: kind is not topic.kind):
            of_kind = labelled(rows[rows["kind"] == kind.name], ["matched_by", "reason"])
            # The other kind has periods of its own, which the dossier does not hold.
            of_kind["period"] = of_kind["period"].map(periods if kind is topic.kind else {})
            title = name if kind is topic.kind else f"{name} ({kind.name})"
            sheets.append(documents_sheet(title, about, of_kind, own, kind, synthetic=topic.synthetic))
        return sheets

    years = [
        Column("kind", "Source"),
        Column("year", "Year", Cell.YEAR),
        Column("matches", "On the subject", Cell.COUNT),
        Column("total", "All", Cell.COUNT),
        Column("share", "Share", Cell.SMALL_SHARE),
        Column("complete", "Complete year"),
    ]
    leaders = [Column("organisation", "Organisation"), Column("kind", "Kind"), *counts, Column("movement", "Movement")]
    stories = [
        Column("title", "Headline", widest=90),
        Column("published_at", "Published", Cell.DATE),
        Column("url", "Link", Cell.LINK, widest=60),
    ]
    reading = topic.reading.assign(kind=topic.kind.name, period=None, companies=topic.reading["organisation"])
    counted = topic.documents[topic.documents["kind"] == topic.kind.name].set_index("document_id")
    reading = reading.join(counted[counted.columns.difference(reading.columns)], on="document_id")
    matched = [Column("matched_by", "Matched by"), Column("period", "Compared in")]
    return [
        *documents("To read", "A varied few, each with its reason.", reading, [Column("reason", "Why", widest=44)]),
        Sheet("By year", notes.BY_YEAR, labelled(topic.shares), years),
        Sheet("Sub-topics", "Its parts.", labelled(topic.subtopics), [Column("name", "Sub-topic"), *counts]),
        Sheet("Organisations", "Its leaders and newcomers, and those that left.", labelled(topic.leaders), leaders),
        countries_sheet(labelled(topic.countries), counts),
        *documents("Documents", "All that were counted, the closest first.", topic.documents, matched),
        *documents("Near misses", "The nearest that were not counted.", topic.near_misses, []),
        Sheet("Headlines", "Every headline on it, the newest first.", topic.stories, stories),
    ]
