import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics as reference

from techtrend.analysis.learning import metrics
from techtrend.analysis.learning.splits import even_edges, walk_forward

ACTUAL, PREDICTED = np.random.default_rng(0).normal(size=(2, 200))


@pytest.mark.parametrize(
    ("ours", "theirs", "as_calls"),
    [
        (metrics.mae, reference.mean_absolute_error, False),
        (metrics.mse, reference.mean_squared_error, False),
        (metrics.rmse, reference.root_mean_squared_error, False),
        (metrics.r2, reference.r2_score, False),
        (metrics.accuracy, reference.accuracy_score, True),
        (metrics.mcc, reference.matthews_corrcoef, True),
        (metrics.brier, reference.brier_score_loss, True),
    ],
)
def test_measures_agree_with_scikit_learn(ours, theirs, as_calls):
    pair = (ACTUAL > 0, PREDICTED > 0) if as_calls else (ACTUAL, PREDICTED)
    assert ours(*pair).value == pytest.approx(theirs(*pair))


def test_worked_cases():
    assert metrics.pinball([2], [[-1, 0, 1]]).value == pytest.approx((0.3 + 1 + 0.9) / 3)
    assert metrics.coverage([0, 5, np.nan], -1, 1).value == 0.5
    assert metrics.mpe([10, 0], [9, 1]).value == pytest.approx(10)
    assert metrics.mase([3, 3], [1, 2], [2, 1]).value == 1
    assert metrics.mcc([True, False], True).value == 0
    assert metrics.mae([4], [3]).over(metrics.mae([4], [0])).value == 0.25
    assert metrics.score_rows("task", "subject", {"model": {"mae": metrics.mae([], [])}}, []).empty


def test_cases_that_move_together_widen_the_interval():
    years = np.repeat(np.arange(10), 20)
    measure = metrics.mean(ACTUAL[years])
    (low, high), (naive_low, naive_high) = measure.interval(years), measure.interval(np.arange(200))
    assert low < measure.value < high
    assert high - low > 3 * (naive_high - naive_low)


def test_walk_forward_purges_outcomes_that_fall_in_the_test_period():
    made = np.arange("2020-01-01", "2020-01-21", dtype="datetime64[D]")
    first, second = walk_forward(made, made + np.timedelta64(3, "D"), even_edges(made, 2, first=0.5))
    spans = [str(made[rows][end]) for fold in (first, second) for rows in (fold.train, fold.test) for end in (0, -1)]
    assert spans[:4] == ["2020-01-01", "2020-01-07", "2020-01-11", "2020-01-15"]
    assert spans[4:] == ["2020-01-01", "2020-01-12", "2020-01-16", "2020-01-20"]


def test_scoring_and_splitting_need_no_torch():
    modules = "techtrend.analysis.learning.metrics, techtrend.analysis.learning.splits"
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True)
