"""Applying the user's merges, renames and mutes to the clusters and the findings."""

from collections.abc import Iterable

import pandas as pd

from techtrend.core.edits import Edits
from techtrend.core.notice import Notice


def apply_edits(clusters: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """To rows of cluster_id and name, adds the trend_id, trend_name and muted of the trend that each belongs to.

    A cluster with a `twin_id` is merged into that one, as if the user had asked.
    """
    ids, names = clusters["cluster_id"].tolist(), clusters["name"].tolist()
    known = {text.casefold(): cluster for texts in (names, ids) for text, cluster in zip(texts, ids, strict=True)}
    renamed = {known[old.casefold()]: new for old, new in edits.rename.items() if old.casefold() in known}
    known |= {new.casefold(): cluster for cluster, new in renamed.items()}

    def found(references: tuple[str, ...]) -> list[str]:
        return [known[reference.casefold()] for reference in references if reference.casefold() in known]

    trend_of = {cluster: cluster for cluster in ids}
    twins = clusters[["twin_id", "cluster_id"]].dropna().itertuples(index=False)
    for references in (*twins, *edits.merge):
        joined = [trend_of[cluster] for cluster in found(references)]
        trend_of = {cluster: joined[0] if trend in joined else trend for cluster, trend in trend_of.items()}
    name_of = dict(zip(ids, names, strict=True)) | {trend_of[cluster]: new for cluster, new in renamed.items()}
    trends = clusters["cluster_id"].map(trend_of)
    muted = trends.isin([trend_of[cluster] for cluster in found(edits.mute)])

    return clusters.assign(trend_id=trends, trend_name=trends.map(name_of), muted=muted)


def edit_findings(findings: pd.DataFrame, clusters: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """Renames and mutes findings by their name or finding_id. A phrase that names an edited cluster follows it."""
    renamed = clusters[clusters["trend_name"].isin(edits.rename.values())]
    new_names = {
        old.casefold(): new
        for old, new in (*zip(renamed["name"], renamed["trend_name"], strict=True), *edits.rename.items())
    }
    muted = {name.casefold() for name in (*edits.mute, *clusters["name"][clusters["muted"]])}
    names, ids = findings["name"].astype("str").str.casefold(), findings["finding_id"]
    edited = findings.assign(
        name=[
            new_names.get(own, new_names.get(name.casefold(), name))
            for own, name in zip(ids, findings["name"], strict=True)
        ]
    )
    return edited[~names.isin(muted) & ~ids.isin(muted)].drop_duplicates("name")


def unknown_references(edits: Edits, known: Iterable[str]) -> list[Notice]:
    """`known` are the ids and names, before any edit, of all that an edit could mean."""
    references = (*edits.rename, *edits.mute, *(reference for group in edits.merge for reference in group))
    known = {name.casefold() for name in (*known, *edits.rename.values())}
    unknown = ", ".join(
        f"'{reference}'" for reference in dict.fromkeys(references) if reference.casefold() not in known
    )
    message = (
        f"edits.toml refers to {unknown}: no trend or finding of this run has that id or name, so it was passed over."
    )
    return [Notice("warning", None, message)] if unknown else []
