"""Ids that last from run to run, and what became of each trend."""

import hashlib
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from techtrend.analysis.trends.space import Labels
from techtrend.core.documents import DocumentKind


def lasting_ids(labels: Labels, earlier_ids: pd.Series, anchors: list[str], taken: set[str]) -> list[str]:
    """An id for each cluster. `earlier_ids` holds each document's earlier id, or null.

    A cluster keeps the id with which it shares most documents, unless another cluster shares more. A new id is a hash
    of the cluster's anchor, its most typical document, so that the same rows give the same ids in any home.
    """
    ids: dict[int, str] = {}
    shared = pd.DataFrame({"label": labels, "id": earlier_ids.to_numpy()}).value_counts(sort=False).sort_index()
    heir = shared.groupby("id").transform("max") == shared
    most = 2 * shared >= shared.groupby("label").transform("max")
    for label, earlier in shared[heir & most].sort_values(ascending=False, kind="stable").index:
        if earlier not in ids.values():
            ids.setdefault(label, earlier)
    for label, anchor in enumerate(anchors):
        while label not in ids:
            anchor = "t" + hashlib.sha256(anchor.encode()).hexdigest()[:6]
            if anchor not in taken and anchor not in ids.values():
                ids[label] = anchor
    return [ids[label] for label in range(len(anchors))]


def list_changes(
    trends: pd.DataFrame,
    members: pd.DataFrame,
    earlier_trends: pd.DataFrame,
    earlier_members: pd.DataFrame,
    kind: DocumentKind,
) -> pd.DataFrame:
    """Compares two runs' trends and their members."""
    now, before = (frame.set_index("trend_id") for frame in (trends, earlier_trends))
    is_in, was_in = (frame.set_index("document_id")["trend_id"] for frame in (members, earlier_members))
    names: Mapping[str, str] = before["name"].to_dict() | now["name"].to_dict()

    def changes() -> Iterator[tuple[str, str, str | None, str]]:
        for trend, status in now["status"].items():
            if trend not in before.index:
                if source := _majority(is_in, trend, was_in):
                    yield trend, "split", source, f"Split from {names[source]}."
                else:
                    yield trend, "new", None, f"New, with {now.at[trend, 'documents']:,} {kind.many}."
            elif status in ("rising", "fading") and status != (was := before.at[trend, "status"]):
                yield trend, status, None, f"Now {status}; it was {was}."
        for trend in before.index.difference(now.index):
            if heir := _majority(was_in, trend, is_in):
                yield trend, "merged", heir, f"Merged into {names[heir]}."
            else:
                yield trend, "gone", None, f"Its {kind.many} left the scope or went to several other trends."

    found = pd.DataFrame(list(changes()), columns=["trend_id", "change", "other_trend_id", "detail"])
    return found.assign(name=found["trend_id"].map(names))


def _majority(trend_of: pd.Series, trend: str, other_trend_of: pd.Series) -> str | None:
    """The one trend of the other run that holds most of this trend's documents, if there is one."""
    others = other_trend_of.reindex(trend_of.index[trend_of == trend])
    counts = others.value_counts()
    return str(counts.index[0]) if np.any(2 * counts.to_numpy() > len(others)) else None
