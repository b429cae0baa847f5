"""Measuring how the share of any group of documents changed, and whether chance could explain it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betainc, xlogy

from techtrend.analysis.findings.periods import FEWEST_PER_PERIOD, Periods, comparable, dated_by_year, weights_of
from techtrend.analysis.trends.space import one_hot
from techtrend.core.interfaces import Vectors

FALSE_DISCOVERY_RATE = 0.1
_NEAR_COPY = 0.92
_BATCH_DAYS = 365
# Copies are looked for this far to each side, in order of publication, so that the work grows with n and not n².
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Comparison:
    """Every array has one entry for each document of the corpus. Those that are not compared are false or zero."""

    periods: Periods
    before: NDArray[np.bool_]
    recent: NDArray[np.bool_]
    weight: NDArray[np.float64]
    """In a share."""
    evidence: NDArray[np.float64]
    """In the test: 1, or less for one of a batch of near-copies."""
    chance_recent: NDArray[np.float64]
    """The part of its stratum that is recent: its chance of being recent if nothing changed."""
    filing: NDArray[np.intp]
    """Equal for one filer's documents of one quarter."""

    @property
    def compared(self) -> NDArray[np.bool_]:
        return self.before | self.recent

    @property
    def can_be_judged(self) -> bool:
        return bool(min(self.before.sum(), self.recent.sum()) >= FEWEST_PER_PERIOD) and not self.periods.too_short

    @property
    def period(self) -> NDArray:
        return np.array([None, "before", "recent"])[self.before + 2 * self.recent]


def compare(members: pd.DataFrame, vectors: Vectors, periods: Periods, evidence: NDArray | None = None) -> Comparison:
    """`members` have a publication_date, abstract, company, label, stratum and counted. `evidence` may be known."""
    compared = comparable(members, periods)
    recent = compared & periods.recent(members["publication_date"])
    filer = pd.factorize(members["company"])[0]
    evidence = _evidence(members, vectors, filer, compared) if evidence is None else evidence * compared
    strata = 2 * members["stratum"].to_numpy() + members["abstract"].notna().to_numpy()
    part = np.bincount(strata, evidence * recent) / np.maximum(np.bincount(strata, evidence), 1e-9)
    # A stratum that lies in one period says nothing about change.
    evidence *= ((part > 0) & (part < 1))[strata]
    days = (members["publication_date"] - periods.recent_start).dt.days.to_numpy()
    alone = (filer < 0) | dated_by_year(members)
    filing = pd.MultiIndex.from_arrays([np.where(alone, -1 - np.arange(len(filer)), filer), days // 91]).factorize()[0]
    return Comparison(
        periods, compared & ~recent, recent, weights_of(members) * compared, evidence, part[strata], filing
    )


def measure_change(groups: csr_array, comparison: Comparison) -> pd.DataFrame:
    """One row for each row of `groups`, which holds a 1 for each of that group's documents.

    It gives the counts and shares, and the binomial test of how the group's documents fall in the two periods against
    how all those of their strata do: `ratio` of the odds, two-sided `p_value` and log-likelihood ratio `surprise`.
    """
    sides = {"before": comparison.before, "recent": comparison.recent}
    change = pd.DataFrame(
        {f"documents_{name}": (groups @ side.astype(float)).astype(int) for name, side in sides.items()}
    )
    for name, side in sides.items():
        change[f"share_{name}"] = groups @ (comparison.weight * side) / ((comparison.weight * side).sum() or np.nan)

    before, recent = (groups @ (comparison.evidence * side) for side in sides.values())
    total = before + recent
    chance = np.clip(
        groups @ (comparison.evidence * comparison.chance_recent) / np.maximum(total, 1e-9), 1e-6, 1 - 1e-6
    )
    gained = recent > chance * total
    change["ratio"] = (recent + chance) / (before + 1 - chance) * (1 - chance) / chance
    rest = np.clip(1 - total / max(comparison.evidence.sum(), 1e-9), 0, 1)
    change["standard_error"] = np.sqrt((1 / (recent + 0.5) + 1 / (before + 0.5)) * rest)
    # From here on, `more` is the side that has more than its part.
    excess = {name: _largest_filing_excess(groups, comparison, side) for name, side in sides.items()}
    more = np.where(gained, recent - excess["recent"], before - excess["before"])
    fewer, chance = np.where(gained, before, recent), np.where(gained, chance, 1 - chance)
    total = np.maximum(more + fewer, 1e-9)
    p_value = np.minimum(2 * betainc(np.maximum(more, 1e-9), fewer + 1, chance), 1)
    surprise = xlogy(more, more / total / chance) + xlogy(fewer, fewer / total / (1 - chance))
    # A reader sees the plain shares, so they must tell the same story as the test.
    agrees = (more > chance * total) & (gained == (change["share_recent"] > change["share_before"]))
    return change.assign(gained=gained, p_value=np.where(agrees, p_value, 1), surprise=np.where(agrees, surprise, 0))


def q_values(p_values: pd.Series, families: pd.Series) -> NDArray[np.float64]:
    """Benjamini and Hochberg's adjusted p-values, weighted so that each family of tests has an equal part.

    Otherwise thousands of phrases would leave forty trends no power.
    """
    weights = len(families) / families.nunique() / families.map(families.value_counts())
    weighted = np.minimum(p_values / weights, 1).to_numpy()
    # As `scipy.stats.false_discovery_control`, whose import takes a tenth of a whole refresh.
    order, adjusted = np.argsort(-weighted), np.empty(len(weighted))
    adjusted[order] = np.minimum.accumulate(weighted[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted


def _evidence(members: pd.DataFrame, vectors: Vectors, filer: NDArray, compared: NDArray[np.bool_]) -> NDArray:
    """A filer's n near-copies within a year count as 1 + ln n, since it made one decision and not n."""
    days = members["publication_date"].to_numpy("datetime64[D]").astype(int)
    rows, copies = np.flatnonzero(compared), np.ones(len(members))
    blocks = pd.DataFrame({"filer": filer[rows], "label": members["label"].to_numpy()[rows]})
    for places in blocks.groupby(["filer", "label"]).indices.values():
        if len(places) == 1:
            continue
        for start in range(0, len(places), _ROWS_AT_ONCE):
            own = rows[places[start : start + _ROWS_AT_ONCE]]
            others = rows[places[max(start - _ROWS_AT_ONCE, 0) : start + 2 * _ROWS_AT_ONCE]]
            near = (vectors[own] @ vectors[others].T > _NEAR_COPY) & (abs(days[own, None] - days[others]) < _BATCH_DAYS)
            copies[own] = np.maximum(near.sum(axis=1), 1)
    return compared * (1 + np.log(copies)) / copies


def _largest_filing_excess(groups: csr_array, comparison: Comparison, side: NDArray[np.bool_]) -> NDArray:
    """By how much each group's largest filing of one quarter exceeds twice the next less one, or one document."""
    filings = (groups * (comparison.evidence * side)).tocsr() @ one_hot(comparison.filing).T
    rows = np.repeat(np.arange(filings.shape[0]), np.diff(filings.indptr))
    sizes = np.append(filings.data[np.lexsort((-filings.data, rows))], [0, 0])
    starts, counts = filings.indptr[:-1], np.diff(filings.indptr)
    largest, second = sizes[starts] * (counts > 0), sizes[starts + 1] * (counts > 1)
    return np.maximum(largest - np.maximum(2 * second - 1, 1), 0)
