"""Whether the talk about a technology runs ahead of the work."""

import math
from datetime import timedelta

from techtrend.core.documents import DocumentKind
from techtrend.core.dossier import Stage

FEWEST_HEADLINES = 20
"""In the last year of the news."""
_SMALLEST_RISE = 0.5
_SAME_TIME = timedelta(days=2 * 365)
_NINE_IN_TEN = 1.645


def news_sentence(headlines: int, growth: float, stage: str, kind: DocumentKind, apart: timedelta) -> str:
    """`growth` is of its share of the headlines, the last year on the one before, or NaN.

    `apart` is the time between the end of the news and that of the documents.
    """
    counted = f"{headlines:,} headline{'s' * (headlines != 1)} in the last year of the news"
    if headlines < FEWEST_HEADLINES:
        return f"It has {counted}, too few to tell whether it is hype."
    if math.isnan(growth):
        return f"It has {counted}, and no year before to compare them with."
    change = f"{1 + growth:.1f} times" if growth >= 1 else f"{abs(growth):.0%} {'above' if growth > 0 else 'below'}"
    talk = f"It has {counted}, a share {change} that of the year before"
    same_time = abs(apart) <= _SAME_TIME
    if stage == Stage.TOO_LITTLE or not same_time:
        return f"{talk}. The {kind.name} are {'too few' if same_time else 'of other years'}, so hype cannot be judged."
    # The standard error of the logarithm of a ratio of two counts, of which the earlier is headlines / (1 + growth).
    louder = growth >= _SMALLEST_RISE and math.log1p(growth) > _NINE_IN_TEN * math.sqrt((2 + growth) / headlines)
    rising = stage in (Stage.EMERGING, Stage.GROWING)
    if louder and not rising:
        return f"{talk}. The {kind.name} show no such rise, so this may be hype, or work that is not yet published."
    return f"{talk}. {f'The {kind.name} back the talk' if louder else 'That is no sign of hype'}."
