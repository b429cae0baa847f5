"""The learned forecast. Its weights are fitted by `python -m benchmarks.forecast --write`, and NumPy applies them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from techtrend.analysis.forecast.features import feature_table
from techtrend.analysis.forecast.known import RECENT, Groups, Known
from techtrend.analysis.forecast.outcomes import NEW_HIGH
from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.core.documents import PATENTS, DocumentKind
from techtrend.core.tables.findings import FORECAST

COLUMNS = [column.name for column in FORECAST]
LEVELS = (0.05, 0.5, 0.95)
WEIGHTS = files(__package__) / "weights.json"
# Added to a ratio of shares before its log is taken, so that a group that dies out has one.
_OFFSET = 0.1


def to_target(ratio: NDArray) -> NDArray:
    """The scale on which the next window's share over the last one's is learned."""
    return np.log(ratio + _OFFSET)


@dataclass(frozen=True)
class Network:
    """Gives each row's median target, and the logs of the distances from there to the low and the high quantile."""

    bounds: dict[str, list[float]]
    """By feature: it is clipped to these, beyond which there was little to learn from, and scaled to -1..1."""
    layers: list[tuple[list[list[float]], list[float]]]
    """Weights (inputs by outputs) and biases, with a ReLU between layers. One layer is a linear model."""

    def inputs(self, features: pd.DataFrame) -> NDArray:
        low, high = np.array(list(self.bounds.values())).T
        return np.clip(2 * (features[list(self.bounds)].to_numpy() - low) / (high - low) - 1, -1, 1)

    def __call__(self, features: pd.DataFrame) -> NDArray:
        values = self.inputs(features)
        for depth, (weights, biases) in enumerate(self.layers):
            values = (np.maximum(values, 0) if depth else values) @ np.array(weights) + biases
        return values


@dataclass(frozen=True)
class Calibration:
    """Fitted on forecasts for histories that the network had not seen."""

    median: list[float]
    """The intercept and slope from the network's median to the one that is given."""
    noise: list[float]
    """Some values of the feature "counting noise", from large groups to small."""
    below: list[float]
    above: list[float]
    """At each, what the distances to the low and the high quantile are multiplied by."""
    chance: list[float]
    """The intercept and slope from `headroom` to the log odds of a new high."""

    def __call__(self, outputs: NDArray, features: pd.DataFrame) -> pd.DataFrame:
        median, (below, above) = self.median[0] + self.median[1] * outputs[:, 0], np.exp(outputs[:, 1:]).T
        low = median - below * np.interp(features["counting noise"], self.noise, self.below)
        high = median + above * np.interp(features["counting noise"], self.noise, self.above)
        chance = expit(self.chance[0] + self.chance[1] * headroom(median, above, features))
        growth = np.maximum(np.exp([median, low, high]) - _OFFSET, 0) - 1
        return pd.DataFrame(dict(zip(COLUMNS, [chance, *growth], strict=True)), features.index)


def headroom(median: NDArray, above: NDArray, features: pd.DataFrame) -> NDArray:
    """How far the median lies above a new high, in units of the distance to the high quantile."""
    needed = to_target(NEW_HIGH * np.exp(features["below its high"].to_numpy()))
    return (median - needed) / above


def calibrated(outputs: NDArray, features: pd.DataFrame, calibrations: Mapping[str, Calibration]) -> pd.DataFrame:
    """By each row's `kind`. A phrase was picked from thousands for having moved, and goes on to vary far more."""
    of_phrases, of_clusters = (calibrations[name](outputs, features) for name in ("phrases", "clusters"))
    return of_clusters.mask(features["kind"] == "phrase", of_phrases, axis="index")


def forecast(
    known: Known, documents: DocumentKind, sets: Sequence[tuple[csr_array, str | pd.Series]]
) -> list[pd.DataFrame]:
    """For each set of groups, a frame of `COLUMNS` with a row for each group. No group's forecast depends on another.

    A set is a matrix of groups by documents, with a 1 for each of a group's documents of any date, and the kind of all
    or of each: trend, subtopic or phrase. A group with no document in the last window has no share that could grow,
    and so only its `p_new_high`. One whose recent documents are mostly uncounted has no forecast at all.
    """
    (network, calibrations), members = shipped(), vstack([groups for groups, _ in sets], "csr")
    kinds = np.concatenate([np.broadcast_to(kind, groups.shape[0]) for groups, kind in sets])
    features = feature_table(Groups(known, members), network.bounds).assign(kind=kinds)
    # A kind of document that has no history of its own gets the wider ranges of patents.
    result = calibrated(network(features), features, calibrations.get(documents.name, calibrations[PATENTS.name]))
    recent = members @ (known.weights * (known.year < WINDOW_YEARS))
    # No share can pass 100%.
    most = known.totals[:, RECENT].sum() / np.where(recent > 0, recent, np.nan) - 1
    result[COLUMNS[1:]] = np.minimum(result[COLUMNS[1:]].to_numpy(), most[:, None])
    result.loc[most < NEW_HIGH - 1, "p_new_high"] = 0.0
    counted = members @ (known.weights * (known.year < WINDOW_YEARS) * known.counted)
    result.loc[counted < recent / 2, COLUMNS] = np.nan
    bounds = np.cumsum([0, *(groups.shape[0] for groups, _ in sets)])
    return [result[start:stop].round(4).reset_index(drop=True) for start, stop in pairwise(bounds)]


@cache
def shipped() -> tuple[Network, dict[str, dict[str, Calibration]]]:
    """The network, and by kind of document the calibrations for its clusters and its phrases."""
    saved = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    calibrations = {
        kind: {name: Calibration(**fields) for name, fields in own.items()}
        for kind, own in saved["calibrations"].items()
    }
    return Network(**saved["network"]), calibrations
