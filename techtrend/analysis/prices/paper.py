"""The published method for one share: nine tuned models under two approaches, their paths, the blend and the call."""

import json
import time
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from optuna import Trial
from sklearn.linear_model import LinearRegression
from statsmodels.tsa.stattools import acf, pacf

from techtrend.analysis.learning import metrics
from techtrend.analysis.learning.training import Examples
from techtrend.analysis.learning.tuning import Outcome, Report, Tuned, tune
from techtrend.analysis.prices.history import History
from techtrend.analysis.prices.paper_call import ADJUSTED, ScaledPrices, up_or_down
from techtrend.analysis.prices.paper_models import Predict, Problem, fit_model
from techtrend.core.checkpoint import Shelf
from techtrend.core.interfaces import Map
from techtrend.core.progress import track
from techtrend.core.settings.prices import PriceSettings

_WINDOW = 50
_BLEND_DAYS = 35
_LAGS = 60


@dataclass(frozen=True)
class PaperOutlook:
    call: str
    statement: str
    forecasts: pd.DataFrame
    """From the last close to each path's end. The blend is the outlook."""
    models: pd.DataFrame
    scores: pd.DataFrame
    paths: pd.DataFrame
    correlogram: pd.DataFrame
    cut_short: bool


class _Approach:
    """The last tenth of the examples is the test set, and the last tenth of the rest is for validation."""

    def __init__(self, name: str, prices: ScaledPrices, settings: PriceSettings, seed: int) -> None:
        self.name, self.prices, self.ahead = name, prices, settings.path_days
        univariate, closes = name == "univariate", prices.days[:, ADJUSTED]
        if univariate:
            examples = Examples(sliding_window_view(closes[:-1], _WINDOW), closes[_WINDOW:])
        else:
            examples = Examples(prices.days[: -self.ahead], closes[self.ahead :])
        test_start = int(0.9 * len(examples.targets))
        validation_start = int(0.9 * test_start)
        train, validation = examples.take(slice(validation_start)), examples.take(slice(validation_start, test_start))
        self.problem = Problem(univariate, train, validation, settings.epochs, seed)
        self.test = examples.take(slice(test_start, None))

    def objective(self, model: str, trial: Trial, report: Report) -> Outcome:
        predict = fit_model(model, self.problem, trial, report)
        validation = self.problem.validation
        loss = metrics.rmse(validation.targets, predict(validation.inputs)).value
        return Outcome(loss, {"test": predict(self.test.inputs), "path": self._path(predict)})

    def no_change(self) -> Tuned:
        """The naive rule, in the shape of a tuned model's result."""
        last_close, validation = -1 if self.problem.univariate else ADJUSTED, self.problem.validation
        loss = metrics.rmse(validation.targets, validation.inputs[:, last_close]).value
        return Tuned({}, loss, {"test": self.test.inputs[:, last_close]}, trials=0, cut_short=False)

    def measures(self, tuned: Tuned) -> dict[str, metrics.Measure]:
        pair = self.prices.in_currency(self.test.targets), self.prices.in_currency(tuned.arrays["test"].astype(float))
        return {"rmse": metrics.rmse(*pair), "mae": metrics.mae(*pair), "r2": metrics.r2(*pair)}

    def _path(self, predict: Predict) -> np.ndarray:
        """It starts 35 days before the last close, so that the blend is fitted on days that have already come."""
        length = _BLEND_DAYS + self.ahead
        if not self.problem.univariate:
            return predict(self.prices.days[-length:])
        path = np.append(self.prices.days[-_BLEND_DAYS - _WINDOW : -_BLEND_DAYS, ADJUSTED], np.zeros(length))
        for day in range(length):
            # A model fed its own output can run away; ten times the whole range is as far as it may go.
            path[day + _WINDOW] = np.clip(predict(path[None, day : day + _WINDOW])[0], -10, 10)
        return path[_WINDOW:]


def paper_outlook(
    history: History, settings: PriceSettings, seed: int, seconds: float, shelf: Shelf, map: Map = map
) -> PaperOutlook:
    prices, deadline = ScaledPrices(history.rows), time.time() + seconds
    approaches = [_Approach(name, prices, settings, seed) for name in ("univariate", "multivariate")]
    results: dict[_Approach, dict[str, Tuned]] = {approach: {} for approach in approaches}
    studies = [(model, approach) for model in settings.models for approach in approaches]
    for model, approach in track(studies, f"Tuning the models of {history.ticker}"):
        results[approach][model] = tune(
            partial(approach.objective, model),
            trials=settings.trials,
            seed=seed,
            seconds=deadline - time.time(),
            shelf=shelf,
            name=f"{approach.name}-{model}",
            map=map,
        )

    rows, scores, drawn = [], [], {}
    for approach, tuned in results.items():
        best = min(tuned, key=lambda model: tuned[model].loss)
        drawn[approach.name, best] = prices.in_currency(tuned[best].arrays["path"].astype(float))
        compared = tuned | {"no-change": approach.no_change()}
        measures = {model: approach.measures(result) for model, result in compared.items()}
        scores.append(metrics.score_rows("price paper", f"{history.ticker} {approach.name}", measures))
        rows += [
            {"approach": approach.name, "model": model, "chosen": model == best}
            | {"validation_rmse": result.loss * np.ptp(prices.closes), "parameters": json.dumps(result.params)}
            | {metric: measure.value for metric, measure in measures[model].items()}
            for model, result in compared.items()
        ]

    both = np.column_stack(list(drawn.values()))
    blender = LinearRegression().fit(both[:_BLEND_DAYS], prices.closes[-_BLEND_DAYS:])
    drawn["blend", "linear regression"] = blender.predict(both)
    # The rule is the paper's, but no price is below zero.
    drawn = {key: path.clip(min=0) for key, path in drawn.items()}
    (_, univariate), (_, multivariate), _ = drawn
    judged = drawn["blend", "linear regression"][: settings.path_days]
    call = up_or_down(judged, prices.closes[:-_BLEND_DAYS])
    days = np.arange(1 - _BLEND_DAYS, settings.path_days + 1)
    return PaperOutlook(
        call,
        f"{call.capitalize()}: the blended path averages {judged.mean():,.2f}, {'above' if call == 'up' else 'below'}"
        f" the mean of the previous two years; the last adjusted close is {prices.closes[-1]:,.2f}. It weighs the"
        f" univariate {univariate} by {blender.coef_[0]:.3f} and the multivariate {multivariate} by"
        f" {blender.coef_[1]:.3f}. The published method gives no odds.",
        pd.DataFrame(
            {"model": "outlook" if name == "blend" else name, "return_p50": path[-1] / prices.closes[-1] - 1}
            for (name, _), path in drawn.items()
        ).assign(horizon_days=settings.path_days, origin_date=pd.Timestamp(history.last_date)),
        pd.DataFrame(rows),
        pd.concat(scores),
        pd.concat(
            pd.DataFrame({"path": name, "model": model, "day": days, "adj_close": path})
            for (name, model), path in drawn.items()
        ),
        _correlogram(prices.closes),
        any(result.cut_short for tuned in results.values() for result in tuned.values()),
    )


def _correlogram(closes: np.ndarray) -> pd.DataFrame:
    whole, partial_only = acf(closes, nlags=_LAGS), pacf(closes, nlags=_LAGS, method="ldb")
    return pd.DataFrame({"lag": range(_LAGS + 1), "autocorrelation": whole, "partial_autocorrelation": partial_only})
