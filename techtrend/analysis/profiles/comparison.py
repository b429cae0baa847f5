"""Companies' shares of one set of technologies, and where each leads or has a gap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from techtrend.analysis.findings.change import FALSE_DISCOVERY_RATE
from techtrend.analysis.organisations.leaders import period_counts
from techtrend.analysis.trends.fit import part_titled

_LEAD, _GAP = 2, 0.25
_FEWEST = 3


def technology_shares(members: pd.DataFrame, trends: pd.DataFrame, companies: Sequence[str]) -> pd.DataFrame:
    """A row for every company and trend. `members` have a company as `subject_id`, a title, trend_id and period."""
    every_pair = pd.MultiIndex.from_product([companies, trends["trend_id"]], names=["company", "trend_id"])
    rows = period_counts(members, "trend_id").set_index(["subject_id", "trend_id"]).reindex(every_pair, fill_value=0)
    rows = rows.reset_index().merge(trends[["trend_id", "name", "mixed", "key_phrases"]])
    rows["share"] = rows["documents"] / rows.groupby("company")["documents"].transform("sum")
    if len(companies) == 1:
        return rows.assign(rival_share=np.nan, position=None)
    titles = members["title"].fillna("").groupby(members["subject_id"]).agg(list)
    titled = [part_titled(row.name, titles[row.company]) for row in rows.itertuples()]
    return with_positions(rows.assign(titled=titled))


def with_positions(rows: pd.DataFrame) -> pd.DataFrame:
    """A lead is twice the rivals' mean share, unless one of them has twice as much again. A gap is under a quarter.

    Each must also pass Fisher's exact test against the rivals' documents, at a false discovery rate of 10%.
    The side that is behind counts with its `titled` part if that is larger: its titles that have the technology's
    name, in whichever cluster. Otherwise a company could have a gap in what half of its titles say.
    """
    from scipy.stats import false_discovery_control, hypergeom

    def of_rivals(shares: pd.Series) -> pd.DataFrame:
        table = rows.assign(share=shares).pivot_table(index="trend_id", columns="company", values="share").fillna(0)
        rivals = [table.loc[row.trend_id].drop(row.company, errors="ignore") for row in rows.itertuples()]
        return pd.DataFrame([{"mean": own.mean(), "most": own.max()} for own in rivals], rows.index)

    at_most = rows[["share", "titled"]].max(axis=1)
    mean, behind = of_rivals(rows["share"])["mean"], of_rivals(at_most)
    own, in_trend = rows["documents"], rows.groupby("trend_id")["documents"].transform("sum")
    chance = hypergeom(own.sum(), in_trend, rows.groupby("company")["documents"].transform("sum"))
    p_values = np.minimum(2 * np.minimum(chance.cdf(own), chance.sf(own - 1)), 1)
    clear = false_discovery_control(p_values) <= FALSE_DISCOVERY_RATE
    lead = clear & (own >= _FEWEST) & (rows["share"] >= np.maximum(_LEAD * behind["mean"], behind["most"] / _LEAD))
    gap = clear & (in_trend - own >= _FEWEST) & (at_most < _GAP * mean)
    return rows.assign(
        rival_share=mean, position=pd.Series(None, rows.index, "str").mask(lead, "lead").mask(gap, "gap")
    )
