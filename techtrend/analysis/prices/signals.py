"""Joining the price calls to the companies that burst in the news."""

from collections.abc import Collection

import pandas as pd

NO_SIGNAL = "no price signal"
_GATED = " Left out by the published method's price gate: its outlook is down."


def companies_to_forecast(signals: pd.DataFrame) -> pd.DataFrame:
    """The selected ones, and any that an earlier price call left out: a new call may let them back in."""
    return signals[signals["selected"].astype(bool) | signals["reason"].astype(str).str.endswith(_GATED)]


def with_outlook(signals: pd.DataFrame, calls: pd.DataFrame, loaded: Collection[str], *, gate: bool) -> pd.DataFrame:
    """`company_signals` with its outlook. Only the `gate` removes a company, and never for having no price signal."""
    outlook = signals["ticker"].map(dict(zip(calls["ticker"], calls["outlook"], strict=True))).astype(object)
    outlook[~signals["ticker"].isin(loaded) | (outlook == "not available")] = NO_SIGNAL
    candidate = signals.index.isin(companies_to_forecast(signals).index)
    gated = candidate & (outlook == "down") & gate
    reason = signals["reason"].str.removesuffix(_GATED)
    return signals.assign(outlook=outlook, selected=candidate & ~gated, reason=reason.mask(gated, reason + _GATED))
