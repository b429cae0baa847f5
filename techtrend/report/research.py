"""Patents beside papers, for the page."""

from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.research import FINDING_LEADS, FINDING_TIMELINES, RESEARCH_GAPS
from techtrend.report.results import Results, grouped
from techtrend.report.timeline import timeline_chart

_CHARTED = 12


class Research:
    def __init__(self, results: Results) -> None:
        years = grouped(results.rows(FINDING_TIMELINES, "year"), "finding_id")
        leads = {row["finding_id"]: row["sentence"] for row in results.rows(FINDING_LEADS)}
        findings = [
            row | {"lead": leads[row["finding_id"]], "chart": timeline_chart(row["name"], years[row["finding_id"]])}
            for row in results.rows(FINDINGS, "rank")
            if years[row["finding_id"]]
        ]
        self.first, self.more = findings[:_CHARTED], findings[_CHARTED:]
        self.gaps = results.rows(RESEARCH_GAPS, "rank")

    def __bool__(self) -> bool:
        return bool(self.first or self.gaps)
