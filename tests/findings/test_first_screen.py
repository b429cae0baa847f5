"""A first screen with little to say about change still says what the field consists of."""

from dataclasses import replace

from techtrend.core.tables.findings import FINDINGS
from techtrend.report.render import render_markdown
from tests.brief.test_wording import results  # noqa: F401


def test_the_largest_trends_follow_a_few_possible_findings_but_not_clear_ones(results):  # noqa: F811
    def summary(confidence):
        findings = results[FINDINGS][:2].assign(confidence=confidence)
        return render_markdown(replace(results, tables={**results.tables, FINDINGS: findings}))

    assert "## Gaining" in summary("possible") and "## Largest" in summary("possible")
    assert "## Largest" not in summary("clear")
