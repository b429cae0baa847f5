"""Tomorrow's forecasts and their record, resumed from a checkpoint if its inputs are unchanged."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from techtrend.analysis.next_day.choices import narrowed
from techtrend.analysis.next_day.experiment import choose
from techtrend.analysis.next_day.forecaster import Forecaster, ModelSpec, fit
from techtrend.analysis.next_day.panel import INPUT_OF, DailyPanel, group_of
from techtrend.analysis.next_day.walk import walk, walk_online
from techtrend.analysis.prices.history import History, coarse, past_fingerprint
from techtrend.core.checkpoint import Checkpoint
from techtrend.core.fingerprint import fingerprint
from techtrend.core.settings.next_day import NextDaySettings


class Update(NamedTuple):
    forecasts: np.ndarray
    """For each row of the panel."""
    checkpoint: Checkpoint | None
    """Only online training has one."""
    resumed: bool


def update(
    panel: DailyPanel, histories: Collection[History], settings: NextDaySettings, seed: int, saved: Checkpoint | None
) -> Update:
    """Resuming gives what one unbroken walk from the same first day would. `histories` are those behind the panel."""
    forecasts = np.full(len(panel.rows), np.nan)
    resumed = saved is not None and saved.details["fingerprint"] == _inputs_fingerprint(
        panel, histories, np.datetime64(saved.details["learned_to"])
    )
    if saved and resumed:
        sizes, learned_to = saved.details["sizes"], np.datetime64(saved.details["learned_to"])
        spec = ModelSpec(settings, tuple(saved.details["features"]), seed).but(**sizes)
        forecaster = Forecaster(spec, saved)
        earlier = pd.Index(saved.arrays["rows"]).get_indexer(_row_keys(panel))
        # The newest close is forecast again, in case some of its inputs came late.
        settled = (earlier >= 0) & ((panel.made < learned_to) | ~np.isnat(panel.known))
        forecasts[settled] = saved.arrays["forecasts"][earlier[settled]]
    else:
        full, method, sizes = choose(panel, settings, seed)
        spec = narrowed(panel, full, method)
        if settings.training != "online":
            return Update(walk(panel, spec), None, resumed)
        forecaster, learned_to = fit(panel, spec, panel.training), panel.known[panel.training].max()
    walk_online(panel, forecaster, forecasts, learned_to)
    learned_to = np.nanmax(panel.known)
    arrays = {"rows": _row_keys(panel)[panel.tested], "forecasts": forecasts[panel.tested]}
    details = {
        "features": spec.features,
        "sizes": sizes,
        "learned_to": str(learned_to),
        "fingerprint": _inputs_fingerprint(panel, histories, learned_to),
    }
    return Update(forecasts, Checkpoint(forecaster.checkpoint().arrays | arrays, details), resumed)


def _inputs_fingerprint(panel: DailyPanel, histories: Collection[History], learned_to: np.datetime64) -> str:
    """Of what a model has learned from by then. It changes when a load, or the undoing of one, changes that past."""
    learned = panel.known <= learned_to
    # Price features are left to `past_fingerprint`: every dividend restates them a little.
    totals = {
        name: coarse(np.nansum(np.abs(panel.values[learned, column]), dtype=float))
        for column, name in enumerate(panel.names)
        if group_of(name) in INPUT_OF
    }
    return fingerprint(totals, past_fingerprint(histories, pd.Timestamp(learned_to).date()))


def _row_keys(panel: DailyPanel) -> np.ndarray:
    keys = panel.rows[["ticker"]].assign(made=panel.made.astype("int64"))
    return pd.util.hash_pandas_object(keys, index=False).to_numpy()
