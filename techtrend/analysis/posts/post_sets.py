"""From loads of posts to data sets. A share is always of the posts of its own set, so sets must not be mixed.

Loads belong together if they follow on in time and nothing tells them apart: not the site that they name, nor their
ids, which on one site rise with time, and lie closer together in a full export than in a sample.
"""

from collections.abc import Iterator
from datetime import date
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from techtrend.analysis.posts.data_set import PERIODICITIES, DataSet
from techtrend.core.notice import Notice
from techtrend.core.tables.posts import ALL_POSTS

_LONGEST_PAUSE = pd.Timedelta(days=92)
_ID_SLACK = 0.05
_DENSITY_RATIO = 8
_SAMPLE_DENSITY = 0.1
"""On Stack Exchange a fifth to a half of all ids are questions that still exist."""
_NEARLY_ALL = 0.95
_LONGEST_CHANCE_GAP = 5
"""In posts that would have been expected meanwhile."""


def set_name(piece: Any) -> str:
    return str(piece.site) if pd.notna(piece.site) else PurePath(piece.origin).name.split(".")[0]


def post_data_sets(pieces: pd.DataFrame, counts: pd.DataFrame, period: str, as_of: date) -> Iterator[DataSet]:
    """`pieces` are in order of time. `counts` has piece, date, technology and posts, with the total as a technology."""
    groups: list[list[Any]] = []
    for piece in pieces.itertuples():
        if group := next((group for group in groups if _belongs(piece, group)), None):
            group.append(piece)
        else:
            groups.append([piece])
    for group in groups:
        yield _data_set(group, counts[counts["piece"].isin([piece.piece for piece in group])], period, as_of)


def _belongs(piece: Any, group: list[Any]) -> bool:
    newest = max(group, key=lambda member: member.last)
    sites = {member.site for member in (piece, *group) if pd.notna(member.site)}
    if len(sites) > 1:
        return False
    # The blocks of one dump, and the pages of one service.
    if piece.origin == newest.origin and piece.layout == newest.layout and piece.layout.endswith(("dump", "api")):
        return True
    if piece.first - newest.last > _LONGEST_PAUSE:
        return False
    if not (_has_ids(piece) and _has_ids(newest)):
        return True
    ids = np.array(
        [number for _, number in sorted(pair for p in (newest, piece) for pair in zip(p.times, p.ids, strict=True))]
    )
    in_step = (np.maximum.accumulate(ids) - ids).max() <= _ID_SLACK * ids.max()
    # Ids that are only row numbers start anew in each file.
    numbered_rows = min(_density(piece), _density(newest)) > 0.9
    return numbered_rows or (in_step and not abs(np.log(_density(piece) / _density(newest))) > np.log(_DENSITY_RATIO))


def _has_ids(piece: Any) -> bool:
    return isinstance(piece.ids, np.ndarray)


def _density(piece: Any) -> float:
    """The share of the ids in its range that it holds; NaN if it is too small to tell."""
    return 0.8 * piece.posts / (piece.ids[-1] - piece.ids[0] + 1) if _has_ids(piece) and piece.posts >= 20 else np.nan


def _data_set(group: list[Any], counts: pd.DataFrame, period: str, as_of: date) -> DataSet:
    name, frequency = set_name(group[0]), PERIODICITIES[period].frequency
    periods = pd.period_range(group[0].first, max(piece.last for piece in group), freq=frequency)
    table = counts.groupby([counts["date"].dt.to_period(frequency), "technology"])["posts"].sum()
    table = table.unstack(fill_value=0).reindex(periods, fill_value=0).astype(float)
    totals = table.pop(ALL_POSTS)
    complete = pd.Series(_covered(group, periods, as_of) >= _NEARLY_ALL, periods)
    notices = []
    largest = max(group, key=lambda piece: piece.posts)
    if largest.layout.startswith("stack-exchange") and (density := _density(largest)) < _SAMPLE_DENSITY:
        message = (
            f"{name} holds only 1 in {1 / density:,.0f} of the ids in its range, so it is a sample or a search."
            " Its shares describe these posts, and need not hold for the site."
        )
        notices.append(Notice("warning", name, message))
    return DataSet(
        name,
        f"the posts in {name}",
        period,
        table,
        totals,
        complete,
        frozenset(counts["piece"]),
        notices=tuple(notices),
    )


def _covered(group: list[Any], periods: pd.PeriodIndex, as_of: date) -> np.ndarray:
    """The part of each period that the pieces span. A gap short enough to be chance counts as spanned."""
    day = pd.Timedelta(days=1)
    starts, ends = periods.start_time.to_numpy(), (periods + 1).start_time.to_numpy()
    spanned, reached = np.zeros(len(periods)), periods[0].start_time
    closing = pd.Timestamp(as_of) + day
    for piece in group:
        last = piece.last if piece.timed else piece.last + day
        slack = _LONGEST_CHANCE_GAP * (last - piece.first) / piece.posts
        begin = reached if piece.first - slack <= reached else piece.first
        period_end = (piece.last.to_period(periods.freq) + 1).start_time
        reached = max(reached, period_end if last + slack >= period_end and closing >= period_end else last)
        overlap = np.minimum(ends, reached.to_datetime64()) - np.maximum(starts, begin.to_datetime64())
        spanned += np.maximum(overlap / (ends - starts), 0)
    return np.where(ends <= closing, spanned, 0)
