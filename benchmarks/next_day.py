"""The figures of docs/next-day.md.

    TECHTREND_TEST_DATA=... python -m benchmarks.next_day [sentiment] [stocknet] [three] [paper] [regime] [--keep DIR]

With no part named, all run. `--keep` holds the homes, and with them the embeddings and the sentiment model.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import techtrend
from techtrend.analysis.sentiment.examples import RULES, rule_classes
from techtrend.analysis.sentiment.model import macro_f1
from techtrend.core.tables.market_inputs import LABELS
from tests.next_day import markets

DATA = Path(os.environ["TECHTREND_TEST_DATA"])
TRAIN = DATA / "sentiment" / "finance-tweets-train.parquet"
THREE = {"tickers": ["AAPL", "MSFT", "META"], "since": "2015-01-01", "until": "2019-12-31"}


def sentiment(home):
    valid = pd.read_parquet(DATA / "sentiment" / "finance-tweets-valid.parquet")
    # Each gets a time of its own, by which its label is found again. The label itself is never loaded.
    valid["created_at"] = pd.date_range("2020-01-01", periods=len(valid), freq="min")
    valid[["created_at", "text"]].to_parquet(home / "unlabelled.parquet")
    techtrend.ingest("tweets", TRAIN, home / "unlabelled.parquet", home=home)
    result = techtrend.sentiment(home=home)
    show(result.scores)
    scored = result.tweets.merge(valid, on="created_at", suffixes=("", "_given"))
    actual = scored["label_given"].map({0: 0, 2: 1, 1: 2}).to_numpy()
    calls = {
        f"label, by {result.model['classifier'][0]}": scored["label"].map(LABELS.index).to_numpy(),
        "sentiment cut at 1/3": np.digitize(scored["sentiment"], [-1 / 3, 1 / 3]),
        **{rule: rule_classes(rule, scored["text"]) for rule in RULES},
    }
    for name, called in calls.items():
        measure = macro_f1(actual, called)
        low, high = measure.interval(np.arange(len(actual)))
        print(f"{name}: macro-F1 {measure.value:.3f} ({low:.3f} to {high:.3f}) on {measure.cases} held-out tweets")


def stocknet(home):
    techtrend.ingest("tweets", TRAIN, DATA / "stocknet" / "tweets.parquet", home=home)
    load(home, DATA / "stocknet" / "prices")
    report(techtrend.backtest_next_day(since="2015-10-01", until="2015-12-31", home=home))


def three(home):
    load(home, DATA / "prices" / "tech")
    report(techtrend.backtest_next_day(**THREE, home=home))


def paper(home):
    """The published method with a far smaller network: from 2015 to 2018, tested on 2019."""
    load(home, DATA / "prices" / "tech")
    smaller = {"lstm_units": (32, 32), "epochs": 40, "patience": 8, "history_days": 1040}
    report(techtrend.backtest_next_day(**THREE | {"since": "2019-01-01"}, settings=smaller, preset="paper", home=home))


def regime(home):
    """Synthetic. The seeds are not the one on which the online learning rate was chosen."""
    trainings = ("frozen", "retrain", "sliding", "online")
    runs = [pd.DataFrame(markets.regime_errors("lstm", trainings, seed)) for seed in (1, 2, 3)]
    print("Squared error over no-change, in each quarter after the change\n", (sum(runs) / len(runs)).T.round(2))
    for shares in (1, 12):
        panel = markets.panel_of([markets.echoing(f"S{seed}", [0] * 1250, seed) for seed in range(shares)], 1240)
        update, retrain = markets.update_and_retrain_seconds(panel, markets.spec_for(panel))
        print(f"{shares} shares, five years: a day's update costs 1/{retrain / update:.0f} of a retrain")


def load(home, prices):
    for kind, path in {"prices": prices, "macro": DATA / "macro", "earnings": DATA / "earnings"}.items():
        techtrend.ingest(kind, path, home=home)


def report(result):
    scores = result.scores
    show(scores if scores["subject"].nunique() <= 4 else scores[scores["subject"] == "all"])
    for row in result.subsets.itertuples():
        print(row.subject, row.method, "(chosen)" * row.chosen, *row.features)
    print(result.verdict)


def show(scores):
    cells = [
        f"{row.value:.4g}"
        + (f" ({row.value_low:.3g} to {row.value_high:.3g})" if row.value_high > row.value_low else "")
        for row in scores.itertuples()
    ]
    for task, own in scores.assign(cell=cells).groupby("task", sort=False):
        table = own.pivot_table("cell", ["subject", "model"], "metric", aggfunc="first", sort=False)
        print(f"\n{task}, {own['cases'].max()} cases\n{table.fillna('').to_string()}")


def main():
    parts = {part.__name__: part for part in (sentiment, stocknet, three, paper, regime)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            home = (arguments.keep or Path(scratch)) / name
            home.mkdir(parents=True, exist_ok=True)
            print(f"\n=== {name}", flush=True)
            parts[name](home)


if __name__ == "__main__":
    main()
