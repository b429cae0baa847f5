"""The trends, each joined to the evidence behind it."""

from collections import Counter, defaultdict
from functools import cached_property

import pandas as pd

from techtrend.core.forecast_record import forecast_record
from techtrend.core.tables import fields
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.findings import SUBTOPICS
from techtrend.core.tables.runs import SCORES
from techtrend.report.holders import holders, typical, who
from techtrend.report.periods import Periods, years_drawn
from techtrend.report.privacy import without_places
from techtrend.report.results import Results, Row, grouped, records, top_of_each
from techtrend.report.wording import capital, phrases_beside

_FEATURED, _FEATURED_FADING = 8, 3
_FEWEST_FEATURED, _SIZEABLE = 3, 10
_FORECASTS = 4
_HEAT_TRENDS, _HEAT_COMPANIES = 60, 10
_ENTRANTS = 200
_HEAT_STEPS = (0.02, 0.05, 0.1, 0.2)
_FEWEST_FOR_A_SHARE = 5
_MAP_PHRASES = 4000
_BESIDE_HIT_RATES = ("phrase_hit_rate", "range_coverage")


class Trends:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.window = results.window
        self.periods = Periods.of(self.window)
        rows = results.rows(trend_tables.TRENDS, "rank")
        self.muted = [row for row in rows if row["rank"] is None]
        self.all = [row for row in rows if row["rank"] is not None]
        self.by_id = {row["trend_id"]: row for row in self.all}
        years = trend_tables.TREND_SERIES.as_analysed(results[trend_tables.TREND_SERIES])
        series = grouped(records(years.sort_values("period_start")), "trend_id")
        parts = results[SUBTOPICS].sort_values(["documents_recent", "documents_before"], ascending=False)
        subtopics = grouped(({**row, "name": capital(row["name"])} for row in records(parts)), "trend_id")
        self._documents = dict(list(results.documents.groupby("trend_id")))
        for place, trend in enumerate(self.all, 1):
            key = trend["trend_id"]
            trend["plain_name"], trend["other_phrases"] = phrases_beside(trend["name"], trend["key_phrases"] or ())
            trend.update(name=capital(trend["name"]), anchor=f"trend-{place}", subtopics=subtopics[key])
            trend["tone"] = trend["status"] if trend["status"] in ("rising", "fading") else "plain"
            trend["series"] = years_drawn(series[key], self.window)
            trend["caveat"] = without_places(trend["caveat"] or "")
            if trend["status"] == "too little evidence" or results.ranked_by_size:
                # Its estimate is little but the prior, and would read as a forecast.
                trend.update(growth=None, growth_low=None, growth_high=None, p_new_high=None)
            if trend["news_growth"] is None:
                trend["reading"] = None
            if not self.periods:
                trend.update(share_recent=trend["share"], documents_recent=trend["recent_families"])
            self._add_holders(trend)

    def _add_holders(self, trend: Row) -> None:
        """Of the recent period or, for one that has faded, of the period in which it was alive."""
        own = self._documents.get(trend["trend_id"], self.results.documents[:0])
        counts = own.period.value_counts()
        faded = trend["status"] == "fading" and counts.get("before", 0) > counts.get("recent", 0)
        trend["period"] = "before" if faded else "recent" if counts.get("recent") else None
        lately = own[own.period == trend["period"]] if trend["period"] else own
        held = holders(lately)
        trend.update(holders=held, who=who(held, len(lately)), typical=typical(lately))

    def with_status(self, status: str) -> list[Row]:
        return [trend for trend in self.all if trend["status"] == status]

    @property
    def by_size(self) -> list[Row]:
        if self.results.ranked_by_size:
            return self.all
        return sorted(self.all, key=lambda row: (-(row["share_recent"] or 0), -row["families"]))

    @cached_property
    def featured(self) -> dict[str, list[Row]]:
        """By heading, the trends that fill the first screen where it has no findings to show."""
        largest = [row for row in self.by_size if not row["mixed"]][:_FEATURED]
        if not (self.periods or self.results.ranked_by_size) and (rising := self.with_status("rising")):
            groups = {"Rising": rising[:_FEATURED], "Fading": self.with_status("fading")[::-1][:_FEATURED_FADING]}
            groups["Largest of the rest"] = [row for row in largest if row["tone"] == "plain"][
                : max(_FEATURED - len(rising), 0)
            ]
            return {heading: rows for heading, rows in groups.items() if rows}
        if self.periods and not self.results.ranked_by_size:
            # A cluster of a few documents is named for one invention, and says little about the field.
            sizeable = [row for row in largest if (row["documents_recent"] or 0) >= _SIZEABLE]
            largest = sizeable if len(sizeable) >= _FEWEST_FEATURED else largest[:_FEWEST_FEATURED]
        return {"Largest": largest} if largest else {}

    def beside(self, findings: list[Row]) -> dict[str, list[Row]]:
        """The featured trends that go with these findings. A few possible ones do not show what a field consists of."""
        if not findings:
            return self.featured
        if len(findings) > _FEWEST_FEATURED or any(finding["confidence"] == "clear" for finding in findings):
            return {}
        return {heading: rows[:_FEWEST_FEATURED] for heading, rows in self.featured.items()}

    @property
    def forecasts(self) -> list[Row]:
        return [row for row in self.all if row["growth"] is not None]

    @property
    def first_forecasts(self) -> list[Row]:
        """For the first screen: those likelier than a random pick to grow. A set too thin to judge gets none."""
        if self.window and self.window["documents_needed"]:
            return []
        by_chance = forecast_record(self.results.kind).random_rate
        return [
            row
            for row in map(_as_its_finding, self.forecasts[: 2 * _FORECASTS])
            if row
            and not row["mixed"]
            and (row["growth"] > 0 if row["p_new_high"] is None else row["p_new_high"] > by_chance)
        ][:_FORECASTS]

    @cached_property
    def document_phrases(self) -> dict[str, list[str]]:
        """The key phrases of its trend that each document holds, as one of its own phrases or within one."""
        members, phrases = self.results.documents, self.results[trend_tables.PATENT_PHRASES]
        own: dict[str, str] = defaultdict(str)
        for document, phrase in zip(phrases.family_id.tolist(), phrases.phrase.tolist(), strict=True):
            own[document] += f" {phrase} |"
        keys = {
            key: [(phrase, f" {phrase} ") for phrase in row["key_phrases"] or ()] for key, row in self.by_id.items()
        }
        return {
            document: [phrase for phrase, whole in keys.get(trend, ()) if whole in own[document]]
            for document, trend in zip(members.family_id.tolist(), members.trend_id.tolist(), strict=True)
        }

    def panels(self) -> list[Row]:
        results = self.results
        held = zip(results.documents.trend_id.tolist(), self.document_phrases.values(), strict=True)
        counts = Counter((trend, phrase) for trend, phrases in held for phrase in phrases)
        newest = results[trend_tables.TREND_HEADLINES].sort_values("published_at", ascending=False, kind="stable")
        headlines = top_of_each(newest, "trend_id", 6)
        quarters = grouped(results.rows(trend_tables.TREND_NEWS, "period_start"), "trend_id")
        return [
            {
                **trend,
                "stories": headlines[key],
                "quarters": quarters[key][-16:],
                "phrases": [(phrase, counts[key, phrase]) for phrase in trend["key_phrases"] or ()],
            }
            for key, trend in self.by_id.items()
        ]

    @property
    def since(self) -> str | None:
        """The first day of the window in which `company_trends` counts recent documents."""
        start = self.window and self.window["recent_start"]
        return f"{start:%Y-%m-%d}" if start else None

    def heat_map(self, ours: set[str]) -> Row | None:
        """None unless it has two columns to compare. The user's own company has one even if empty: its gaps matter."""
        cells = self.results[trend_tables.COMPANY_TRENDS]
        cells = cells[cells.recent_families > 0]
        sizes = cells.groupby("company").recent_families.sum().sort_values(ascending=False, kind="stable")
        telling = [name for name in sizes.index if sizes[name] >= _FEWEST_FOR_A_SHARE]
        companies = list(dict.fromkeys([*sorted(ours), *(telling or sizes.index)]))[:_HEAT_COMPANIES]
        shown = records(cells[cells.company.isin(companies) & cells.trend_id.isin(self.by_id)])
        if len(companies) < 2 or not shown:
            return None
        active = {cell["trend_id"] for cell in shown}
        for cell in shown:
            # One patent of two is no 50% bet, so a small portfolio gets counts and no colour.
            enough = cell["company"] in telling
            cell["heat"] = sum((cell["portfolio_share"] or 0) >= step for step in _HEAT_STEPS) if enough else None
        return {
            "companies": companies,
            "sizes": sizes.to_dict(),
            "trends": [trend for trend in self.by_size if trend["trend_id"] in active][:_HEAT_TRENDS],
            "cells": {(cell["trend_id"], cell["company"]): cell for cell in shown},
        }

    def filing_gaps(self) -> list[Row]:
        return self._in_rank_order(self.results[fields.FILING_GAPS])

    def new_entrants(self) -> list[Row]:
        entrants = self.results[fields.NEW_ENTRANTS]
        return self._in_rank_order(entrants.sort_values("families", ascending=False, kind="stable").head(_ENTRANTS))

    def _in_rank_order(self, frame: pd.DataFrame) -> list[Row]:
        rows = records(frame[frame.trend_id.isin(self.by_id)])
        return sorted(
            ({**row, "trend": self.by_id[row["trend_id"]]} for row in rows), key=lambda row: row["trend"]["rank"]
        )

    def mapped_phrases(self) -> list[Row]:
        phrases = self.results[trend_tables.PHRASE_MAP]
        phrases = phrases[phrases.trend_id.isin(self.by_id)].sort_values("families", ascending=False, kind="stable")
        return records(phrases.drop_duplicates("phrase").groupby("trend_id").head(_MAP_PHRASES // len(self.all) + 1))

    def past_calls(self) -> list[Row]:
        calls = self.results[trend_tables.TREND_CALLS]
        calls = calls[calls.model == "techtrend"].sort_values(["call_date", "rank"], kind="stable")
        return records(calls[calls.variant.isna() | (calls.variant == "all in scope")])

    def graded_by_new_highs(self) -> bool:
        """False for a backtest that version 0.1 stored, which had one grader and counted a rebound as a hit."""
        return bool((self.results[SCORES].metric == "phrase_hit_rate").any())

    def hit_rates(self) -> dict[str, list[Row]]:
        scores = self.results[SCORES]
        rates = scores[(scores.task == "trends") & (scores.metric == "hit_rate") & scores.value.notna()]
        others = {(row["subject"], row["model"], row["metric"]): row["value"] for row in records(scores)}
        rows = (
            row | {metric: others.get((row["subject"], row["model"], metric)) for metric in _BESIDE_HIT_RATES}
            for row in records(rates)
        )
        return grouped(rows, "subject")


def _as_its_finding(trend: Row) -> Row | None:
    """So that a name has one share on the first screen. None if the finding of that name has no forecast."""
    if not (finding := trend.get("namesake")):
        return trend
    if not finding["forecast"] or finding["growth"] is None:
        return None
    own = {name: finding[name] for name in ("anchor", "p_new_high", "growth", "growth_low", "growth_high")}
    return trend | own | {"share": finding["share_recent"]}
