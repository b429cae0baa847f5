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
from techtrend.analysis.prices.published_call import ADJUSTED, ScaledPrices, trend_of, up_or_down
from techtrend.analysis.prices.published_models import Predict, Problem, fit_model
from techtrend.analysis.prices.statements import published_statement
from techtrend.core.checkpoint import CheckpointStore
from techtrend.core.interfaces import Map
from techtrend.core.progress import track
from techtrend.core.settings.prices import PriceSettings

_WINDOW = 50
_BLEND_DAYS = 35
_LAGS = 60


@dataclass(frozen=True)
class PublishedOutlook:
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
        self.tuned: dict[str, Tuned] = {}

    def objective(self, model: str, trial: Trial, report: Report) -> Outcome:
        predict = fit_model(model, self.problem, trial, report)
        validation = self.problem.validation
        loss = metrics.rmse(validation.targets, predict(validation.inputs)).value
        return Outcome(loss, {"test": predict(self.test.inputs), "path": self._path(predict)})

    @property
    def best(self) -> str:
        return min(self.tuned, key=lambda model: self.tuned[model].loss)

    @property
    def path(self) -> np.ndarray:
        return self.prices.in_currency(self.tuned[self.best].arrays["path"].astype(float)).clip(min=0)

    def measures(self) -> dict[str, dict[str, metrics.Measure]]:
        actual, measures = self.prices.in_currency(self.test.targets), {}
        for model, tuned in self._beside_no_change().items():
            pair = actual, self.prices.in_currency(tuned.arrays["test"].astype(float))
            measures[model] = {"rmse": metrics.rmse(*pair), "mae": metrics.mae(*pair), "r2": metrics.r2(*pair)}
        return measures

    def table(self) -> pd.DataFrame:
        measures = self.measures()
        return pd.DataFrame(
            {"approach": self.name, "model": model, "chosen": model == self.best}
            | {"validation_rmse": tuned.loss * np.ptp(self.prices.closes), "parameters": json.dumps(tuned.params)}
            | {metric: measure.value for metric, measure in measures[model].items()}
            for model, tuned in self._beside_no_change().items()
        )

    def _beside_no_change(self) -> dict[str, Tuned]:
        last_close, validation = -1 if self.problem.univariate else ADJUSTED, self.problem.validation
        loss = metrics.rmse(validation.targets, validation.inputs[:, last_close]).value
        naive = Tuned({}, loss, {"test": self.test.inputs[:, last_close]}, trials=0, cut_short=False)
        return self.tuned | {"no-change": naive}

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


def published_outlook(
    history: History, settings: PriceSettings, seed: int, seconds: float, checkpoints: CheckpointStore, map: Map = map
) -> PublishedOutlook:
    prices, deadline = ScaledPrices(history.rows), time.time() + seconds
    approaches = [_Approach(name, prices, settings, seed) for name in ("univariate", "multivariate")]
    studies = [(model, approach) for model in settings.models or PriceSettings().models for approach in approaches]
    for model, approach in track(studies, f"Tuning the models of {history.ticker}"):
        approach.tuned[model] = tune(
            partial(approach.objective, model),
            trials=settings.trials,
            seed=seed,
            seconds=deadline - time.time(),
            checkpoints=checkpoints,
            name=f"{approach.name}-{model}",
            map=map,
        )

    both = np.column_stack([approach.path for approach in approaches])
    blender = LinearRegression().fit(both[:_BLEND_DAYS], prices.closes[-_BLEND_DAYS:])
    # A regression on so few days can run wild. The rule is as published, but no price is below zero.
    blend = blender.predict(both).clip(min=0)
    trend = trend_of(blend[: settings.path_days], prices.closes[:-_BLEND_DAYS])
    paths = [(each.name, each.best, each.path) for each in approaches] + [("blend", "linear regression", blend)]
    days = np.arange(1 - _BLEND_DAYS, settings.path_days + 1)
    return PublishedOutlook(
        call=up_or_down(trend),
        statement=published_statement(up_or_down(trend), trend, [each.best for each in approaches], blender.coef_),
        forecasts=pd.DataFrame(
            {"model": "outlook" if name == "blend" else name, "return_p50": path[-1] / prices.closes[-1] - 1}
            for name, _, path in paths
        ).assign(horizon_days=settings.path_days, origin_date=pd.Timestamp(history.last_date)),
        models=pd.concat(approach.table() for approach in approaches),
        scores=pd.concat(
            metrics.score_rows("price paper", f"{history.ticker} {each.name}", each.measures()) for each in approaches
        ),
        paths=pd.concat(
            pd.DataFrame({"path": name, "model": model, "day": days, "adj_close": path}) for name, model, path in paths
        ),
        correlogram=_correlogram(prices.closes),
        cut_short=any(tuned.cut_short for approach in approaches for tuned in approach.tuned.values()),
    )


def _correlogram(closes: np.ndarray) -> pd.DataFrame:
    whole, partial_only = acf(closes, nlags=_LAGS), pacf(closes, nlags=_LAGS, method="ldb")
    return pd.DataFrame({"lag": range(_LAGS + 1), "autocorrelation": whole, "partial_autocorrelation": partial_only})
