"""A trend's status: the same measured change that the findings state, in one word."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.findings.change import FALSE_DISCOVERY_RATE
from techtrend.analysis.findings.selection import SMALLEST_RATIO
from techtrend.analysis.trends.ranking import TOO_LITTLE

FEWEST_TO_JUDGE = 10
_STEADY_RATIO = 1.5
_NINE_IN_TEN = 1.645


def status_of(change: pd.DataFrame, long_run: pd.DataFrame) -> NDArray[np.str_]:
    """From rows of `measure_change` with a q_value: against the period before, and against all earlier documents.

    The second shows a trend that died out before the earlier period, and so has little left to lose.
    """
    log_ratio = np.log(change["ratio"])
    clear = (change["q_value"] <= FALSE_DISCOVERY_RATE) & (abs(log_ratio) >= np.log(SMALLEST_RATIO))
    died_out = (long_run["q_value"] <= FALSE_DISCOVERY_RATE) & (long_run["ratio"] < 1 / 3)
    verdicts = {
        "rising": clear & change["gained"],
        "fading": clear | (died_out & (change["share_recent"] <= change["share_before"])),
        TOO_LITTLE: change["documents_before"] + change["documents_recent"] < FEWEST_TO_JUDGE,
        "steady": abs(log_ratio) + _NINE_IN_TEN * change["standard_error"] < np.log(_STEADY_RATIO),
    }
    return np.select(list(verdicts.values()), list(verdicts), "unclear")
