"""Who holds a set of documents, and which of them are typical. Counted from the rows that the page lists."""

from collections.abc import Sequence

import pandas as pd

from techtrend.report.results import Row, records
from techtrend.report.wording import counted, listed

_NEARLY_ALL, _MOST, _REAL_PART = 0.9, 0.6, 0.1
_TYPICAL = 6
_SHOWN = ["family_id", "patent_id", "title", "url", "company", "publication_date"]


def holders(documents: pd.DataFrame) -> list[tuple[str, int]]:
    """Each organisation with its count, the largest first."""
    counts = documents.companies.explode().dropna().value_counts()
    return sorted(((str(name), int(count)) for name, count in counts.items()), key=lambda pair: (-pair[1], pair[0]))


def sole_holder(held: Sequence[tuple[str, int]], total: int) -> str | None:
    return held[0][0] if held and held[0][1] >= _NEARLY_ALL * total else None


def who(held: Sequence[tuple[str, int]], total: int) -> str:
    """Such as "mostly from Acme". One is named beside the leader only if it too holds a real part."""
    if not held:
        return ""
    name, most = held[0]
    if most >= _MOST * total:
        return f"{'all' if most == total else 'nearly all' if sole_holder(held, total) else 'mostly'} from {name}"
    leaders = [name for name, count in held[:2] if count > 1 and count >= _REAL_PART * most]
    if len(held) == len(leaders):
        return f"from {listed(leaders)}"
    if leaders and len(held) > len(leaders) and held[len(leaders)][1] == most:
        leaders = []
    return f"from {counted(len(held), 'organisation')}" + (f", led by {listed(leaders)}" if leaders else "")


def typical(documents: pd.DataFrame, phrases: Sequence[str] = ()) -> list[Row]:
    """Those with one of the `phrases` in their title first, then the closest to their trend. No title twice."""
    titles = documents.title.fillna("").str.casefold()
    named = pd.Series(False, documents.index)
    for phrase in phrases:
        named |= titles.str.contains(phrase.casefold(), regex=False)
    ordered = documents.assign(named=named, folded=titles).sort_values(
        ["named", "closeness"], ascending=False, kind="stable"
    )
    return records(ordered.drop_duplicates("folded").head(_TYPICAL)[_SHOWN])
