"""Forecasts beside what followed, scored against the naive rules."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from techtrend.analysis.learning.metrics import Measure, accuracy, mae, mcc, mse, score_rows
from techtrend.analysis.learning.skill import beats_baseline
from techtrend.analysis.next_day.panel import DailyPanel
from techtrend.analysis.next_day.strategy import performance, positions
from techtrend.core.tables.runs import SCORES

ALL = "all"
_FEWEST_DAYS_TO_SHOW_SKILL = 40


def days_of(panel: DailyPanel, forecasts: np.ndarray, cost: float) -> pd.DataFrame:
    """The panel's test rows, with the forecast and the position that it leads to."""
    days = panel.rows.assign(expected_return=forecasts, origin_date=panel.rows["date"]).iloc[panel.tested]
    long = positions(days, cost)
    return days.assign(long=long, position=np.where(long, "long", "flat"), actual_return=days["actual"])


def ended(days: pd.DataFrame) -> pd.DataFrame:
    return days[days["actual"].notna()]


def subjects(days: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield ALL, days
    yield from ((str(ticker), own) for ticker, own in days.groupby("ticker"))


def weeks(days: pd.DataFrame) -> np.ndarray:
    """Each row's week. Shares move together and volatile days cluster, so a week counts as one observation."""
    return days["target_date"].dt.to_period("W").astype("int64").to_numpy()


def measures(actual: np.ndarray, expected: np.ndarray) -> dict[str, Measure]:
    """A day with no change is not a rise."""
    rose, called = actual > 0, expected > 0
    errors = {"mae": mae(actual, expected), "mse": mse(actual, expected)}
    relative = errors["mse"].over(mse(actual, 0))
    return {"accuracy": accuracy(rose, called), "mcc": mcc(rose, called), **errors, "mse_ratio": relative}


def baselines(actual: np.ndarray) -> dict[str, dict[str, Measure]]:
    """Always-up gives no size, and no-change no direction."""
    rose = actual > 0
    return {
        "always-up": {"accuracy": accuracy(rose, True), "mcc": mcc(rose, np.ones(len(rose)))},
        "no-change": {"mae": mae(actual, 0), "mse": mse(actual, 0)},
    }


def record_scores(task: str, days: pd.DataFrame) -> pd.DataFrame:
    frames = []
    for subject, own in subjects(ended(days)):
        actual = own["actual"].to_numpy()
        models = {"outlook": measures(actual, own["expected_return"].to_numpy()), **baselines(actual)}
        frames.append(score_rows(task, subject, models, weeks(own)))
    return pd.concat(frames, ignore_index=True)


def comparison_scores(task: str, days: pd.DataFrame, forecasts: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Each variant's forecasts for `days`. `mse_change` is against the first variant, which shows what each adds."""
    known = days["actual"].notna().to_numpy()
    actual = days["actual"].to_numpy()[known]
    models = {name: measures(actual, expected[known]) for name, expected in forecasts.items()}
    first = next(iter(models.values()))["mse"]
    for own in models.values():
        ratio = own["mse"].over(first)
        own["mse_change"] = Measure(ratio.terms, lambda *means, of=ratio.combine: of(*means) - 1)
    return score_rows(task, ALL, models | baselines(actual), weeks(days[known]))


def strategy_scores(task: str, days: pd.DataFrame, cost: float) -> pd.DataFrame:
    rows = [
        (task, subject, model, metric, value, own["target_date"].nunique(), np.nan, np.nan)
        for subject, own in subjects(days[days["target_date"].notna()])
        for model, long in (("long-or-flat", own["long"]), ("buy-and-hold", pd.Series(1.0, own.index)))
        for metric, value in performance(own, long, cost).items()
    ]
    return pd.DataFrame(rows, columns=SCORES.column_names)


def verdict(days: pd.DataFrame) -> dict[str, object]:
    """Skill is shown where the forecasts beat always-up in direction, and no-change in squared error."""
    days = ended(days)
    if days.empty:
        return {"days": 0, "skill_shown": False, "statement": "No skill shown: it has no record yet."}
    actual, expected, count = days["actual"], days["expected_return"], days["target_date"].nunique()
    right, rose = (expected > 0) == (actual > 0), actual > 0
    gains = (right.astype(int) - rose, actual**2 - (actual - expected) ** 2)
    shown = count >= _FEWEST_DAYS_TO_SHOW_SKILL and all(beats_baseline(gain, weeks(days)) for gain in gains)
    ratio, last = mse(actual, expected).over(mse(actual, 0)).value, days["target_date"].max()
    statement = (
        f"{'Skill shown' if shown else 'No skill shown'}: over {count} trading days to {last:%Y-%m-%d}"
        f" the next day's direction was right {right.mean():.1%} of the time, against {rose.mean():.1%} for always-up,"
        f" and the squared error was {ratio:.3f} times that of no-change."
    )
    return {
        "days": count,
        "accuracy": right.mean(),
        "always_up_accuracy": rose.mean(),
        "skill_shown": shown,
        "statement": statement,
    }
