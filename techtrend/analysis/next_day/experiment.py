"""The backtest: the model that the settings describe, and the same model with one part changed at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, get_args

import numpy as np
import pandas as pd

from techtrend.analysis.next_day import record
from techtrend.analysis.next_day.choices import METHODS, chosen_method, narrowed, subset, tuned_sizes
from techtrend.analysis.next_day.forecaster import ModelSpec
from techtrend.analysis.next_day.panel import DailyPanel, group_of
from techtrend.analysis.next_day.walk import walk
from techtrend.core.interfaces import Map
from techtrend.core.progress import track
from techtrend.core.settings.next_day import PUBLISHED_GROUPS, Comparison, Group, Model, NextDaySettings, Training

TASK = "next day backtest"
STRATEGY_TASK = "next day strategy"

_AMOUNTS = (60, 125, 250, 500, 1000)


@dataclass(frozen=True)
class Experiment:
    days: pd.DataFrame
    scores: pd.DataFrame
    subsets: pd.DataFrame


def pools(panel: DailyPanel, settings: NextDaySettings) -> dict[str, DailyPanel]:
    """The rows that share one model. Price levels cannot be pooled."""
    if settings.target == "return":
        return {record.ALL: panel}
    return {ticker: panel.of_ticker(ticker) for ticker in panel.rows["ticker"].unique()}


def choose(
    panel: DailyPanel, settings: NextDaySettings, seed: int, map: Map = map
) -> tuple[ModelSpec, str, dict[str, Any]]:
    """The spec with all its features, the selection method that narrows it, and the sizes that tuning gave it."""
    spec = ModelSpec(settings, panel.features_of(settings.groups), seed)
    sizes = tuned_sizes(panel, spec, map)
    return spec.but(**sizes), chosen_method(panel, spec.but(**sizes)), sizes


def run_experiment(panel: DailyPanel, settings: NextDaySettings, seed: int, map: Map = map) -> Experiment:
    cost, days, subsets = settings.cost_bps / 1e4, [], []
    variants: dict[Comparison, dict[str, list[np.ndarray]]] = {}
    groups = {group_of(name) for name in panel.features_of(settings.groups)}
    longest = min(len(np.unique(pool.day[pool.training])) for pool in pools(panel, settings).values())
    for subject, pool in pools(panel, settings).items():
        full, method, _ = choose(pool, settings, seed, map)
        main = narrowed(pool, full, method)
        kept = {name: subset(pool, full, name) for name in METHODS if name == method or "subsets" in settings.compare}
        subsets += [(subject, name, list(features), name == method) for name, features in kept.items()]
        comparisons = {
            "groups": _by_group(full, groups),
            "subsets": _by_subset(full, kept),
            "training": _by_training(main),
            "data": _by_amount(main, longest),
        }
        named = {(table, name): spec for table in settings.compare for name, spec in comparisons[table]}
        specs = list(dict.fromkeys([main, *named.values()]))
        walked = track(map(partial(walk, pool), specs), f"Walking {len(specs)} models forward", len(specs))
        forecasts = dict(zip(specs, walked, strict=True))
        days.append(record.days_of(pool, forecasts[main], cost))
        for (table, name), spec in named.items():
            variants.setdefault(table, {}).setdefault(name, []).append(forecasts[spec][pool.tested])
    all_days = pd.concat(days, ignore_index=True)
    scores = [record.record_scores(TASK, all_days), record.strategy_scores(STRATEGY_TASK, all_days, cost)]
    for table, by_name in variants.items():
        joined = {name: np.concatenate(parts) for name, parts in by_name.items()}
        scores.append(record.comparison_scores(f"next day {table}", all_days, joined))
    chosen = pd.DataFrame(subsets, columns=["subject", "method", "features", "chosen"])
    return Experiment(all_days, pd.concat(scores, ignore_index=True), chosen)


def _by_group(spec: ModelSpec, loaded: set[str]) -> Iterator[tuple[str, ModelSpec]]:
    base, *others = [group for group in get_args(Group) if group in loaded]
    combinations = {base: {base}} | {f"{base} + {group}": {base, group} for group in others}
    if loaded > set(PUBLISHED_GROUPS):
        combinations["the published 14"] = set(PUBLISHED_GROUPS)
    for name, groups in (combinations | {"all groups": loaded}).items():
        yield name, replace(spec, features=tuple(name for name in spec.features if group_of(name) in groups))


def _by_subset(spec: ModelSpec, subsets: dict[str, tuple[str, ...]]) -> Iterator[tuple[str, ModelSpec]]:
    yield "all features", spec
    yield from ((method, replace(spec, features=tuple(sorted(kept)))) for method, kept in subsets.items())


def _by_training(spec: ModelSpec) -> Iterator[tuple[str, ModelSpec]]:
    for model in get_args(Model):
        for training in reversed(get_args(Training)):
            yield f"{model}, {training}", spec.but(model=model, training=training)


def _by_amount(spec: ModelSpec, longest: int) -> Iterator[tuple[str, ModelSpec]]:
    """Frozen, so that the amount stays what it is said to be."""
    for model in get_args(Model):
        frozen = spec.but(model=model, training="frozen")
        yield f"{model}, all {longest} days", frozen
        yield from ((f"{model}, {days} days", replace(frozen, days=days)) for days in _AMOUNTS[::-1] if days < longest)
