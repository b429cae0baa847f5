"""The explanations that the page, the workbook and the slides all give."""

from collections.abc import Sequence

from techtrend.core.documents import PATENTS, DocumentKind
from techtrend.report.results import Row

SYNTHETIC = "Every company, document, headline and price here is made up."
OUTDATED = "These results are outdated: they rest on data that has since been withdrawn. Run `techtrend run` again."
BY_YEAR = "By year of first publication. Shares hold the mix of sources fixed, so they may not follow from the counts."
INCOMPLETE = "Grey bars are incomplete years."


def warnings(*, synthetic: bool, outdated: bool = False) -> list[str]:
    return [f"Synthetic data. {SYNTHETIC}"] * synthetic + [OUTDATED] * outdated


def on_findings(findings: Sequence[Row], kind: DocumentKind) -> str:
    confidences = {finding["confidence"] for finding in findings}
    sentences = [f"Shares are of all the {kind.name} compared in each period, and one may count in several findings."]
    if "clear" in confidences:
        sentences.append("Of the clear changes, on average no more than one in ten is due to chance.")
    if "possible" in confidences:
        sentences.append("“Possible” ones did not pass the test against chance.")
    return " ".join(sentences)


def on_trend_sizes(kind: DocumentKind) -> str:
    return f"Each {kind.one} is in just one trend, so a trend may differ in size from a finding of the same name."


def on_mixed(kind: DocumentKind) -> str:
    return f"A mixed trend holds several subjects, and its name fits only some of its {kind.name}."


def on_forecast(forecasts: Sequence[Row]) -> str:
    """Trends that an earlier version stored have no chance of a new high, and a narrower range."""
    if not any(trend["p_new_high"] for trend in forecasts):
        return "Low and high allow for chance in the counts, not for turns still to come."
    return (
        "A new high is a share at least a quarter above that of each of the last two three-year windows."
        " The outcome should fall between low and high nine times in ten."
    )


def on_measure(kind: DocumentKind) -> str:
    """What no count of documents can show."""
    if kind is PATENTS:
        return (
            "Patents show where effort goes, not what sells. A family is one invention, dated by its first"
            " publication, which is usually 18 months or more after it was filed."
        )
    return f"{kind.name.capitalize()} show where effort goes, not what sells."
