import itertools

import numpy as np
import pandas as pd
import pytest

from techtrend.analysis.news.kleinberg import Spans, kleinberg, kleinberg_levels
from techtrend.analysis.news.macd import burstiness, macd
from techtrend.analysis.news.timeline import Cells, period_for


def cells_of(counts, totals):
    counts, totals = np.atleast_2d(counts), np.asarray(totals, dtype=float)
    term, period = np.nonzero(counts)
    through = totals.cumsum()[period]
    share = (counts.sum(axis=1) / totals.sum())[term]
    return Cells(term, period, counts[term, period], through - totals[period], through, share, np.arange(len(term)))


def paths_of(spans: Spans, cells, shape):
    paths, weights = np.zeros(shape, dtype=int), np.zeros(shape[0])
    for first, last, weight in zip(*spans, strict=True):
        paths[cells.term[first], cells.period[first] : cells.period[last] + 1] = 1
        weights[cells.term[first]] += weight
    return paths, weights


def brute_force(counts, totals, ratio, gamma):
    usual = counts.sum() / totals.sum()
    costs = [-(counts * np.log(p) + (totals - counts) * np.log(1 - p)) for p in (usual, min(ratio * usual, 0.9999))]
    paths = np.array(list(itertools.product((0, 1), repeat=len(counts))))
    rises = (np.diff(paths, prepend=0) == 1).sum(axis=1)
    best = paths[(np.where(paths, costs[1], costs[0]).sum(axis=1) + rises * gamma * np.log(len(counts))).argmin()]
    return best, best @ (costs[0] - costs[1])


def random_counts(random, terms, periods):
    totals = random.integers(5, 60, periods)
    rates = random.choice([0, 0.02, 0.1, 0.5], (terms, periods)) * random.uniform(0.2, 1.6, (terms, 1))
    counts = random.binomial(totals, rates)
    return counts[counts.any(axis=1)], totals


def test_the_worked_case():
    cells = cells_of([0, 2, 1, 6, 7, 2, 8, 7, 2, 1], [9, 11, 12, 10, 10, 8, 12, 10, 13, 11])
    paths, weights = paths_of(kleinberg(cells, 10, ratio=2, gamma=1), cells, (1, 10))
    assert "".join(map(str, paths[0])) == "0001101100"
    assert weights[0] == pytest.approx(9.298, abs=0.001)


@pytest.mark.parametrize(("ratio", "gamma"), [(2, 1), (1.3, 0.2), (6, 1), (24, 2)])
def test_kleinberg_finds_the_cheapest_of_all_paths_for_every_term(ratio, gamma):
    counts, totals = random_counts(np.random.default_rng(1), 150, 10)
    cells = cells_of(counts, totals)
    paths, weights = paths_of(kleinberg(cells, 10, ratio, gamma), cells, counts.shape)
    expected = [brute_force(row, totals, ratio, gamma) for row in counts]
    assert paths.any()
    np.testing.assert_array_equal(paths, [path for path, _ in expected])
    np.testing.assert_allclose(weights, [weight for _, weight in expected], atol=1e-9)


def test_several_ratios_cover_what_each_covers():
    counts, totals = random_counts(np.random.default_rng(2), 100, 30)
    cells = cells_of(counts, totals)
    each = [paths_of(kleinberg(cells, 30, ratio, 1), cells, counts.shape) for ratio in (2, 6)]
    paths, weights = paths_of(kleinberg_levels(cells, 30, (2, 6), 1), cells, counts.shape)
    np.testing.assert_array_equal(paths, each[0][0] | each[1][0])
    assert (weights >= np.maximum(each[0][1], each[1][1]) - 1e-9).all()


@pytest.mark.parametrize(
    ("counts", "totals", "expected"),
    [
        ([0, 0, 0], [5, 5, 5], "000"),
        ([3], [10], "0"),
        ([5, 5, 5], [5, 5, 5], "000"),
        ([30, 1, 1, 1], [100] * 4, "1000"),
        ([1000, 1000, 9000, 1000], [10**6] * 4, "0010"),
    ],
)
def test_extremes(counts, totals, expected):
    cells = cells_of(counts, totals)
    paths, _ = paths_of(kleinberg_levels(cells, len(totals), (2,), 1), cells, (1, len(totals)))
    assert "".join(map(str, paths[0])) == expected


def test_macd_is_the_published_formula_term_by_term():
    counts, totals = random_counts(np.random.default_rng(3), 40, 30)
    cells, shares = cells_of(counts, totals), pd.DataFrame((counts / totals).T)

    def average(frame, span):
        return frame.ewm(span=span, adjust=False).mean()

    line = average(shares, 6) - average(shares, 12)
    expected = ((line - average(line, 3)) / np.sqrt(average(shares, 3).max())).to_numpy()
    np.testing.assert_allclose(burstiness(shares.to_numpy()), expected, atol=1e-12)

    wanted = []
    for term, rise in enumerate(expected.T):
        for positive, run in itertools.groupby(range(30), lambda period, rise=rise: rise[period] > 1e-12):
            periods = list(run)
            seen = [period for period in periods if counts[term, period]]
            span = slice(seen[0], seen[-1] + 1) if seen else slice(0)
            if positive and counts[term, span].sum() > totals[span].sum() * counts[term].sum() / totals.sum():
                wanted.append((term, seen[0], seen[-1], rise[periods].sum()))
    (first, last, weight), _ = macd(cells, 30)
    assert len(wanted) > 50
    np.testing.assert_allclose(np.c_[cells.term[first], cells.period[first], cells.period[last], weight], wanted)


@pytest.mark.parametrize(("every_hours", "days"), [(1, 1), (12, 7), (72, 28)])
def test_periods_follow_the_density(every_hours, days):
    assert period_for(np.arange(0, 24 * 1000, every_hours) // 24, 10) == days
