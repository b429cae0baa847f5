"""The default price method: one network for all shares, blended with a baseline as far as its record allows."""

from datetime import date
from typing import TYPE_CHECKING

import pandas as pd

from techtrend.analysis.prices import statements
from techtrend.analysis.prices.history import FEWEST_DAYS, HORIZONS, History, past_fingerprint, poolable
from techtrend.analysis.prices.panel import Pool
from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.prices import FORECASTS, OUTLOOK_WEIGHTS
from techtrend.core.tables.runs import SCORES
from techtrend.tasks.prices.method import CUT_SHORT, Calls, PriceMethod

if TYPE_CHECKING:
    from techtrend.analysis.prices.pooled import PooledModel


class PooledMethod(PriceMethod):
    fewest_days = FEWEST_DAYS
    tables = (FORECASTS, OUTLOOK_WEIGHTS)

    def check_models(self) -> None:
        if self.settings.models != ("lstm",):
            raise InputError("The default outlook has one model, lstm. Add --preset paper to choose among the nine.")

    def forecast(self, step: Step, wanted: list[History], loaded: list[History], *, retune: bool) -> Calls:
        from techtrend.analysis.prices.pooled import forecast_pooled

        pool = Pool(poolable(loaded), self.settings.usual_drift)
        model = self._model(pool, retune=retune)
        step.frames[FORECASTS] = forecast_pooled(pool, model, wanted)
        step.frames[OUTLOOK_WEIGHTS] = _weights(model)
        step.frames[SCORES] = pd.DataFrame(model.scores, columns=SCORES.column_names)
        step.parts[SCORES] = [f"price outlook|{horizon} days" for horizon in HORIZONS]
        if model.cut_short:
            step.notices.append(Notice("warning", None, CUT_SHORT))
        return _calls(step.frames[FORECASTS], model)

    def _model(self, pool: Pool, *, retune: bool) -> PooledModel:
        from techtrend.analysis.prices.pooled import PooledModel, train_pooled

        store = self.model_store("prices", {"trials", "usual_drift"})
        if not retune and (saved := store.newest("model")):
            model = PooledModel.load(saved)
            trained_to = date.fromisoformat(model.trained_to)
            recent = 0 <= (pool.last_date - trained_to).days <= self.settings.reuse_days
            if recent and model.fingerprint == past_fingerprint(pool.histories, trained_to):
                return model
        checkpoints = store.checkpoints(
            pool.last_date, *(part for one in pool.histories for part in (one.ticker, one.dates, one.returns))
        )
        if (saved := checkpoints.get("model")) and not saved.details["cut_short"]:
            return PooledModel.load(saved)
        model = train_pooled(pool, self.settings, self.context.settings.seed, checkpoints, self.context.map)
        checkpoints["model"] = model.checkpoint()
        return model


def _weights(model: PooledModel) -> pd.DataFrame:
    return pd.DataFrame(
        {"horizon_days": horizon, "weight": skill.weight, "skill_shown": skill.weight > 0, "cases": skill.cases}
        | {"pinball_ratio": skill.pinball_ratio, "statement": statements.skill_statement(horizon, skill)}
        | {"trained_to": model.trained_to, "trials": model.trials, "cut_short": model.cut_short}
        for horizon, skill in zip(HORIZONS, model.skills, strict=True)
    )


def _calls(forecasts: pd.DataFrame, model: PooledModel) -> Calls:
    """The call is made at the longest horizon."""
    calls, skill = {}, model.skills[-1]
    for row in forecasts[(forecasts["model"] == "outlook") & (forecasts["horizon_days"] == HORIZONS[-1])].itertuples():
        call = statements.call_of(row.p_up, skill)
        calls[row.ticker] = {"outlook": call, "statement": statements.call_statement(call, row, skill)}
    return calls
