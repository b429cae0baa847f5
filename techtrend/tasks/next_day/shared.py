"""What the next-day steps share, kept apart from their models so that a night with no work imports none."""

from techtrend.core.tables.market_inputs import TWEETS
from techtrend.tasks.runtime.context import Context

STEP = "next day"


def sentiment_fingerprint(context: Context) -> str:
    return context.fingerprint(settings=("sentiment", "encoder", "seed"), inputs=[TWEETS], code=["analysis/sentiment"])
