"""Bursts, themes and companies in the news."""

from dataclasses import dataclass
from datetime import date
from typing import Unpack

import pandas as pd

from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.run import utc_now
from techtrend.core.tables.news import BURST_HEADLINES, BURSTS, COMPANY_REVIEW, COMPANY_SIGNALS, THEMES
from techtrend.tasks.news.bursts import find_bursts
from techtrend.tasks.runtime.context import RunOptions, open_run, parse_date


@dataclass(frozen=True)
class NewsResult:
    """Each frame has the columns of the view that is named beside it."""

    bursts: pd.DataFrame
    """`bursts`"""
    themes: pd.DataFrame
    """`themes`"""
    companies: pd.DataFrame
    """`company_signals`"""
    headlines: pd.DataFrame
    """`burst_headlines`"""
    review: pd.DataFrame
    """`company_review`"""
    notices: list[Notice]


def bursts(*, since: date | str | None = None, method: str | None = None, **options: Unpack[RunOptions]) -> NewsResult:
    """Find what bursts in the news. With `since` the ranking covers that whole span; else recent days count most."""
    start, end = parse_date(since), parse_date(options.get("as_of")) or utc_now().date()
    if start and start > end:
        raise InputError(f"--since {start} is later than the as-of date, {end}. Give an earlier date.")
    with open_run("bursts", {"news": {"method": method}}, **options) as context:
        step = find_bursts(context, start)
    frames = step.frames
    return NewsResult(
        frames[BURSTS],
        frames[THEMES],
        frames[COMPANY_SIGNALS],
        frames[BURST_HEADLINES],
        frames[COMPANY_REVIEW],
        step.notices,
    )
