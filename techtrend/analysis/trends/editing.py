"""Applying the user's merges, renames and mutes to the clusters."""

from collections.abc import Sequence

import pandas as pd

from techtrend.core.edits import Edits
from techtrend.core.notice import Notice


def apply_edits(
    clusters: pd.DataFrame, edits: Edits, twins: Sequence[tuple[str, str]] = ()
) -> tuple[pd.DataFrame, list[Notice]]:
    """To rows of cluster_id and name, adds the trend_id, trend_name and muted of the trend that each belongs to.

    `twins` are pairs of cluster ids that are merged as if the user had asked.
    """
    ids, names = clusters["cluster_id"].tolist(), clusters["name"].tolist()
    known = {text.casefold(): cluster for texts in (names, ids) for text, cluster in zip(texts, ids, strict=True)}
    renamed = {known[old.casefold()]: new for old, new in edits.rename.items() if old.casefold() in known}
    known |= {new.casefold(): cluster for cluster, new in renamed.items()}

    def found(references: tuple[str, ...]) -> list[str]:
        return [known[reference.casefold()] for reference in references if reference.casefold() in known]

    trend_of = {cluster: cluster for cluster in ids}
    for references in (*twins, *edits.merge):
        joined = [trend_of[cluster] for cluster in found(references)]
        trend_of = {cluster: joined[0] if trend in joined else trend for cluster, trend in trend_of.items()}
    name_of = dict(zip(ids, names, strict=True)) | {trend_of[cluster]: new for cluster, new in renamed.items()}
    trends = clusters["cluster_id"].map(trend_of)
    muted = trends.isin([trend_of[cluster] for cluster in found(edits.mute)])

    used = (*edits.rename, *edits.mute, *(reference for group in edits.merge for reference in group))
    unknown = ", ".join(f"'{reference}'" for reference in dict.fromkeys(used) if reference.casefold() not in known)
    message = f"edits.toml refers to {unknown}: no trend of this run has that id or name, so it was passed over."
    edited = clusters.assign(trend_id=trends, trend_name=trends.map(name_of), muted=muted)
    return edited, [Notice("warning", None, message)] if unknown else []
