"""Which findings a reader of the previous brief has not seen."""

import pandas as pd

_SAME_DOCUMENTS = 0.5


def novelty(
    findings: pd.DataFrame, documents: pd.DataFrame, earlier: pd.DataFrame, earlier_documents: pd.DataFrame
) -> list[str | None]:
    """For each finding: new, newly clear or None. One that has another name now is known by its documents.

    Possible findings come and go by chance, so only a clear one is news.
    """
    now, then = (rows.groupby("finding_id")["document_id"].agg(frozenset) for rows in (documents, earlier_documents))

    def is_same(one: str, other: str) -> bool:
        return one == other or len(now[one] & then[other]) >= _SAME_DOCUMENTS * min(len(now[one]), len(then[other]))

    marks: list[str | None] = []
    for finding in findings.itertuples():
        same_way = earlier[earlier["direction"] == finding.direction]
        was = {old.confidence for old in same_way.itertuples() if is_same(finding.finding_id, old.finding_id)}
        is_news = finding.confidence == "clear" and "clear" not in was
        marks.append(("newly clear" if was else "new") if is_news else None)
    return marks
