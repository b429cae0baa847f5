"""Walk-forward splits: train on the past, test on what came next."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np


class Fold(NamedTuple):
    start: Any
    train: np.ndarray
    """Rows whose outcome was known before `start`."""
    test: np.ndarray
    """Rows forecast from `start` on, and before the next fold's start."""


def walk_forward(made: np.ndarray, known: np.ndarray, edges: Sequence[Any] | np.ndarray) -> list[Fold]:
    """One fold between each two `edges`, leaving out any with nothing to train or test on.

    Row i is a forecast made at `made[i]`, whose outcome is known at `known[i]`; times are dates or numbers. A row that
    was made before a fold but whose outcome falls inside it is purged: it would teach the model what it is tested on.
    """
    folds = (
        Fold(start, np.flatnonzero(known < start), np.flatnonzero((made >= start) & (made < end)))
        for start, end in pairwise(edges)
    )
    return [fold for fold in folds if len(fold.train) and len(fold.test)]


def even_edges(made: np.ndarray, folds: int, first: float, last: float = 1.0) -> np.ndarray:
    """Edges that share the rows between the fractions `first` and `last`, in time order, among `folds` folds."""
    times = np.sort(made)
    # One unit after the last, whether they are days or numbers.
    times = np.append(times, (times[-1:].astype(np.int64) + 1).astype(times.dtype))
    return np.unique(times[np.rint(np.linspace(first, last, folds + 1) * len(made)).astype(int)])
