"""The first screen, which the page and the Markdown text share."""

import shlex
from dataclasses import dataclass
from datetime import datetime

from techtrend.core.documents import Outcome
from techtrend.core.home import KINDS
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.tables import news
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.runs import NOTICES
from techtrend.core.tables.trends import LIVE_CALLS, REPLAY
from techtrend.report.companies import Companies
from techtrend.report.results import Results, Row, records
from techtrend.report.trends import Trends
from techtrend.report.wording import age, capital, counted, day, days_between, listed, percent, short_day, spelled

_LEVELS = ("error", "warning", "info")
_NEARLY_ALL = 0.9
_THEMES = 6
_CHANGES = ("new", "rising", "fading", "merged", "split", "gone")


@dataclass(frozen=True)
class Evidence:
    kind: str
    state: str
    amiss: bool
    """Stale or missing."""


@dataclass(frozen=True)
class Gap:
    level: str
    text: str
    link: str | None = None
    """The section that says how to fill it."""


class Summary:
    def __init__(self, results: Results, trends: Trends, companies: Companies, themes: list[Row]) -> None:
        self.results, self.trends, self.companies = results, trends, companies
        # Until patents are loaded, the news is the only answer that there is.
        self.themes = [] if trends.all else themes[:_THEMES]
        notices = {(row["subject"], row["message"]): row for row in results.rows(NOTICES)}.values()
        self.notices = sorted(notices, key=lambda row: _LEVELS.index(row["level"]))
        for row in self.notices:
            subject = None if row["subject"] in KINDS else row["subject"]
            row["text"] = Notice(row["level"], subject, row["message"]).sentence

    def title(self) -> str:
        results = self.results
        name = f"{results.settings.brief.title}: {results.field}" if results.field else results.settings.brief.title
        return f"{name}, {day(results.run.as_of)}{' (synthetic data)' if results.synthetic else ''}"

    def headline(self) -> str:
        rising = self.trends.with_status("rising")
        if self.themes:
            return f"No patent trends yet. Leading the news: {self.themes[0]['name']}"
        if not self.trends.all:
            return "Too little evidence to rank technologies yet"
        if self.results.ranked_by_size:
            return f"The largest of {counted(len(self.trends.all), 'patent theme')}, by the published method"
        if not rising:
            return "No technology is clearly on the rise"
        sure = any(trend["evidence"] != "weak" for trend in rising)
        if len(rising) == 1:
            return f"One technology {'is' if sure else 'seems to be'} on the rise: {rising[0]['plain_name']}"
        count = f"{capital(spelled(len(rising)))} technologies {'are' if sure else 'seem to be'} on the rise"
        return f"{count}, led by {rising[0]['plain_name']}"

    def basis(self) -> str:
        if not self.trends.all:
            reason = self._too_little()
            return reason or "No patents have been ranked yet. Load some, then run `techtrend trends`."
        filings = self.results[trend_tables.COMPANY_TRENDS].groupby("company").families.sum()
        filers = filings.sort_values(ascending=False, kind="stable").index.tolist()
        total = int(self.results[trend_tables.TRENDS].families.sum())
        families = counted(total, "patent family", "patent families")
        sentence = f"Drawn from {families} in {counted(len(self.trends.all), 'technology', 'technologies')}"
        if len(filers) > 1 and filings.max() >= _NEARLY_ALL * total:
            return f"{sentence}, nearly all filed by {filers[0].rstrip('.')}."
        return f"{sentence}, filed by {listed(filers, 3).rstrip('.')}." if filers else f"{sentence}."

    def _too_little(self) -> str:
        """Why there are no trends."""
        reasons = (row["text"] for row in self.notices if row["code"] == NoticeCode.TOO_LITTLE_EVIDENCE)
        return "" if self.trends.all else next(reasons, "")

    def provenance(self) -> list[str]:
        """Whatever sets these results apart from today's ordinary run."""
        results, run, window = self.results, self.results.run, self.trends.window
        notes = [] if run.live else ["A replay, using only what was public then."]
        if run.preset != "default":
            notes.append("Made with the paper preset, which follows the published method and ranks by size.")
        if window and (scope := self.narrowed(window["scope"])):
            notes.append(f"The trends cover {scope}.")
        for table, done in ((trend_tables.TRENDS, "trends were last ranked"), (news.BURSTS, "news was last analysed")):
            if (row := results.first(table)) and row["as_of_date"].date() != run.as_of:
                notes.append(f"The {done} on {day(row['as_of_date'])}.")
        return notes

    def narrowed(self, label: str) -> str | None:
        """In words, what `--all`, `--company` and `--since` made of the scope of a row with this label."""
        scope = self.results.run.scope_of(label)
        if scope.is_standing:
            return None
        whose = "the field's patents" if scope.field else "the followed companies' patents"
        if scope.everyone and not scope.field:
            whose = "every patent loaded"
        elif scope.companies:
            whose = f"the patents of {', '.join(scope.companies)}"
        elif scope.added_companies:
            whose += f", with those of {listed(scope.added_companies)}"
        return whose + (f", published since {scope.since}" if scope.since else "")

    def graded_on(self, score: Row) -> str | None:
        """Whose patents a record of past calls rests on. A replay with no company named takes everyone's."""
        everyone = score["subject"] != LIVE_CALLS and not self.results.field
        return self.narrowed(score["scope"]) or ("every patent loaded" if everyone else None)

    def trust(self) -> str | None:
        """The record of past calls, in one sentence."""
        rates = self.trends.hit_rates()
        scores = {row["model"]: row for row in rates.get(LIVE_CALLS) or rates.get(REPLAY) or ()}
        ours, chance = scores.get("techtrend"), scores.get("random of like size")
        if not (ours and chance):
            return None
        rules = [row["value"] for model, row in scores.items() if not model.startswith(("techtrend", "random"))]
        rivals = [f"{percent(chance['value'])} for random picks"]
        rivals += [f"{percent(max(rules))} for the best simple rule"] if rules else []
        calls = counted(ours["cases"] or 0, "past call")
        if (whose := self.graded_on(ours)) and whose != self.narrowed(self.results.run.scope.label):
            calls += f" on {whose}"
        return f"Of {calls}, {percent(ours['value'])} came true, against {listed(rivals)}."

    def evidence(self) -> list[Evidence]:
        loads = self.results.loads
        newest = dict(loads.groupby("kind").last_date.max().dropna())
        if self.trends.window and self.trends.window["data_end"]:
            newest["patents"] = self.trends.window["data_end"]
        return [self._evidence(kind, newest.get(kind)) for kind in ("patents", "news", "prices")]

    def _evidence(self, kind: str, newest: datetime | None) -> Evidence:
        if newest is None:
            return Evidence(kind, "none loaded", amiss=True)
        days = days_between(newest, self.results.run.as_of)
        stale = days > self.results.settings.brief.stale_days.get(kind, days)
        sources = self.results.sources[self.results.sources.kind == kind]
        marks = ["stale"] * stale
        for state, words in (("stale", "failing"), ("catching up", "still catching up")):
            if count := int((sources.state == state).sum()):
                marks.append(f"{counted(count, 'source')} {words}")
        return Evidence(
            kind, ": ".join(filter(None, [f"to {short_day(newest)}, {age(days)}", ", ".join(marks)])), bool(marks)
        )

    def gaps(self) -> list[Gap]:
        """Failures first, then what is missing, then the steps' warnings."""
        said = self._too_little()
        errors, warnings = (
            [Gap(level, row["text"]) for row in self.notices if row["level"] == level and row["text"] != said]
            for level in ("error", "warning")
        )
        missing = []
        if names := [row["company"] for row in self.companies.followed if row["unpatented"]]:
            missing.append(Gap("warning", f"No patents loaded for {listed(names, 4).rstrip('.')}.", "companies"))
        for group in self.results.rows(trend_tables.FAMILY_ACCOUNTING):
            if group["outcome"] == Outcome.OTHER_COMPANY and group["next_step"] and not self.results.field:
                families = counted(group["families"], "patent family is", "patent families are")
                missing.append(Gap("warning", f"{families} loaded but in no scope. {group['next_step']}"))
        return errors + missing + warnings

    def options(self) -> str:
        """What a command needs, to add to these results and not to others."""
        run, field = self.results.run, self.results.field
        wanted = {
            "as-of": not run.live and str(run.as_of),
            "preset": run.preset != "default" and run.preset,
            "field": field,
        }
        return "".join(f" --{name} {shlex.quote(value)}" for name, value in wanted.items() if value)

    def trend_changes(self) -> list[Row]:
        rows = sorted(self.results.rows(trend_tables.TREND_CHANGES), key=lambda row: _CHANGES.index(row["change"]))
        return [{**row, "name": capital(row["name"]), "trend": self.trends.by_id.get(row["trend_id"])} for row in rows]

    def company_changes(self) -> list[str]:
        before = records(self.results.earlier[news.COMPANY_SIGNALS])
        then = [row["company"] for row in before if row["selected"]]
        now = [row["company"] for row in self.results.rows(news.COMPANY_SIGNALS, "rank") if row["selected"]]
        moves = {
            "Newly followed": [name for name in now if name not in then],
            "No longer followed": [name for name in then if name not in now],
        }
        return [f"{move}: {listed(names, 6)}." for move, names in moves.items() if before and names]

    def changes_note(self) -> str:
        """What the changes are measured against, or why there are none."""
        if not self.results.run.live:
            return "A replay starts afresh, so it has nothing to compare with."
        earlier = records(self.results.earlier[trend_tables.TREND_WINDOWS])
        changes = self.trend_changes()
        if not earlier and not changes:
            return "There is no earlier ranking to compare with."
        if not changes:
            return f"No trend has changed direction since {day(earlier[0]['as_of_date'])}."
        note = f"Against the ranking of {day(changes[0]['since_date'])}."
        if any(row["cause"] == "settings" for row in changes):
            note += " The settings or edits have changed since, so these may come from that and not from the data."
        return note
