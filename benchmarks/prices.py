"""The figures of docs/prices.md.

    TECHTREND_TEST_DATA=... python -m benchmarks.prices [backtest] [simulations] [paper] [scale] [--keep DIR]

With no part named, all run. `--keep` holds the homes, so that an interrupted run resumes.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import techtrend
from benchmarks.cost import cost
from techtrend.analysis.learning import metrics
from techtrend.analysis.prices.bands import BAND_COLUMNS, NORMAL_BAND, score_forecasts
from techtrend.analysis.prices.history import YEAR
from techtrend.analysis.prices.panel import Pool
from techtrend.analysis.prices.pooled import train_pooled
from techtrend.core.settings.prices import PriceSettings
from tests.prices.markets import histories, market

PRICES = Path(os.environ["TECHTREND_TEST_DATA"]) / "prices"


def backtest(home):
    techtrend.ingest("prices", PRICES / "tech", home=home)
    result = techtrend.backtest_prices(since=2009, until=2021, home=home)
    show("Every share with a year of history", result.scores)
    print(result.weights.pivot(index="trained_to", columns="horizon_days", values="weight").to_string())

    # The same cases for every model, and a baseline with none of our refinements.
    prices = techtrend.sql("SELECT * FROM prices", home=home).to_frame().astype({"date": "datetime64[s]"})
    by_ticker = prices.sort_values("date").groupby("ticker")
    returns = by_ticker["adj_close"].transform(lambda closes: np.log(closes).diff())
    prices["volatility"] = returns.groupby(prices["ticker"]).transform(lambda own: own.rolling(YEAR).std())
    prices["days"] = by_ticker.cumcount()
    year = result.forecasts[result.forecasts["horizon_days"] == YEAR]
    year = year.merge(prices, left_on=["ticker", "origin_date"], right_on=["ticker", "date"])
    year = year[year["days"] >= 4 * YEAR]
    outlook = year[year["model"] == "outlook"]
    band = 0.08 + np.sqrt(YEAR) * outlook[["volatility"]].to_numpy() * NORMAL_BAND
    plain = outlook.assign(model="plain band", p_up=np.nan, **dict(zip(BAND_COLUMNS, np.expm1(band).T, strict=True)))
    show("Shares with four years of history", score_forecasts("", pd.concat([year, plain])))
    actual = np.log1p(outlook["actual_return"].to_numpy())
    ratio = metrics.pinball(actual, np.log1p(outlook[BAND_COLUMNS])).over(metrics.pinball(actual, band))
    low, high = ratio.interval(outlook["origin_date"].dt.year)
    print(f"The outlook's pinball loss over the plain band's: {ratio.value:.3f} ({low:.3f} to {high:.3f})")
    print(f"MAE of the best flat forecast, chosen in hindsight: {metrics.mae(actual, np.median(actual)).value:.3f}")


def simulations(_home):
    """How often skill is reported in synthetic markets of several sizes and drifts, without a signal and with one."""
    shapes = [(1, 20, 0.0, 0.0), (4, 8, 0.3, 0.5), (8, 12, 0.0, 0.5), (30, 16, -0.1, 0.0), (20, 12, 0.08, 0.7)]
    for signal, markets in ((0.1, 5), (0.0, 20)):
        weights = []
        for seed in range(200, 200 + markets):
            pool = Pool(histories(market(seed, *shapes[seed % len(shapes)], signal=signal)), 0.08)
            weights.append([skill.weight for skill in train_pooled(pool, PriceSettings(), 0, {}).skills])
            print(f"  seed {seed}: weights {weights[-1]}", flush=True)
        shown = (np.array(weights) > 0).sum(axis=0)
        print(f"Planted signal {signal}: of {markets} markets, skill shown at 1, 3 and 12 months in {shown}")


def paper(home):
    techtrend.ingest("prices", PRICES / "samsung" / "2022-05", home=home)
    result = techtrend.forecast(preset="paper", as_of="2021-12-31", home=home)
    print(result.models.drop(columns="ticker").round(3).to_string(index=False))
    print(*result.calls["statement"], *result.notices, sep="\n")
    os.environ["TECHTREND_PRICES__PATH_DAYS"] = "50"
    shorter = techtrend.forecast(models="elastic-net", preset="paper", as_of="2021-12-31", home=home).models
    print("50 days ahead", shorter[shorter["approach"] == "multivariate"].round(3).to_string(index=False), sep="\n")


def scale(home):
    """The whole `forecast` command on synthetic shares of twenty years."""
    for shares in (50, 500):
        (folder := home / str(shares)).mkdir(parents=True, exist_ok=True)
        market(0, shares, 20).to_parquet(folder / "prices.parquet")
        techtrend.ingest("prices", folder / "prices.parquet", home=folder)
        print(f"{shares} shares: {cost('forecast', '--as-of', '2023-12-29', '--home', folder)}")


def show(title, scores):
    cells = scores.assign(
        cell=[f"{row.value:.3f} ({row.value_low:.3f} to {row.value_high:.3f})" for row in scores.itertuples()]
    )
    table = cells.pivot(index=["subject", "model", "cases"], columns="metric", values="cell")
    print(f"\n{title}\n{table.fillna('').to_string()}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (backtest, simulations, paper, scale)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            parts[name]((arguments.keep or Path(scratch)) / name)
