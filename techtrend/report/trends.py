"""The patent trends, each joined to the evidence behind it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import dropwhile

import pandas as pd

from techtrend.core.tables import fields
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.runs import SCORES
from techtrend.report.results import Results, Row, grouped, records, top_of_each
from techtrend.report.wording import capital, listed, percent

_FEATURED, _FEATURED_FADING = 10, 2
_WATCHED_RANKS, _WATCHED_GROWTH = 5, 0.05
_BIG_SHARE = 0.1
_YEARS_DRAWN, _YEARS_COMPARED = 10, 3
_CLEAR_CHANGE = 0.15
_STRAY_YEAR, _TELLING_YEAR = 0.1, 0.5
_HEAT_TRENDS, _HEAT_COMPANIES = 60, 10
_ENTRANTS = 200
_HEAT_STEPS = (0.02, 0.05, 0.1, 0.2)
_FEWEST_FOR_A_SHARE = 5
_MAP_PHRASES, _FULL_MAP_PHRASES = 600, 4000

_READINGS = {
    "both rising": "News coverage is rising too.",
    "talk only": "The news is running ahead of the patents.",
    "quiet building": "The news has not followed.",
    "both fading": "News coverage is fading too.",
}


class Trends:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.window = results.first(trend_tables.TREND_WINDOWS)
        rows = results.rows(trend_tables.TRENDS, "rank")
        self.muted = [row for row in rows if row["rank"] is None]
        self.all = [row for row in rows if row["rank"] is not None]
        self.by_id = {row["trend_id"]: row for row in self.all}
        series = grouped(results.rows(trend_tables.TREND_SERIES, "period_start"), "trend_id")
        self._filings = results[trend_tables.COMPANY_TRENDS].sort_values(
            ["recent_families", "families"], ascending=False
        )
        filers = dict(list(self._filings[self._filings.recent_families > 0].groupby("trend_id")))
        for place, trend in enumerate(self.all, 1):
            phrases = {phrase.casefold(): phrase for phrase in trend["key_phrases"] or ()}
            # The key phrase knows whether the name has a capital of its own, inside a sentence.
            trend["plain_name"] = phrases.pop(trend["name"].casefold(), trend["name"])
            trend["name"], trend["other_phrases"] = (
                capital(trend["name"]),
                _adding_words(trend["name"], phrases.values()),
            )
            if trend["status"] == "too little evidence":
                # Its estimate is little but the prior, and would read as a forecast.
                trend.update(growth=None, growth_low=None, growth_high=None)
            trend["anchor"] = f"trend-{place}"
            trend["tone"] = trend["status"] if trend["status"] in ("rising", "fading") else "plain"
            trend["series"] = _years_drawn(series[trend["trend_id"]])
            trend["sentence"] = _sentence(trend)
            trend["behind"] = _behind(filers.get(trend["trend_id"], self._filings[:0]))

    def with_status(self, status: str) -> list[Row]:
        return [trend for trend in self.all if trend["status"] == status]

    @cached_property
    def featured(self) -> dict[str, list[Row]]:
        """The first screen's trends by heading. The published method ranks by size and calls no direction."""
        if self.results.ranked_by_size:
            return {"Largest": self.all[:_FEATURED]} if self.all else {}
        near = (row for row in self.all[:_WATCHED_RANKS] if row["status"] in ("unclear", "steady"))
        groups = {
            "Rising": self.with_status("rising"),
            "Too early to call": [row for row in near if (row["growth"] or 0) >= _WATCHED_GROWTH],
            "Fading": self.with_status("fading")[::-1][:_FEATURED_FADING],
        }
        room = _FEATURED
        for heading, rows in groups.items():
            groups[heading] = rows[:room]
            room -= len(groups[heading])
        return {heading: rows for heading, rows in groups.items() if rows}

    @cached_property
    def featured_ids(self) -> set[str]:
        return {row["trend_id"] for rows in self.featured.values() for row in rows}

    @property
    def incomplete(self) -> bool:
        return not self.results[trend_tables.TREND_SERIES].complete.all()

    def also(self) -> dict[str, list[Row]]:
        """Those that get only their names on the first screen."""
        rest = [row for row in self.all if row["trend_id"] not in self.featured_ids and not self.results.ranked_by_size]
        level = (row for row in rest if row["status"] in ("steady", "unclear") and (row["share"] or 0) >= _BIG_SHARE)
        groups = {
            "Also rising": [row for row in rest if row["status"] == "rising"],
            "Also fading" if "Fading" in self.featured else "Fading": [
                row for row in reversed(rest) if row["status"] == "fading"
            ],
            "Merely big": sorted(level, key=lambda row: -row["share"])[:3],
        }
        return {heading: rows for heading, rows in groups.items() if rows}

    @cached_property
    def family_phrases(self) -> dict[str, list[str]]:
        """The key phrases of its trend that each family holds, as one of its own phrases or within one."""
        members, phrases = self.results[trend_tables.TREND_PATENTS], self.results[trend_tables.PATENT_PHRASES]
        own: dict[str, str] = defaultdict(str)
        for family, phrase in zip(phrases.family_id.tolist(), phrases.phrase.tolist(), strict=True):
            own[family] += f" {phrase} |"
        keys = {
            key: [(phrase, f" {phrase} ") for phrase in row["key_phrases"] or ()] for key, row in self.by_id.items()
        }
        return {
            family: [phrase for phrase, whole in keys.get(trend, ()) if whole in own[family]]
            for family, trend in zip(members.family_id.tolist(), members.trend_id.tolist(), strict=True)
        }

    def dossiers(self) -> list[Row]:
        results = self.results
        members = results[trend_tables.TREND_PATENTS]
        held = zip(members.trend_id.tolist(), self.family_phrases.values(), strict=True)
        counts = Counter((trend, phrase) for trend, phrases in held for phrase in phrases)
        # Recent families come first, since they are what makes a trend rise.
        members = members.assign(
            recent=members.publication_date >= pd.Timestamp((self.window or {}).get("recent_start"))
        )
        members = members.sort_values(["recent", "closeness"], ascending=False, kind="stable")
        typical = top_of_each(members.drop_duplicates(["trend_id", "title"]), "trend_id", 6)
        leading_filers = top_of_each(self._filings, "trend_id", 6)
        newest = results[trend_tables.TREND_HEADLINES].sort_values("published_at", ascending=False, kind="stable")
        headlines = top_of_each(newest, "trend_id", 8)
        quarters = grouped(results.rows(trend_tables.TREND_NEWS, "period_start"), "trend_id")
        return [
            {
                **trend,
                "typical": typical[key],
                "leading_filers": leading_filers[key],
                "stories": headlines[key],
                "quarters": quarters[key][-16:],
                "phrases": [(phrase, counts[key, phrase]) for phrase in trend["key_phrases"] or ()],
            }
            for key, trend in self.by_id.items()
        ]

    def heat_map(self, ours: set[str]) -> Row | None:
        """The user's own company always has a column, even an empty one: its gaps are the point."""
        cells = self._filings
        cells = cells[cells.trend_id.isin(self.by_id) & (cells.recent_families > 0)]
        if cells.empty:
            return None
        sizes = cells.groupby("company").recent_families.sum().sort_values(ascending=False, kind="stable")
        companies = list(dict.fromkeys([*sorted(ours), *sizes.index]))[:_HEAT_COMPANIES]
        shown = records(cells[cells.company.isin(companies)])
        active = {cell["trend_id"] for cell in shown}
        for cell in shown:
            # One patent of two is no 50% bet, so a small portfolio gets counts and no colour.
            enough = sizes[cell["company"]] >= _FEWEST_FOR_A_SHARE
            cell["heat"] = sum((cell["portfolio_share"] or 0) >= step for step in _HEAT_STEPS) if enough else None
        return {
            "companies": companies,
            "sizes": sizes.to_dict(),
            "trends": [trend for trend in self.all if trend["trend_id"] in active][:_HEAT_TRENDS],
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
        each = (_FULL_MAP_PHRASES if self.results.ranked_by_size else _MAP_PHRASES) // len(self.all) + 1
        return records(phrases.drop_duplicates("phrase").groupby("trend_id").head(each))

    def past_calls(self) -> list[Row]:
        calls = self.results[trend_tables.TREND_CALLS]
        calls = calls[calls.model == "techtrend"].sort_values(["call_date", "rank"], kind="stable")
        return records(calls[calls.variant.isna() | (calls.variant == "all in scope")])

    def hit_rates(self) -> dict[str, list[Row]]:
        scores = self.results[SCORES]
        rates = scores[(scores.task == "trends") & (scores.metric == "hit_rate") & scores.value.notna()]
        return grouped(records(rates), "subject")


def _years_drawn(series: list[Row]) -> list[Row]:
    """Without the stray years before the data starts, whose few families would set the chart's scale."""
    years = [{**row, "year": row["period_start"].year} for row in series[-_YEARS_DRAWN:]]
    most = max((year["all_families"] for year in years), default=0)
    return list(dropwhile(lambda year: not year["complete"] and year["all_families"] < _STRAY_YEAR * most, years))


def _behind(filers: pd.DataFrame) -> str:
    """The two leaders. Among many with one patent each, there are none."""
    leaders = int((filers.recent_families > 1).sum()) if len(filers) > 2 else 2
    return listed(filers.company.tolist(), min(leaders, 2)) if leaders else f"{len(filers):,} filers with one each"


def _adding_words(name: str, phrases: Iterable[str]) -> list[str]:
    """The phrases that say something which the name and those before them have not."""
    said, kept = set(name.casefold().split()), []
    for phrase in phrases:
        if not said.issuperset(words := phrase.casefold().split()):
            said.update(words)
            kept.append(phrase)
    return kept


def _sentence(trend: Row) -> str:
    years = [period for period in trend["series"] if period["complete"] and period["share"] is not None]
    years = years[-_YEARS_COMPARED - 1 :]
    if len(years) < 2:
        measured = f"It makes up {percent(trend['share'])} of recent patents." if trend["share"] else ""
    else:
        told = [f"{percent(year['share'])} in {year['year']}" for year in years]
        first, last = years[0]["share"], years[-1]["share"]
        clear = abs(last - first) > _CLEAR_CHANGE * max(first, last) and (last - first) * (trend["growth"] or 0) >= 0
        # Where the two ends would hide the turn that the forecast rests on, the years between are told too.
        if clear:
            measured = f"Its share of new patents {'rose' if last > first else 'fell'} from {told[0]} to {told[-1]}."
        else:
            enough = _TELLING_YEAR * years[-1]["all_families"]
            later = (row for row in trend["series"] if row["year"] > years[-1]["year"] and row["all_families"] > enough)
            told += [f"{percent(year['share'])} in part of {year['year']}" for year in later]
            measured = f"Its share of new patents was {', '.join(told[-3:-1])} and {told[-1]}."
    return f"{measured} {_READINGS.get(trend['reading'], '')}".strip()
