"""Which findings a reader of the previous brief has not seen."""

import pandas as pd

_SAME_DOCUMENTS = 0.5


def novelty(
    findings: pd.DataFrame, documents: pd.DataFrame, earlier: pd.DataFrame, earlier_documents: pd.DataFrame
) -> list[str | None]:
    """For each finding: new, newly clear or None. One that has another name now is known by its documents."""
    now, then = (rows.groupby("finding_id")["document_id"].agg(frozenset) for rows in (documents, earlier_documents))

    def is_same(one: str, other: str) -> bool:
        return one == other or len(now[one] & then[other]) >= _SAME_DOCUMENTS * min(len(now[one]), len(then[other]))

    marks: list[str | None] = []
    for finding in findings.itertuples():
        same_way = earlier[earlier["direction"] == finding.direction]
        was = {old.confidence for old in same_way.itertuples() if is_same(finding.finding_id, old.finding_id)}
        newly_clear = finding.confidence == "clear" and "clear" not in was
        marks.append("new" if not was else "newly clear" if newly_clear else None)
    return marks
