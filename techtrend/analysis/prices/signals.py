"""Joining the price calls to the companies that burst in the news."""

from collections.abc import Collection

import pandas as pd

NO_SIGNAL = "no price signal"
_GATE_REASON = " Left out by the published method's price gate: its outlook is down."


def companies_to_forecast(signals: pd.DataFrame) -> pd.DataFrame:
    """The selected ones, and any that an earlier price call left out: a new call may let them back in."""
    return signals[signals["selected"].astype(bool) | signals["gated"].astype("boolean").fillna(False)]


def with_outlook(signals: pd.DataFrame, calls: pd.DataFrame, loaded: Collection[str], *, gate: bool) -> pd.DataFrame:
    """`company_signals` with its outlook. Only the `gate` removes a company, and never for having no price signal."""
    outlook = signals["ticker"].map(dict(zip(calls["ticker"], calls["outlook"], strict=True))).astype(object)
    outlook[~signals["ticker"].isin(loaded) | (outlook == "not available")] = NO_SIGNAL
    candidate = signals.index.isin(companies_to_forecast(signals).index)
    gated = candidate & (outlook == "down") & gate
    # The step may run twice on the same rows, and the sentence must then not be repeated.
    reason = signals["reason"].str.removesuffix(_GATE_REASON)
    reason = reason.mask(gated, reason + _GATE_REASON)
    return signals.assign(outlook=outlook, selected=candidate & ~gated, gated=gated, reason=reason)
