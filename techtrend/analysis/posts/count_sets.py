"""From loads of counts to data sets, each with the best total that there is for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from techtrend.analysis.posts.data_set import PERIODICITIES, DataSet, days_in
from techtrend.analysis.posts.post_sets import set_name
from techtrend.core.notice import Notice
from techtrend.core.tables.posts import ALL_POSTS

_RESTATEMENT = 0.25
"""Deleted questions lower old counts a little. Files that differ by more than this count different things."""
_LEAST_FALL = 0.22
_UNUSUAL_FALL = 6
"""Times the median change."""


@dataclass
class _Counts:
    name: str
    site: str | None
    period: str
    table: pd.DataFrame
    """Periods by technologies, NaN where no load covers them."""
    unfinished: pd.DataFrame
    pieces: frozenset[str]
    exact: bool
    """Fetched for whole periods, so the last one need not be checked for an early export."""


def count_data_sets(rows: pd.DataFrame, period: str) -> Iterator[DataSet]:
    """`rows` are in the order of their loads. Daily counts are summed to `period`; others keep their own."""
    days = (rows["last_date"] - rows["date"]).dt.days
    rows = rows.assign(period=np.select([days == 0, days == 6], ["day", "week"], "month"))
    is_total = rows["technology"] == ALL_POSTS
    totals, sets = _joined(rows[is_total]), _joined(rows[~is_total])
    for counts in sets:
        data_set = _data_set(counts, totals, period if counts.period == "day" else counts.period)
        if data_set.period != period:
            message = f"{data_set.name} is counted by {data_set.period}, and cannot be recounted by {period}."
            data_set = replace(data_set, notices=(*data_set.notices, Notice("info", data_set.name, message)))
        yield data_set
    for total in [] if sets else totals:
        message = f"{total.name} counts all posts but no technology. Load counts per tag to go with it."
        empty = pd.Series(index=pd.PeriodIndex([], freq="M"), dtype=float)
        notices = (Notice("info", total.name, message),)
        yield DataSet(total.name, "all posts", "month", empty.to_frame().iloc[:, :0], empty, empty > 0, notices=notices)


def _joined(rows: pd.DataFrame) -> list[_Counts]:
    """Where loads overlap and agree, the newer one's counts are used."""
    sets: list[_Counts] = []
    for _, piece in rows.groupby(["piece", "period"], sort=False):
        new = _tabulated(piece)
        if old := next((old for old in sets if _alike(old, new)), None):
            old.table, old.unfinished = new.table.combine_first(old.table), new.unfinished.combine_first(old.unfinished)
            old.site, old.exact, old.pieces = old.site or new.site, old.exact and new.exact, old.pieces | new.pieces
        else:
            sets.append(new)
    return sets


def _tabulated(piece: pd.DataFrame) -> _Counts:
    """A query gives no row for a period with no posts, so between a file's first and last day that means none."""
    first = next(piece.itertuples())
    frequency = f"W-{first.last_date:%a}".upper() if first.period == "week" else PERIODICITIES[first.period].frequency
    piece = piece.assign(date=piece["date"].dt.to_period(frequency))
    table = piece.pivot_table("posts", "date", "technology", aggfunc="last", fill_value=0).astype(float)
    # But a period with no row at all, on a site that is never that quiet, was not exported.
    busy = table.sum(axis=1).quantile(0.25) > 20
    table = table.reindex(pd.period_range(table.index[0], table.index[-1]), fill_value=np.nan if busy else 0)
    open_periods = table.index.isin(piece.loc[~piece["finished"], "date"])
    unfinished = table.mul(0).add(open_periods, axis=0)
    site = first.site if pd.notna(first.site) else None
    return _Counts(
        set_name(first), site, first.period, table, unfinished, frozenset([first.piece]), first.layout.endswith("api")
    )


def _alike(old: _Counts, new: _Counts) -> bool:
    if old.table.index.freq != new.table.index.freq:
        return False
    if old.site and new.site:
        return old.site == new.site
    # The last period of either may be unfinished.
    differences = abs(np.log((new.table.iloc[:-1] + 1) / (old.table.iloc[:-1] + 1))).to_numpy()
    differences = differences[np.isfinite(differences)]
    return not len(differences) or np.median(differences) < _RESTATEMENT


def _summed(counts: _Counts, frequency: str) -> tuple[pd.DataFrame, pd.Series]:
    """The counts at this frequency, and whether each period is complete."""
    own = pd.period_range(counts.table.index.min(), counts.table.index.max())
    table = counts.table.reindex(own)
    whole = table.notna().any(axis=1) & ~(counts.unfinished.reindex(own) > 0).any(axis=1)
    if not counts.exact and _last_is_short(table[whole], counts.period):
        whole[whole[whole].index[-1]] = False
    periods = own.asfreq(frequency)
    summed = table.groupby(periods).sum(min_count=1)
    needed = days_in(summed.index) if counts.period == "day" else 1
    # A technology whose own counts begin or end inside a period has no count for it.
    known = table.notna().groupby(periods).sum()
    return summed.where(known.eq(known.max(axis=1), axis=0)), whole.groupby(periods).sum() == needed


def _last_is_short(table: pd.DataFrame, period: str) -> bool:
    """Whether the file was exported before its last period ended: a fall too large for chance or the season."""
    if len(table) < 4:
        return False
    season = round(PERIODICITIES[period].season)
    still_counted = table.loc[:, table.iloc[-2:].notna().all()]
    sums = still_counted.sum(axis=1).to_numpy() + 0.5
    changes = np.diff(np.log(sums / days_in(table.index)))
    fall = -changes[-1] + (min(changes[-1 - season], 0) if len(changes) > season else 0)
    usual = np.median(abs(changes[-3 * season : -1]))
    return bool(fall > max(_LEAST_FALL, min(_UNUSUAL_FALL * usual, 0.5), 3 * np.sqrt(2 / sums[-2])))


def _data_set(counts: _Counts, totals: list[_Counts], period: str) -> DataSet:
    frequency = PERIODICITIES[period].frequency if counts.period == "day" else counts.table.index.freq
    table, complete = _summed(counts, frequency)
    name, chain = counts.name, _chained_sum(table)
    share_of = f"the {table.shape[1]} technologies counted in {name}"
    data_set = DataSet(name, share_of, period, table, chain, complete, counts.pieces, preselected=True)
    fitting = []
    for total in totals:
        same_periodicity = total.period == "day" or total.table.index.freq == table.index.freq
        if same_periodicity and (not (total.site and counts.site) or total.site == counts.site):
            summed, whole = _summed(total, frequency)
            known = summed[ALL_POSTS].where(whole).reindex(table.index)
            if known.notna().any() and not (table.max(axis=1) > known).any():
                fitting.append((total.name == name, known.count(), total.name, known))
    if not fitting:
        cause = "No loaded total fits its site, dates and numbers" if totals else "It has no total of all posts"
        message = f"{name}: {cause}, so shares are of {data_set.share_of}. Load the site's total to change that."
        return replace(data_set, notices=(Notice("info", name, message),))
    *_, source, known = max(fitting, key=lambda fit: fit[:3])
    scale = known / chain.where(chain > 0)
    data_set = replace(data_set, totals=known.fillna(chain * scale.ffill().bfill()), share_of=f"all posts in {source}")
    if estimated := int((known.isna() & complete).sum()):
        message = (
            f"The total in {source} lacks {estimated} of the {period}s of {name}."
            " There it is taken to move with the sum of the technologies."
        )
        data_set = replace(data_set, notices=(Notice("info", name, message),))
    return data_set


def _chained_sum(table: pd.DataFrame) -> pd.Series:
    """The sum of the technologies, without the steps that come of one's counts beginning or ending."""
    periods, table = table.index, table.dropna(how="all")
    sums = table.sum(axis=1)
    both = table.notna() & table.shift().notna()
    shared_now, shared_before = table.where(both).sum(axis=1), table.shift().where(both).sum(axis=1)
    steps = ((sums / shared_now) / (sums.shift() / shared_before)).replace([0, np.inf], np.nan).fillna(1)
    return (sums * steps.prod() / steps.cumprod()).reindex(periods)
