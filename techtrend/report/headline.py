"""The headline and the paragraph under it, which the page and the Markdown text share."""

from techtrend.report.findings import Findings
from techtrend.report.holders import holders, sole_holder, who
from techtrend.report.results import Results, Row
from techtrend.report.trends import Trends
from techtrend.report.wording import capital, counted, listed, number, percent, spelled

_LEVEL = 0.05
_A_LEADING_PART = 0.05


class Headline:
    def __init__(self, results: Results, trends: Trends, findings: Findings, themes: list[Row], why_not: str) -> None:
        """`themes` lead when there are no trends, and `why_not` says why nothing could be judged, if that is so."""
        self.results, self.trends, self.findings = results, trends, findings
        self._themes, self._why_not = themes, why_not
        self._total = len(results.documents)
        self._holders = holders(results.documents)
        self.owner = sole_holder(self._holders, self._total)
        """The one organisation that the brief is about, if it holds nearly all the documents."""
        self._needed = trends.window and trends.window["documents_needed"]
        periods = trends.periods
        self._under_a_year = periods is not None and (periods.recent.last - periods.before.first).days < 365

    def text(self) -> str:
        trends, kind, lead = self.trends, self.results.kind, self.findings.lead
        if self._themes:
            return f"No trends in {kind.name} yet. Leading the news: {self._themes[0]['name']}"
        if not trends.all:
            return "Too little evidence to rank technologies yet"
        if self.results.ranked_by_size:
            return f"The largest of {counted(len(trends.all), 'theme')}, by the published method"
        if lead and lead["confidence"] == "clear":
            return f"{lead['name']} went {', and '.join(filter(None, [self._counts(lead), self._shares(lead)]))}"
        if self._needed and self._under_a_year:
            return f"Under a year of {kind.name} is too short to judge what changed: export six years or more"
        if self._needed:
            return f"Too few {kind.name} to judge what changed: export about {number(self._needed)}"
        if lead:
            maybe = f"{lead['plain_name']} may have {lead['direction']} ground"
            return f"No change is clear yet, but {maybe}: {self._counts(lead) or self._shares(lead)}"
        if all(trend["status"] == "too little evidence" for trend in trends.all):
            return f"Too few recent {kind.name} to judge what changed"
        if trends.periods:
            compared = self.results.counted(int(self.results.documents.period.notna().sum()))
            return f"No change stands out from chance in these {compared}"
        return self._by_status()

    def _shares(self, finding: Row) -> str:
        whole = self._whose() if self.owner or self.results.field else "the total"
        return f"from {percent(finding['share_before'])} to {percent(finding['share_recent'])} of {whole}"

    def _counts(self, finding: Row) -> str:
        """Empty where the whole field moved so much that the counts would seem to contradict the shares."""
        before, recent = finding["documents_before"] or 0, finding["documents_recent"] or 0
        if (recent > before) != (finding["direction"] == "gained") or recent == before:
            return ""
        words = self.results.kind.counted if self.owner or self.results.field else self.results.counted
        return (
            f"from {words(before)} to {number(recent) if recent else 'none'}"
            if before
            else f"from none to {words(recent)}"
        )

    def _whose(self) -> str:
        name = self.results.kind.name
        if self.owner:
            return f"{self.owner}'s {name}"
        return f"the field's {name}" if self.results.field else f"these {name}"

    def _by_status(self) -> str:
        """For results stored before findings were measured."""
        rising = self.trends.featured.get("Rising", [])
        if not rising:
            return f"The largest of {counted(len(self.trends.all), 'technology', 'technologies')} in {self._whose()}"
        if len(rising) == 1:
            return f"One technology was ranked as rising: {rising[0]['plain_name']}"
        count = capital(spelled(len(self.trends.with_status("rising"))))
        return f"{count} technologies were ranked as rising, led by {rising[0]['plain_name']}"

    def standfirst(self) -> str:
        kind = self.results.kind
        if not self.trends.all:
            first = f"Load some with `techtrend ingest {kind.name} PATH`, then run `techtrend trends`."
            return self._why_not or f"No {kind.name} have been analysed yet. {first}"
        parts = [self._others(), self._compared(), self._whole_field(), self._source(), self._thin()]
        return " ".join(filter(None, parts))

    def _others(self) -> str:
        """The next clear findings, after the headline's own."""
        lead = self.findings.lead
        if not lead or lead["confidence"] != "clear" or self.results.ranked_by_size:
            return ""
        gains, losses = (
            [row["plain_name"] for row in rows if row["confidence"] == "clear" and row is not lead][:2]
            for rows in (self.findings.gains, self.findings.losses)
        )
        again = {lead["direction"]: "also "}
        clauses = [f"{listed(gains)} {again.get('gained', '')}gained"] * bool(gains)
        clauses += [f"{listed(losses)} {again.get('lost', '')}lost ground"] * bool(losses)
        return f"{capital('; '.join(clauses))}." if clauses else ""

    def _compared(self) -> str:
        window, periods, results = self.trends.window, self.trends.periods, self.results
        if not (window and periods) or results.ranked_by_size:
            whose = who(self._holders, self._total)
            return f"Drawn from {', '.join(filter(None, [results.counted(self._total), whose])).rstrip('.')}."
        return (
            f"This compares {results.counted(window['documents_recent'] or 0)} in {periods.recent.in_sentence}"
            f" with {number(window['documents_before'])} in {periods.before.in_sentence}."
        )

    def _source(self) -> str:
        """Whose the recent documents are, unless that is said already."""
        if not self.trends.periods or self.results.ranked_by_size or (self.owner and self.owner in self.text()):
            return ""
        recent = self.results.documents[self.results.documents.period == "recent"]
        held = holders(recent)
        whose = who(held, len(recent)).rstrip(".")
        # "Led by" would make much of a filer with one document in a hundred.
        if held and (largest := held[0][1] / len(recent)) < _A_LEADING_PART:
            whose = f"from {counted(len(held), 'organisation')}, of which the largest has {percent(largest)}"
        return whose and f"The recent {self.results.kind.name} are {whose}."

    def _whole_field(self) -> str:
        window, periods = self.trends.window, self.trends.periods
        if not (window and periods) or self.results.ranked_by_size:
            return ""
        whole = "portfolio" if self.owner and self.results.is_patents else "field" if self.results.field else "set"
        growth = window["overall_growth"]
        if growth is None:
            return f"Whether the whole {whole} grew cannot be told, since the sources do not cover both periods alike."
        if abs(growth) < _LEVEL:
            moved = "stayed level"
        elif growth >= 1:
            moved = f"grew {growth + 1:.1f}-fold"
        else:
            moved = f"{'grew' if growth > 0 else 'shrank'} by {abs(growth):.0%}"
        # The counts just given may include a source that starts late or stops early, or be of a sample.
        counted_growth = (window["documents_recent"] or 0) / (window["documents_before"] or 1) - 1
        if abs(counted_growth - growth) > _LEVEL:
            return f"Allowing for what the sources cover, the whole {whole} {moved}."
        return f"The whole {whole} {moved}."

    def _thin(self) -> str:
        if self._needed and self._under_a_year:
            return ""
        if self._needed:
            wanted = f"About {number(self._needed)} from the last six years would do."
            return f"With so few in these periods, only a very large change can be told from chance. {wanted}"
        if not (self.trends.periods or self.results.ranked_by_size or self._why_not):
            return "An earlier version stored these results. To see what changed, run `techtrend trends` again."
        return self._why_not
