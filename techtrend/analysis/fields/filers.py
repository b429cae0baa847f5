"""Who leads a field, who is rising in it, and where rivals are and we are not."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from techtrend.analysis.trends.ranking import data_end, window_start
from techtrend.core.tables.fields import FILING_GAPS, NEW_ENTRANTS

_NEW_YEARS = 2
_LEADERS, _RISERS = 8, 4
_FEWEST_FAMILIES, _FEWEST_TO_ENTER = 3, 2
_BEYOND_CHANCE = 1.645
_HARDLY = 0.25


def notable_filers(families: pd.DataFrame) -> dict[str, str]:
    """The leading and the fastest-rising filers, each with the reason, among families that have a `stratum`.

    A filer's families with one title count once towards a rise: without family ids they may be one invention.
    """
    dates = families["publication_date"]
    end = data_end(dates)
    filings = families[["companies", "stratum"]].assign(
        recent=dates >= window_start(end), title=families["title"].str.lower()
    )
    # Were a filer's share steady, its families would fall in the two windows as all those of like coverage do.
    compared = filings[dates >= window_start(end, 2)]
    usual = compared.groupby("stratum")["recent"].transform("mean")
    rows = compared.assign(before=~compared["recent"], usual=usual, variance=usual * (1 - usual)).explode("companies")
    sums = rows.groupby("companies")[["recent", "before"]].sum()
    sums = sums[sums["recent"] >= _FEWEST_FAMILIES].sort_values("recent", ascending=False, kind="stable")
    once = rows.drop_duplicates(["companies", "title"]).groupby("companies")[["recent", "usual", "variance"]].sum()
    once = once[once["recent"] >= _FEWEST_FAMILIES]
    surprise = (once["recent"] - once["usual"]) / np.sqrt(once["variance"] + 1e-9)

    now, span = sums["recent"], f"families published in the three years to {end:%Y-%m-%d}"
    reasons = {name: f"A leading filer in the field: {count:,} {span}." for name, count in now.head(_LEADERS).items()}
    ever = filings.explode("companies").groupby("companies").size().drop(now.index)
    for name, count in ever[ever >= _FEWEST_FAMILIES].nlargest(_LEADERS - len(reasons)).items():
        reasons[name] = f"A leading filer in the field's older patents: {count:,} families in all years."
    for name in surprise[surprise > _BEYOND_CHANCE].nlargest(_RISERS).index:
        standing = "leading and fast-rising" if name in reasons else "fast-rising"
        reasons[name] = f"A {standing} filer in the field: {now[name]:,} {span}, after {sums.before[name]:,} before."
    return reasons


def filing_gaps(trends: pd.DataFrame, company_trends: pd.DataFrame, ours: Collection[str]) -> pd.DataFrame:
    """Trends, in rank order, that have under a quarter of the share in our recent filings that they have in rivals'."""
    recent = company_trends[company_trends["recent_families"] > 0]
    recent = recent.sort_values(["recent_families", "company"], ascending=[False, True])
    own, rivals = recent[recent["company"].isin(ours)], recent[~recent["company"].isin(ours)]
    gaps = trends[trends["rank"].notna()].sort_values("rank").set_index("trend_id")
    gaps = gaps.assign(
        our_families=own.groupby("trend_id")["recent_families"].sum().reindex(gaps.index, fill_value=0),
        rival_families=rivals.groupby("trend_id")["recent_families"].sum().reindex(gaps.index, fill_value=0),
        rivals=rivals.groupby("trend_id").head(5).groupby("trend_id")["company"].agg(list),
    )
    # A family with several applicants is in several companies' rows.
    gaps["rival_families"] = gaps["rival_families"].clip(upper=gaps["recent_families"] - gaps["our_families"])
    our_share, their_share = (gaps[side] / max(gaps[side].sum(), 1) for side in ("our_families", "rival_families"))
    behind = (gaps["rival_families"] >= _FEWEST_FAMILIES) & (our_share < _HARDLY * their_share)
    return gaps[behind].reset_index()[FILING_GAPS.column_names]


def new_entrants(
    trends: pd.DataFrame,
    company_trends: pd.DataFrame,
    ours: Collection[str],
    covered_from: pd.Series,
    end: pd.Timestamp,
) -> pd.DataFrame:
    """`covered_from` says, per company, from when its filings would have been seen. A late load is no entry."""
    since, margin = end - pd.DateOffset(years=_NEW_YEARS), pd.DateOffset(years=1)
    rows = company_trends.assign(first_seen=pd.to_datetime(company_trends["first_seen"]))
    established = rows.groupby("trend_id")["first_seen"].transform("min") < since - margin
    watched = pd.to_datetime(covered_from.reindex(rows["company"])).to_numpy() < since - margin
    rows = rows.assign(we_file=rows["trend_id"].isin(rows["trend_id"][rows["company"].isin(ours)]))
    entered = (rows["first_seen"] > since) & (rows["families"] >= _FEWEST_TO_ENTER) & ~rows["company"].isin(ours)
    rows = rows[entered & established & watched].merge(trends.loc[trends["rank"].notna(), ["trend_id", "name"]])
    return rows.sort_values(["families", "company"], ascending=[False, True])[NEW_ENTRANTS.column_names]
