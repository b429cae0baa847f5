"""What is new since the last brief. Only the brief of the run that found a change reports it."""

from techtrend.core.tables import Table, news
from techtrend.core.tables import trends as trend_tables
from techtrend.report.companies import Companies
from techtrend.report.findings import Findings
from techtrend.report.results import Results, Row, records
from techtrend.report.trends import Trends
from techtrend.report.wording import capital, day, listed

_ORDER = ("new", "rising", "fading", "merged", "split", "gone")


class Changes:
    def __init__(self, results: Results, trends: Trends, findings: Findings, companies: Companies) -> None:
        self.results, self._companies = results, companies
        self.findings = [row for row in findings.all if row["novelty"] and self._is_own(row)]
        rows = (row for row in results.rows(trend_tables.TREND_CHANGES) if self._is_own(row))
        self.trends = [
            {**row, "name": capital(row["name"]), "trend": trends.by_id.get(row["trend_id"])}
            for row in sorted(rows, key=lambda row: _ORDER.index(row["change"]))
        ]

    def _is_own(self, row: Row) -> bool:
        return bool(row["run_id"] == self.results.run.run_id)

    def _written_now(self, table: Table) -> bool:
        return (row := self.results.first(table)) is not None and self._is_own(row)

    def groups(self) -> dict[str, list[Row]]:
        """For the first screen, by heading. Each row has a `name`, and an `anchor` if it has a panel."""
        groups: dict[str, list[Row]] = {}
        for row in self.findings:
            heading = f"{capital(row['novelty'])} {'gain' if row['direction'] == 'gained' else 'loss'}"
            groups.setdefault(heading, []).append(row)
        told = {row["trend_id"] for row in self.findings if row["kind"] == "trend"}
        for row in self.trends:
            trend = row["trend"] or {"anchor": None, "mixed": False}
            if row["trend_id"] not in told and not trend["mixed"]:
                groups.setdefault(capital(row["change"]), []).append({"name": row["name"], "anchor": trend["anchor"]})
        return groups

    def companies(self) -> list[str]:
        """Those that the news brought in or let go. A change to the watchlist is the user's own, and no news."""
        before = records(self.results.earlier[news.COMPANY_SIGNALS])
        if not (before and self._written_now(news.COMPANY_SIGNALS) and self.results.run.scope.is_standing):
            return []
        then, now = (
            [row["company"] for row in rows if row["selected"] and row["company"] not in self._companies.watched]
            for rows in (before, self.results.rows(news.COMPANY_SIGNALS, "rank"))
        )
        unnamed = {row["company"] for row in before if row["reason"] == news.WATCHED}
        moves = {
            "Newly followed": [name for name in now if name not in then],
            "No longer followed": [name for name in then if name not in now and name not in unnamed],
        }
        return [f"{move}: {listed(names, 6)}." for move, names in moves.items() if names]

    def note(self) -> str:
        """What the changes are measured against. Empty for a first ranking or a replay, which have no last brief."""
        window = self.results.window
        earlier = records(self.results.earlier[trend_tables.TREND_WINDOWS].head(1))
        if not (self.results.run.live and window):
            return ""
        if not self._is_own(window) and not self.trends:
            return f"No change: the {self.results.kind.name} were last analysed on {day(window['as_of_date'])}."
        since = self.trends[0]["since_date"] if self.trends else earlier[0]["as_of_date"] if earlier else None
        if not since:
            return ""
        if not (self.findings or self.trends):
            return f"No new clear finding since {day(since)}."
        note = f"Against the analysis of {day(since)}."
        settings = any(row["cause"] == "settings" for row in self.trends) or any(
            (row["method"], row["choices"]) != (window["method"], window["choices"]) for row in earlier
        )
        if settings:
            note += " The settings or edits have changed since, so these may come from that and not from the data."
        return note
