"""What the brief is of: its title, scope and date, and the record of its forecasts."""

from techtrend.core.forecast_record import forecast_record
from techtrend.core.tables import news
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.trends import LIVE_CALLS, REPLAY
from techtrend.report.results import Results, Row
from techtrend.report.trends import Trends
from techtrend.report.wording import counted, day, listed, percent


class Summary:
    def __init__(self, results: Results, trends: Trends) -> None:
        self.results, self.trends = results, trends

    def title(self) -> str:
        results = self.results
        return f"{self.name()}, {day(results.run.as_of)}{' (synthetic data)' if results.synthetic else ''}"

    def name(self) -> str:
        scope = self.results.run.scope
        return ": ".join(filter(None, [self.results.settings.brief.title, scope.field or listed(scope.companies, 3)]))

    def provenance(self) -> list[str]:
        """Whatever sets these results apart from today's ordinary run."""
        results, run, window = self.results, self.results.run, self.trends.window
        notes = [] if run.live else ["A replay, using only what was public then."]
        if run.preset != "default":
            notes.append("Made with the paper preset, which follows the published method and ranks by size.")
        if window and (scope := self.narrowed(window["scope"])):
            notes.append(f"The scope is {scope}.")
        for table, done in ((trend_tables.TRENDS, "trends were last ranked"), (news.BURSTS, "news was last analysed")):
            if (row := results.first(table)) and row["as_of_date"].date() != run.as_of:
                notes.append(f"The {done} on {day(row['as_of_date'])}.")
        return notes

    def narrowed(self, label: str) -> str | None:
        """In words, what `--all`, `--company` and `--since` made of the scope of a row with this label."""
        scope = self.results.run.scope_of(label)
        if scope.is_standing:
            return None
        kind = self.results.kind.name
        whose = f"the field's {kind}" if scope.field else f"the followed companies' {kind}"
        if scope.everyone and not scope.field:
            whose = self._everything()
        elif scope.companies:
            whose = f"the {kind} of {', '.join(scope.companies)}"
        elif scope.added_companies:
            whose += f", with those of {listed(scope.added_companies)}"
        return whose + (f", published since {scope.since}" if scope.since else "")

    def graded_on(self, score: Row) -> str | None:
        """Whose documents a record of past calls rests on. A replay with no company named takes everyone's."""
        everyone = score["subject"] != LIVE_CALLS and not self.results.field
        return self.narrowed(score["scope"]) or (self._everything() if everyone else None)

    def _everything(self) -> str:
        return f"every {'patent' if self.results.is_patents else self.results.kind.one} loaded"

    def trust(self) -> str | None:
        """The record of past calls on these documents."""
        rates = self.trends.hit_rates()
        scores = {row["model"]: row for row in rates.get(LIVE_CALLS) or rates.get(REPLAY) or ()}
        ours, chance = scores.get("techtrend"), scores.get("random of like size")
        if not (ours and chance):
            return None
        rivals = [f"{percent(chance['value'])} for random picks"]
        if rule := scores.get("last year's growth"):
            rivals.append(f"{percent(rule['value'])} for going by last year's growth")
        calls = counted(ours["cases"] or 0, "past call")
        if (whose := self.graded_on(ours)) and whose != self.narrowed(self.results.run.scope.label):
            calls += f" on {whose}"
        here = f"Of {calls}, {percent(ours['value'])} came true, against {listed(rivals)}."
        return (
            here if self.trends.graded_by_new_highs() else f"{here} That was an earlier ranking, under a looser rule."
        )

    def forecast_note(self) -> str:
        """Beside any forecast: that it is one, and its record on other fields and on this."""
        here = self.trust() or f"It has no record on these {self.results.kind.name} yet."
        return " ".join(filter(None, ["A forecast, not a measurement.", self.record_elsewhere(), here]))

    def record_elsewhere(self) -> str | None:
        """How the forecast did where it had not been trained. None for trends that were stored before it existed."""
        if not any(trend["p_new_high"] is not None for trend in self.trends.all):
            return None
        record = forecast_record(self.results.kind)
        return (
            f"In {record.histories} other fields, {percent(record.hit_rate)} of its top five reached a new high,"
            f" against {percent(record.random_rate)} of random picks, and its ranges held"
            f" {percent(record.range_coverage)} of outcomes."
        )
