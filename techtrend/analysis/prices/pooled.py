"""The default outlook: tune on the early years, earn a weight on the later ones, then learn from them all."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from optuna import Trial

from techtrend.analysis.learning.metrics import pinball
from techtrend.analysis.learning.splits import Fold, even_edges, walk_forward
from techtrend.analysis.learning.training import Examples
from techtrend.analysis.learning.tuning import Outcome, Report, tune
from techtrend.analysis.prices.bands import BASELINE, NORMAL_BAND, forecast_rows, score_forecasts
from techtrend.analysis.prices.history import HORIZONS, History, past_fingerprint
from techtrend.analysis.prices.network import network_of, suggest, trained
from techtrend.analysis.prices.panel import OriginPanel, Pool
from techtrend.analysis.prices.skill import Skill, blend, judge_skill
from techtrend.core.checkpoint import Checkpoint, CheckpointStore
from techtrend.core.interfaces import Map
from techtrend.core.progress import track
from techtrend.core.settings.prices import PriceSettings

_ORIGINS = 20_000
# As fractions of the origins in time order: tuning is scored between the first two, and the record after the second.
_TUNING_FROM, _RECORD_FROM = 0.2, 0.4
_TUNING_FOLDS, _RECORD_FOLDS = 2, 5


@dataclass(frozen=True)
class PooledModel:
    trained_to: str
    fingerprint: str
    """`past_fingerprint` of the histories that it learned from."""
    skills: list[Skill] = field(default_factory=lambda: [Skill() for _ in HORIZONS])
    scores: list[dict[str, Any]] = field(default_factory=list)
    params: dict[str, Any] | None = None
    """None where there was too little history to train a network."""
    trials: int = 0
    cut_short: bool = False
    arrays: dict[str, np.ndarray] = field(default_factory=dict)

    def checkpoint(self) -> Checkpoint:
        details = asdict(self)
        return Checkpoint(details.pop("arrays"), details)

    @classmethod
    def load(cls, saved: Checkpoint) -> PooledModel:
        skills = [Skill(**skill) for skill in saved.details["skills"]]
        return replace(cls(**saved.details), skills=skills, arrays=saved.arrays)


def train_pooled(
    pool: Pool, settings: PriceSettings, seed: int, checkpoints: CheckpointStore, map: Map = map
) -> PooledModel:
    panel, trained_to = pool.past(_ORIGINS), pool.last_date.isoformat()
    learned_from = past_fingerprint(pool.histories, pool.last_date)
    made, first_known, end = panel.made, panel.known[:, 0], np.datetime64(trained_to) + np.timedelta64(1, "D")
    record = walk_forward(made, first_known, even_edges(made, _RECORD_FOLDS, _RECORD_FROM))
    tuning = walk_forward(made, first_known, even_edges(made, _TUNING_FOLDS, _TUNING_FROM, _RECORD_FROM))
    # Tuning may not see an outcome that falls in the years of the record.
    checks = [_examples(panel, fold.test, record[0].start) for fold in tuning] if record else []
    if not checks or np.isnan(checks[0].targets).all():
        return PooledModel(trained_to, learned_from)

    trainings = [_examples(panel, fold.train, fold.start) for fold in tuning]
    objective = partial(_tuning_loss, list(zip(trainings, checks, strict=True)), seed)
    tuned = tune(
        objective, trials=settings.trials, seed=seed, seconds=settings.tuning_seconds, checkpoints=checkpoints, map=map
    )

    jobs = ((_examples(panel, fold.train, fold.start), panel.sequences[fold.test]) for fold in record)
    predicted = track(map(partial(_fit_and_predict, tuned.params, seed), jobs), "Walking forward", len(record))
    skills, scores = _judge_record(panel, record, np.concatenate(list(predicted)))
    final = trained(tuned.params, seed, _examples(panel, np.flatnonzero(first_known < end), end))
    return PooledModel(
        trained_to,
        learned_from,
        skills,
        scores.to_dict("records"),
        tuned.params,
        tuned.trials,
        tuned.cut_short,
        final.checkpoint().arrays,
    )


def forecast_pooled(pool: Pool, model: PooledModel, histories: Sequence[History]) -> pd.DataFrame:
    """Rows of `forecasts` from each share's last close: the outlook, and its two parts unblended."""
    panel, everything = pool.latest(histories), slice(None)
    baseline = panel.bands(everything)
    bands = {"outlook": baseline, BASELINE: baseline}
    if model.params:
        network = network_of(model.params, 0, Checkpoint(model.arrays))
        bands["lstm"] = panel.bands(everything, network.predict(panel.sequences))
        blended = [blend(baseline[:, at], bands["lstm"][:, at], skill.weight) for at, skill in enumerate(model.skills)]
        bands["outlook"] = np.stack(blended, axis=1)
    return forecast_rows(panel.origins, bands).sort_values(["ticker", "horizon_days"], kind="stable", ignore_index=True)


def _examples(panel: OriginPanel, rows: np.ndarray, before: np.datetime64) -> Examples:
    return Examples(panel.sequences[rows], panel.surprises(rows, before))


def _tuning_loss(folds: list[tuple[Examples, Examples]], seed: int, trial: Trial, report: Report) -> Outcome:
    """The pinball loss over the baseline's. A poor first fold prunes the trial."""
    params, own, baseline = suggest(trial), 0.0, 0.0
    for number, (training, check) in enumerate(folds):
        if number:
            report(number, own / baseline)
        loss = pinball(check.targets.ravel(), _fit_and_predict(params, seed, (training, check.inputs)).reshape(-1, 3))
        if loss.cases:
            own += loss.value * loss.cases
            baseline += pinball(check.targets.ravel(), NORMAL_BAND).value * loss.cases
    return Outcome(own / baseline)


def _fit_and_predict(params: dict[str, Any], seed: int, job: tuple[Examples, np.ndarray]) -> np.ndarray:
    training, sequences = job
    return trained(params, seed, training).predict(sequences)


def _judge_record(panel: OriginPanel, folds: list[Fold], predicted: np.ndarray) -> tuple[list[Skill], pd.DataFrame]:
    rows = np.concatenate([fold.test for fold in folds])
    baseline, network, actual = panel.bands(rows), panel.bands(rows, predicted), panel.later[rows]
    skills: list[Skill] = []
    for at, horizon in enumerate(HORIZONS):
        skills.append(judge_skill(actual[:, at], baseline[:, at], network[:, at], panel.made[rows], horizon, skills))
    forecasts = forecast_rows(panel.origins.iloc[rows], {BASELINE: baseline, "lstm": network})
    forecasts["actual_return"] = np.tile(np.expm1(actual).T.ravel(), 2)
    return skills, score_forecasts("price outlook", forecasts)
