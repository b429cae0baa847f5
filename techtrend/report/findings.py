"""What changed: each finding, joined to its years, documents and headlines."""

from collections.abc import Sequence

import pandas as pd

from techtrend.core.tables.attention import FINDING_HEADLINES, FINDING_NEWS
from techtrend.core.tables.dossiers import FINDING_READING, FINDING_SUBTOPICS, FINDING_VERDICTS
from techtrend.core.tables.findings import FINDING_DOCUMENTS, FINDING_SERIES, FINDINGS
from techtrend.report.dossier_words import as_read
from techtrend.report.holders import holders, typical, who
from techtrend.report.periods import years_drawn
from techtrend.report.results import Results, Row, grouped, top_of_each
from techtrend.report.trends import Trends
from techtrend.report.wording import capital, percent, phrases_beside

_FIRST_GAINS, _FIRST_LOSSES = (5, 6), (3, 4)
_HEADLINES = 6
_FEWEST_TO_FORECAST = 10


class Findings:
    def __init__(self, results: Results, trends: Trends) -> None:
        series = grouped(results.rows(FINDING_SERIES, "period_start"), "finding_id")
        counted = results[FINDING_DOCUMENTS][["finding_id", "document_id", "period"]]
        documents = counted.merge(results.documents.drop(columns="period"), left_on="document_id", right_on="family_id")
        news = {row["finding_id"]: row for row in results.rows(FINDING_NEWS)}
        newest = results[FINDING_HEADLINES].sort_values("published_at", ascending=False, kind="stable")
        stories = top_of_each(newest, "finding_id", _HEADLINES)
        verdicts = {row["finding_id"]: row for row in results.rows(FINDING_VERDICTS)}
        reading = grouped(as_read(results.rows(FINDING_READING, "rank"), results), "finding_id")
        subtopics = grouped(results.rows(FINDING_SUBTOPICS), "finding_id")
        self.all: list[Row] = []
        for row in results.rows(FINDINGS, "rank"):
            key = row["finding_id"]
            years = years_drawn(series[key], trends.window)
            finding = describe_finding(row, years, documents[documents.finding_id == key])
            finding.update(verdict=verdicts.get(key), reading=reading[key], subtopics=subtopics[key])
            finding["forecast"] = _forecast(row)
            finding.update(anchor=f"finding-{row['rank']}", trend=trends.by_id.get(row["trend_id"]))
            self.all.append(finding | {"news": news.get(key), "stories": stories[key]})
        # A phrase counts documents of any trend, so its numbers differ from those of a trend of its name.
        namesakes = {row["name"].casefold(): row for row in self.all if row["kind"] != "trend"}
        for trend in trends.all:
            trend["namesake"] = namesakes.get(trend["name"].casefold())
        self.gains, self.losses = (
            [row for row in self.all if row["direction"] == direction] for direction in ("gained", "lost")
        )
        # Possible ones only fill a short list.
        self.first_gains, self.first_losses = (
            rows[: max(fewest, min(sum(row["confidence"] == "clear" for row in rows), most))]
            for rows, (fewest, most) in ((self.gains, _FIRST_GAINS), (self.losses, _FIRST_LOSSES))
        )

    @property
    def first(self) -> list[Row]:
        """Those of the first screen."""
        return self.first_gains + self.first_losses

    @property
    def lead(self) -> Row | None:
        """The headline's: the first clear gain, else the first clear loss, else the first of all."""
        clear = (row for row in self.gains + self.losses if row["confidence"] == "clear")
        return next(clear, self.all[0] if self.all else None)

    def within(self, trend_id: str) -> list[Row]:
        return [row for row in self.all if row["trend_id"] == trend_id]


def _forecast(finding: Row) -> str | None:
    """In words, where it has enough recent documents to go on."""
    if finding["p_new_high"] is None or (finding["documents_recent"] or 0) < _FEWEST_TO_FORECAST:
        return None
    return f"{percent(finding['p_new_high'])} chance of a new high"


def describe_finding(row: Row, years: Sequence[Row], documents: pd.DataFrame) -> Row:
    """A row of `findings` with what `templates/finding.html` shows of it.

    `years` come from `years_drawn`. `documents` are its own, with the columns of `trend_patents`.
    """
    gained = row["direction"] == "gained"
    period = "recent" if gained else "before"
    larger = documents[documents.period == period]
    held = holders(larger)
    plain_name, others = phrases_beside(row["name"], row["key_phrases"] or ())
    return row | {
        "name": capital(row["name"]),
        "plain_name": plain_name,
        "other_phrases": others,
        "tone": "rising" if gained else "fading",
        "series": years,
        "period": period,
        "holders": held,
        "who": who(held, len(larger)),
        "typical": typical(larger, [row["name"]]),
    }
