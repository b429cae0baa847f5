"""The call, and the plain sentences that go with it."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from techtrend.analysis.prices.skill import Skill

_LEANING, _OVERWHELMING = 0.6, 0.8
_SPANS = {21: "1 month", 63: "3 months", 250: "12 months"}


def call_of(p_up: float, skill: Skill) -> str:
    """Drift alone makes any calm share likelier than not to rise, so without skill the odds must be overwhelming."""
    needed = _LEANING if skill.direction_shown else _OVERWHELMING
    return "up" if p_up >= needed else "down" if 1 - p_up >= needed else "unclear"


def call_statement(call: str, forecast: Any, skill: Skill) -> str:
    """`forecast` is a row of `forecasts`."""
    if skill.direction_shown:
        grounds = f"The network has shown skill out of sample, and has {skill.weight:.0%} of the weight."
    elif skill.weight:
        grounds = "The network has shown skill on the width of the band, but no skill shown on direction."
    else:
        grounds = "These odds come from drift and volatility alone: no skill shown beyond them."
    return (
        f"{call.capitalize()}: the chance of a rise in {_SPANS[forecast.horizon_days]} is {forecast.p_up:.0%}, with"
        f" four chances in five of a return between {forecast.return_p10:+.0%} and {forecast.return_p90:+.0%}."
        f" {grounds}"
    )


def skill_statement(horizon: int, skill: Skill) -> str:
    start = f"At {_SPANS[horizon]}, "
    if skill.too_short:
        return start + "no skill shown: the record is too short to tell skill from luck, so the baseline stands alone."
    record = f"in {skill.cases:,} past forecasts the network's loss was {skill.pinball_ratio:.3f} of the baseline's"
    if not skill.weight:
        return start + f"no skill shown: {record}, and blending it in gained nothing reliable. It gets no weight."
    return start + f"the network earned {skill.weight:.0%} of the weight: {record}, and blending it in gained reliably."


def published_statement(call: str, trend: float, models: Sequence[str], weights: Sequence[float]) -> str:
    return (
        f"{call.capitalize()}: the blended path averages {trend:+.0%} against the previous two years. It weighs the"
        f" univariate {models[0]} by {weights[0]:.3f} and the multivariate {models[1]} by {weights[1]:.3f}."
        " The published method gives no odds."
    )


def set_aside_statement(ticker: str, days: pd.DataFrame) -> str:
    listed = [f"{day.date:%Y-%m-%d} ({day.reason}, x{day.price_ratio:.3g})" for day in days.head(3).itertuples()]
    more = f" and {len(days) - 3} more, listed in `set_aside_days`" if len(days) > 3 else ""
    return f"False jumps in the prices of {ticker} were set aside before training: {', '.join(listed)}{more}."
