"""Tomorrow's forecasts and their record, going on from a checkpoint where that is sound."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from techtrend.analysis.next_day.choices import narrowed
from techtrend.analysis.next_day.experiment import choose
from techtrend.analysis.next_day.forecaster import Forecaster, ModelSpec, fit
from techtrend.analysis.next_day.panel import DailyPanel
from techtrend.analysis.next_day.walk import walk, walk_online
from techtrend.core.checkpoint import Checkpoint
from techtrend.core.settings.next_day import NextDaySettings

# Every dividend restates earlier prices a little, which is no reason to train again.
_RESTATEMENT = 0.01


class Update(NamedTuple):
    forecasts: np.ndarray
    """For each row of the panel."""
    checkpoint: Checkpoint | None
    """Only online training has one."""
    resumed: bool


def update(panel: DailyPanel, settings: NextDaySettings, seed: int, saved: Checkpoint | None) -> Update:
    """Resuming gives what one unbroken walk from the same first day would."""
    forecasts = np.full(len(panel.rows), np.nan)
    if saved and (resumed := _same_past(panel, saved)):
        sizes, learned_to = saved.details["sizes"], np.datetime64(saved.details["learned_to"])
        spec = ModelSpec(settings, tuple(saved.details["features"]), seed).but(**sizes)
        forecaster = Forecaster(spec, saved)
        earlier = pd.Index(saved.arrays["rows"]).get_indexer(_row_keys(panel))
        # The newest close is forecast again, in case some of its inputs came late.
        settled = (earlier >= 0) & ((panel.made < learned_to) | ~np.isnat(panel.known))
        forecasts[settled] = saved.arrays["forecasts"][earlier[settled]]
    else:
        full, method, sizes = choose(panel, settings, seed)
        spec, resumed = narrowed(panel, full, method), False
        if settings.training != "online":
            return Update(walk(panel, spec), None, resumed)
        forecaster, learned_to = fit(panel, spec, panel.training), panel.known[panel.training].max()
    walk_online(panel, forecaster, forecasts, learned_to)
    learned_to = np.nanmax(panel.known)
    arrays = {
        "rows": _row_keys(panel)[panel.tested],
        "forecasts": forecasts[panel.tested],
        "past": _digest(panel, learned_to),
    }
    details = {"features": spec.features, "sizes": sizes, "learned_to": str(learned_to), "names": list(panel.names)}
    return Update(forecasts, Checkpoint(forecaster.checkpoint().arrays | arrays, details), resumed)


def _same_past(panel: DailyPanel, saved: Checkpoint) -> bool:
    """False once a load, or the undoing of one, has changed what the model learned from."""
    if saved.details["names"] != list(panel.names):
        return False
    past = _digest(panel, np.datetime64(saved.details["learned_to"]))
    return bool(np.allclose(past, saved.arrays["past"], rtol=_RESTATEMENT))


def _digest(panel: DailyPanel, learned_to: np.datetime64) -> np.ndarray:
    return np.nansum(np.abs(panel.values[panel.known <= learned_to]), axis=0, dtype=float)


def _row_keys(panel: DailyPanel) -> np.ndarray:
    keys = panel.rows[["ticker"]].assign(made=panel.made.astype("int64"))
    return pd.util.hash_pandas_object(keys, index=False).to_numpy()
