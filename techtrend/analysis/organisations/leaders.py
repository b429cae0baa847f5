"""Who leads any sets of documents, who has entered or left them, and how concentrated they are.

Every function here and in `countries` takes `members`: one row for each document of each set, with its `subject_id`,
its `period` (before, recent or null) and the columns of `select_documents`.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from techtrend.analysis.organisations.kinds import Kind

PERIODS = ("before", "recent")
_LISTED = 20
_FEWEST_TO_MOVE = 3


def period_counts(members: pd.DataFrame, column: str) -> pd.DataFrame:
    """By subject and by the values of `column`, which may hold lists: documents, and shares of the subject's own."""
    rows = members.assign(weight=members.get("weight", 1.0), documents=1)
    for period in PERIODS:
        rows[f"documents_{period}"] = inside = (rows["period"] == period).fillna(False).astype(int)
        weights = rows["weight"] * inside
        rows[f"share_{period}"] = weights / weights.groupby(rows["subject_id"]).transform("sum")
    summed = ["documents", *(f"{measure}_{period}" for measure in ("documents", "share") for period in PERIODS)]
    rows = rows[["subject_id", column, *summed]].explode(column)
    return rows.groupby(["subject_id", column])[summed].sum(min_count=1).reset_index()


def leaders(members: pd.DataFrame, kinds: Mapping[str, str]) -> pd.DataFrame:
    """The rows of `leaders`: each subject's largest in either period, its newcomers and those who left.

    A newcomer has three or more different titles in the recent period, and nothing earlier. One that left had three,
    has none since, and would have had three more had it kept its share, which chance alone prevents once in twenty.
    """
    rows = period_counts(members, "companies").set_index(["subject_id", "companies"])
    filings = members[["subject_id", "companies", "period", "publication_date"]].assign(
        title=members["title"].str.lower()
    )
    filings = filings.explode("companies")
    titles = {
        period: filings[filings["period"] == period].groupby(rows.index.names)["title"].nunique().reindex(rows.index)
        for period in PERIODS
    }
    dates = filings.groupby(rows.index.names)["publication_date"].agg(["min", "max"])
    recent = members[members["period"] == "recent"]
    start = recent["publication_date"].min()
    expected = rows["share_before"].mul(recent["subject_id"].value_counts().rename_axis("subject_id"), level=0)
    # In a subject that is itself new, everyone would be a newcomer.
    established = rows["documents_before"].groupby(level=0).transform("sum") >= _FEWEST_TO_MOVE
    entered = (titles["recent"] >= _FEWEST_TO_MOVE) & (dates["min"] >= start) & established
    left = (titles["before"] >= _FEWEST_TO_MOVE) & (dates["max"] < start) & (expected >= _FEWEST_TO_MOVE)
    rows["movement"] = pd.Series(None, rows.index, dtype="str").mask(entered, "newcomer").mask(left, "left")

    rows = rows.reset_index().rename(columns={"companies": "organisation"})
    order = ["documents_recent", "documents_before", "documents"]
    rows = rows.sort_values(order, ascending=False, kind="stable").sort_values("subject_id", kind="stable")
    subjects = rows.groupby("subject_id")
    rows = rows.assign(rank=subjects.cumcount() + 1, kind=rows["organisation"].map(kinds))
    led_before = (subjects["documents_before"].rank(method="first", ascending=False) <= _LISTED) & (
        rows["documents_before"] > 0
    )
    return rows[(rows["rank"] <= _LISTED) | led_before | rows["movement"].notna()].reset_index(drop=True)


def concentration(members: pd.DataFrame, kinds: Mapping[str, str]) -> pd.DataFrame:
    """The rows of `concentration`. A joint document is shared equally among its organisations in the index."""
    periods = pd.concat([members.dropna(subset="period"), members.assign(period="all")])
    rows = []
    for (subject, period), own in periods[["subject_id", "period", "companies", "filers"]].groupby(
        ["subject_id", "period"]
    ):
        filed = [names for names in own["companies"] if len(names)]
        parts = pd.Series(
            [1 / len(names) for names in filed for _ in names], [name for names in filed for name in names]
        )
        sizes = parts.groupby(level=0).agg(["size", "sum"])
        largest = set(sizes["size"].nlargest(5).index)
        people = sum(
            len(filers) > 0 and not len(names) for names, filers in zip(own["companies"], own["filers"], strict=True)
        )
        sorts = [{kinds[name] for name in names} for names in filed]
        rows.append(
            {
                "subject_id": subject,
                "period": period,
                "documents": len(own),
                "named": len(filed) + people,
                "organisations": len(sizes),
                "top_five_share": sum(not largest.isdisjoint(names) for names in filed)
                / (len(filed) + people or np.nan),
                "effective_organisations": len(filed) ** 2 / ((sizes["sum"] ** 2).sum() or np.nan),
                "by_companies": sum(Kind.COMPANY in own for own in sorts),
                "by_universities": sum(Kind.UNIVERSITY in own for own in sorts),
                "by_government": sum(Kind.GOVERNMENT in own for own in sorts),
                "by_people": people,
            }
        )
    return pd.DataFrame(rows)
