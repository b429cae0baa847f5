"""Who leads a field, who is rising in it, and where rivals are and we are not."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from techtrend.core.tables.fields import FILING_GAPS, NEW_ENTRANTS

_WINDOW_YEARS, _NEW_YEARS = 3, 2
_LEADERS, _RISERS = 8, 4
_FEWEST_FAMILIES, _FEWEST_TO_ENTER = 3, 2
_BEYOND_CHANCE = 1.645
_HARDLY = 0.25


def notable_filers(families: pd.DataFrame) -> dict[str, str]:
    """The leading and the fastest-rising filers among a field's families, each with the reason."""
    if families.empty:
        return {}
    end, window = families["publication_date"].max(), pd.DateOffset(years=_WINDOW_YEARS)
    recent = families[families["publication_date"] > end - window]
    earlier = families[families["publication_date"].between(end - 2 * window, end - window, inclusive="right")]
    now = recent["companies"].explode().value_counts().sort_index().sort_values(ascending=False, kind="stable")
    now = now[now >= _FEWEST_FAMILIES]
    before = earlier["companies"].explode().value_counts().reindex(now.index, fill_value=0)

    # Were a filer's share steady, its families would fall in the two windows as everyone's do.
    usual, both = len(recent) / (len(recent) + len(earlier)), now + before
    surprise = (now - usual * both) / np.sqrt(both * usual * (1 - usual) + 1e-9)
    span = f"families in the three years to {end:%Y-%m-%d}"
    reasons = {name: f"A leading filer in the field: {count:,} {span}." for name, count in now.head(_LEADERS).items()}
    for name in surprise[surprise > _BEYOND_CHANCE].nlargest(_RISERS).index:
        standing = "leading and fast-rising" if name in reasons else "fast-rising"
        reasons[name] = f"A {standing} filer in the field: {now[name]:,} {span}, after {before[name]:,} before."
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
