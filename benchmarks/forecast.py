"""Replays every history in $TECHTREND_TEST_DATA, trains the trend forecast, and scores it on histories it has not seen.

    python -m benchmarks.forecast --cache FOLDER --model ridge    # try a feature; seconds, once the cache is filled
    python -m benchmarks.forecast --cache FOLDER                  # let the three contenders compete
    python -m benchmarks.forecast --cache FOLDER --final          # also score the four histories that are set aside
    python -m benchmarks.forecast --cache FOLDER --write          # and store the winner's weights and its record

Features are computed again when their code changes. After a change to the clusters, the findings or the graders, delete
FOLDER/histories.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import forecast_training as training
from benchmarks.histories import histories
from benchmarks.origins import FIRST_RANKING, origins
from techtrend.analysis.forecast.features import BASELINES, FEATURES
from techtrend.analysis.forecast.model import WEIGHTS, Network
from techtrend.analysis.learning.metrics import mean
from techtrend.analysis.trends.grading import CALLS, OURS, RANDOM, callable_trends, forecast_measures, top_calls
from techtrend.core.forecast_record import RECORD, ForecastRecord

_DATE = ["history", "shuffled", "call_date", "kind"]


def replayed(chosen):
    """A row for each group that had a share to forecast, at each date of each history, real and shuffled."""
    tables = [
        origin.table().assign(
            history=history.name,
            documents=history.kind,
            set_aside=history.set_aside,
            shuffled=shuffled,
            call_date=origin.day,
        )
        for history in chosen
        for shuffled in (False, True)
        for origin in origins(history, shuffled)
    ]
    return pd.concat(tables).query("documents_before > 0 and recent_documents > 0").reset_index(drop=True)


def calls_of(table, rivals):
    """Each model's top five at each date that has more than five trends to choose from."""
    ranked = table.assign(rank=table["p_new_high"].rank(ascending=False, method="first"))
    by_date = (callable_trends(rows) for _, rows in ranked.groupby(_DATE))
    return pd.concat(
        top_calls(rows, rows[rivals]).assign(**rows[["history", "documents", "set_aside", "shuffled"]].iloc[0])
        for rows in by_date
        if len(rows) > CALLS
    )


def subsets(table):
    named = {"all": table, **dict(list(table.groupby("documents")))}
    if table["set_aside"].any():
        named |= {"in development": table[~table["set_aside"]], "set aside": table[table["set_aside"]]}
    return named


def rates(calls, grader="hit"):
    """By model: the mean of the histories' own hit rates."""
    return calls.groupby(["model", "history"], sort=False)[grader].mean().groupby("model", sort=False).mean()


def show(title, rows):
    print(f"\n{title}\n{pd.DataFrame(rows).to_string(float_format='{:.3f}'.format)}")


def show_calls(title, calls, grader):
    found = {name: rates(rows, grader) for name, rows in subsets(calls).items()}
    show(title, found)
    for rival in (RANDOM, FIRST_RANKING):
        ratios = []
        for name, rows in subsets(calls).items():
            own = rows.pivot_table(grader, "history", "model")
            ratio = mean(own[OURS]).over(mean(own[rival]))
            ratios.append("{} {:.2f} ({:.2f} to {:.2f})".format(name, ratio.value, *ratio.interval(own.index)))
        print(f"  Over {rival}, with 90% intervals over histories: {'; '.join(ratios)}")


def calibration_of(rows):
    """Each pooled, and with every history counting alike. Brier skill is over the other histories' base rate."""
    measures = forecast_measures(rows, rows["base_rate"])
    own = [forecast_measures(one, one["base_rate"]) for _, one in rows.groupby("history")]
    errors = np.mean([one["relative_brier"].terms.mean(axis=1) for one in own], axis=0)
    return {
        "groups": len(rows),
        "in range": measures["range_coverage"].value,
        "by history": np.mean([one["range_coverage"].value for one in own]),
        "mean chance": rows["p_new_high"].mean(),
        "new highs": rows["hit"].mean(),
        "Brier skill": 1 - measures["relative_brier"].value,
        "skill by history": 1 - errors[0] / errors[1],
    }


def show_calibration(real, trends):
    parts = {f"trends, {name}": rows for name, rows in subsets(trends).items()}
    for documents, rows in trends.groupby("documents"):
        thirds = pd.qcut(rows["documents_before"].rank(method="first"), 3, ["smallest", "middle", "largest"])
        parts |= {f"trends, {documents}, {third} third": own for third, own in rows.groupby(thirds)}
    others = {
        "trends too small to call": real[(real["kind"] == "trend") & ~real.index.isin(trends.index)],
        "sub-topics": real[real["kind"] == "subtopic"],
        "trends and sub-topics that are findings": real[real["is_finding"] & (real["kind"] != "phrase")],
        "phrase findings": real[real["kind"] == "phrase"],
    }
    parts |= {f"{name}, {kind}": rows for name, table in others.items() for kind, rows in table.groupby("documents")}
    show("Ranges and chances", pd.DataFrame({name: calibration_of(rows) for name, rows in parts.items()}).T)
    bands = trends.groupby(pd.cut(trends["p_new_high"], [0, 0.1, 0.2, 0.3, 0.5, 1], include_lowest=True))
    show("Trends by their chance", bands.agg(trends=("hit", "size"), said=("p_new_high", "mean"), hit=("hit", "mean")))


def report(table):
    """Prints the figures, and gives the record that ships with the weights."""
    calls = calls_of(table[table["kind"] == "trend"], [FIRST_RANKING, *BASELINES, *FEATURES])
    seeds = calls_of(table[table["kind"].str.startswith("seed")], [FIRST_RANKING])
    real, real_calls = table[~table["shuffled"]], calls[~calls["shuffled"]]
    show_calls("New highs among the top five", real_calls, "hit")
    show_calls("The same, by key phrases", real_calls, "phrase_hit")
    show_calls("The same, of three other seeds' clusters", seeds[~seeds["shuffled"]], "hit")
    shuffled = calls[calls["shuffled"]]
    controls = {"new highs": rates(shuffled), "by key phrases": rates(shuffled, "phrase_hit")}
    show("With shuffled dates", controls | {"other seeds": rates(seeds[seeds["shuffled"]])})
    show("By history", real_calls.pivot_table("hit", "history", "model")[[OURS, FIRST_RANKING, RANDOM]])
    trends = callable_trends(real[real["kind"] == "trend"].assign(rank=1))
    show_calibration(real, trends)
    return {
        name: ForecastRecord(
            histories=rows["history"].nunique(),
            calls=int((rows["model"] == OURS).sum()),
            hit_rate=round(rates(rows)[OURS], 3),
            random_rate=round(rates(rows)[RANDOM], 3),
            range_coverage=round(calibration_of(subsets(trends)[name])["by history"], 3),
        )
        for name, rows in subsets(real_calls.assign(set_aside=False)).items()
    }


def write(fit, table, outputs, record):
    """The shipped weights are fitted on every history."""
    network = fit(table)
    if not isinstance(network, Network):
        raise SystemExit("The boosted trees won, and techtrend/analysis/forecast/model.py cannot apply trees yet.")
    by_kind = table.groupby("documents")
    calibrations = {kind: training.calibrate(rows, outputs.loc[rows.index].to_numpy()) for kind, rows in by_kind}
    WEIGHTS.write_text(json.dumps({"network": network, "calibrations": calibrations}, default=asdict) + "\n")
    RECORD.write_text(json.dumps(record, default=asdict, indent=2) + "\n")


def main(options):
    final = options.final or options.write
    table = replayed(one for one in histories(options.cache.resolve()) if final or not one.set_aside)
    train = table[~table["shuffled"] & ~table["set_aside"]]
    fits = {name: make(train) for name, make in training.CONTENDERS.items() if options.model in (None, name)}
    losses = pd.Series({name: training.quantile_loss(fit, train) for name, fit in fits.items()})
    print(f"Pinball loss on unseen histories, {len(train):,} groups\n{losses.to_string()}")
    fit = fits[losses.idxmin()]
    outputs = training.unseen_outputs(fit, train, table)
    record = report(training.unseen_forecasts(train, table, outputs))
    if options.write:
        write(fit, table[~table["shuffled"]], outputs, record)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model", choices=training.CONTENDERS)
    parser.add_argument("--final", action="store_true")
    parser.add_argument("--write", action="store_true")
    main(parser.parse_args())
