"""The parts of the brief that its workbook and its slides draw on."""

from dataclasses import dataclass, fields

from techtrend.report import notes, record
from techtrend.report.caveats import Caveats
from techtrend.report.findings import Findings
from techtrend.report.headline import Headline
from techtrend.report.organisations import Organisations
from techtrend.report.render import brief_parts
from techtrend.report.results import Results, Row
from techtrend.report.summary import Summary
from techtrend.report.trends import Trends
from techtrend.report.wording import capital


@dataclass(frozen=True)
class Brief:
    results: Results
    trends: Trends
    findings: Findings
    organisations: Organisations
    headline: Headline
    summary: Summary
    caveats: Caveats
    leading_themes: list[Row]
    used: set[str]

    @classmethod
    def of(cls, results: Results) -> Brief:
        parts = brief_parts(results)
        return cls(**{field.name: parts[field.name] for field in fields(cls)})

    @property
    def warnings(self) -> list[str]:
        """What must stand on every slide and printed page."""
        return notes.warnings(synthetic=self.results.synthetic, outdated=self.results.outdated)

    @property
    def cautions(self) -> list[str]:
        return [gap.text for gap in self.caveats.gaps() if gap.text not in self.warnings]

    @property
    def ages(self) -> list[str]:
        shown = (evidence for evidence in self.caveats.evidence() if evidence.kind in self.shown_inputs)
        return [f"{capital(evidence.kind)} {evidence.state}." for evidence in shown]

    @property
    def shown_inputs(self) -> set[str]:
        """Prices and posts are only on the page, and so is the news unless it has to lead."""
        return {self.results.kind.name} if self.trends.all else self.used

    @property
    def credits(self) -> list[Row]:
        return record.credits(self.results, self.shown_inputs)
