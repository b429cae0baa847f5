"""Who leads any sets of documents, who has entered or left them, and how concentrated they are.

Every function here and in `countries` takes `members`: one row for each document of each set, with its `subject_id`,
its `period` (before, recent or null) and the columns of `select_documents`.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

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
    filings = members["companies"].reset_index(drop=True).explode().dropna()
    document, (organisation, names) = filings.index.to_numpy(), pd.factorize(filings, sort=True)
    filed = csr_array((np.ones(len(document)), (document, organisation)), shape=(len(members), len(names)))
    partners = filed.sum(axis=1)
    by_people = np.array([len(own) > 0 for own in members["filers"].tolist()], bool) & (partners == 0)

    keys = members[["subject_id", "period"]].reset_index(drop=True)
    keys = pd.concat([keys.dropna(subset="period"), keys.assign(period="all")])
    grouped = keys.groupby(["subject_id", "period"])
    rows, group = grouped.size().rename("documents").reset_index(), grouped.ngroup().to_numpy()
    inside = csr_array((np.ones(len(keys)), (group, keys.index.to_numpy())), shape=(len(rows), len(members)))

    sizes = (inside @ filed).tocoo()
    order = np.lexsort((sizes.col, -sizes.data, sizes.row))
    first_five = order[np.arange(len(order)) - np.searchsorted(sizes.row[order], sizes.row[order]) < 5]
    largest = csr_array((np.ones(len(first_five)), (sizes.row[first_five], sizes.col[first_five])), shape=sizes.shape)
    # For each document of each set, the five largest of that set that filed it.
    by_largest = (filed[keys.index.to_numpy()] * largest[group]).sum(axis=1) > 0
    with_filer, people = inside @ (partners > 0), inside @ by_people
    squares = (((inside * (1 / np.maximum(partners, 1))) @ filed) ** 2).sum(axis=1)
    sorts = np.array([kinds[name] for name in names], dtype=object)
    counted = {
        "named": with_filer + people,
        "organisations": np.bincount(sizes.row, minlength=len(rows)),
        "by_companies": inside @ (filed @ (sorts == Kind.COMPANY) > 0),
        "by_universities": inside @ (filed @ (sorts == Kind.UNIVERSITY) > 0),
        "by_government": inside @ (filed @ (sorts == Kind.GOVERNMENT) > 0),
        "by_people": people,
    }
    rows = rows.join(pd.DataFrame(counted).astype(int))
    return rows.assign(
        top_five_share=np.bincount(group, by_largest) / rows["named"].replace(0, np.nan),
        effective_organisations=with_filer**2 / np.where(squares > 0, squares, np.nan),
    )
