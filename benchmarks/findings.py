"""Measures the findings on the public files in $TECHTREND_TEST_DATA, beside a plain count of phrases.

    python -m benchmarks.findings shuffled stability      # false findings, and steadiness
    python -m benchmarks.findings lists --out FOLDER      # material for a reader to label; see docs/findings.md

--sets NAME... keeps to some sets, and --cache FOLDER keeps the embeddings between runs.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binom
from sklearn.feature_extraction.text import CountVectorizer

import techtrend
from benchmarks.trends import data, new_home
from techtrend.core.edits import Edits
from techtrend.core.scope import Scope
from techtrend.tasks.documents.selection import select_documents, selection_of
from techtrend.tasks.runtime.context import open_run
from techtrend.tasks.trends.rank import rank_documents

# Each set's kind, files and as-of date. The last four played no part in shaping the method, and gave no labels.
SETS = {
    "Nvidia": ("patents", "patents/nvidia.parquet", "2024-12-31"),
    "nuclear": ("patents", "histories/patents/nuclear-g21.parquet", "2022-12-31"),
    "neural-networks": ("patents", "histories/patents/neural-network.parquet", "2018-12-31"),
    "drones": ("patents", "histories/patents/drones-derwent.parquet", "2017-12-31"),
    "CVPR": ("papers", "histories/papers/vision-cvpr-iccv.parquet", "2022-12-31"),
    "ACL": ("papers", "histories/papers/nlp-acl.parquet", "2019-12-31"),
    "autonomous-driving": ("patents", "histories/patents/autonomous-driving.parquet", "2021-12-31"),
    "drug-delivery": ("papers", "histories/papers/drug-delivery-jcr.parquet", "2020-12-31"),
    "AISTATS": ("papers", "histories/papers/ml-theory-aistats-colt.parquet", "2024-12-31"),
    "ECCV": ("papers", "histories/papers/vision-eccv.parquet", "2018-12-31"),
    "robotics": ("papers", "histories/papers/robotics-icra-iros.parquet", "2023-12-31"),
    "visualization": ("papers", "histories/papers/visualization-ieee-vis.parquet", "2016-12-31"),
    "NeurIPS": ("papers", "histories/papers/ml-neurips.parquet", "2018-12-31"),
    "US-grants": ("patents", "histories/patents/uspto-random-10k.parquet", "2018-12-31"),
    "baseball": ("patents", "histories/patents/baseball.parquet", "2017-12-31"),
    "energy-recovery": ("patents", "histories/patents/energy-recovery.parquet", "2022-12-31"),
    "pizza": ("patents", "histories/patents/pizza-fulltext-us.parquet", "2015-12-31"),
    "SIGGRAPH": ("papers", "histories/papers/graphics-siggraph.parquet", "2025-12-31"),
}
FIRST, SHOWN_TITLES = 5, 9


def shuffled(name, rank, documents, options):
    clear = 0
    for seed in range(options.runs):
        dates = documents["publication_date"].sample(frac=1, random_state=seed).to_numpy()
        mixed = documents.assign(publication_date=dates).sort_values("publication_date", kind="stable")
        clear += (rank(mixed).findings["confidence"] == "clear").any()
    print(f"{name}: with shuffled dates, {clear} of {options.runs} runs have a clear finding", flush=True)


def stability(name, rank, documents, options):
    """A finding is kept if one of the first five has its id, or shares half of the two findings' documents."""
    whole, kept = first_findings(rank(documents)), []
    for seed in range(options.runs):
        fewer = first_findings(rank(documents[np.random.default_rng(seed).random(len(documents)) > 0.03]))
        kept.append(
            sum(
                finding in fewer or any(len(own & other) >= len(own | other) / 2 for other in fewer.values())
                for finding, own in whole.items()
            )
        )
    print(f"{name}: after dropping 3%, {kept} of the first {len(whole)} findings are kept", flush=True)


def first_findings(ranking):
    ids = ranking.finding_documents.groupby("finding_id")["document_id"].agg(set)
    return {finding: ids[finding] for finding in ranking.findings["finding_id"].head(FIRST)}


def lists(name, rank, documents, options):
    """Writes our first gains with titles drawn at random, and both lists in one format and a random order."""
    ranking = rank(documents)
    gains = ranking.findings.query("direction == 'gained'")
    titles = ranking.finding_documents.query("period == 'recent'").merge(documents[["document_id", "title"]])
    titles = titles.sample(frac=1, random_state=0).groupby("finding_id")["title"].agg(list)
    names = {
        row.name: [title[:200] for title in titles[row.finding_id][:SHOWN_TITLES]]
        for row in gains.head(FIRST).itertuples()
    }
    ours = [f"{row.name.lower()}: {row.documents_before}, {row.documents_recent}" for row in gains.head(8).itertuples()]
    both = {"techtrend": ours, "screen": plain_screen(documents)[:8]}
    order = np.random.default_rng(list(name.encode())).permutation(list(both))
    shown = {"lists": dict(zip("AB", (both[who] for who in order), strict=True)), "names": names}
    options.out.mkdir(parents=True, exist_ok=True)
    for part, content in (*shown.items(), ("key", dict(zip("AB", order, strict=True)))):
        (options.out / f"{name}.{part}.json").write_text(json.dumps(content, indent=1, ensure_ascii=False))


def plain_screen(documents):
    """Phrases of two or three words in at least two titles: the last three years against the five before."""
    age = (documents["publication_date"].max() - documents["publication_date"]).dt.days / 365.25
    rows, recent = documents[age < 7.99], (age[age < 7.99] < 2.99).to_numpy()
    counter = CountVectorizer(ngram_range=(2, 3), stop_words="english", min_df=2, binary=True)
    uses = counter.fit_transform(rows["title"]).T.tocsr()
    now, ever = uses @ recent.astype(int), np.asarray(uses.sum(axis=1)).ravel()
    chosen = {}
    for term in np.argsort(binom.logsf(now - 1, ever, recent.mean()))[:200]:
        own = set(uses[term].indices)
        if all(len(own & other) < len(own) / 2 for other in chosen.values()):
            chosen[term] = own
    phrases = counter.get_feature_names_out()
    return [f"{phrases[term]}: {ever[term] - now[term]}, {now[term]}" for term in chosen]


def measure(name, measures, options):
    kind, path, as_of = SETS[name]
    as_of = (pd.Timestamp(as_of) - pd.DateOffset(years=options.years_earlier)).date()
    with new_home(options) as home:
        techtrend.ingest(kind, data(path), home=home)
        with open_run("benchmark", scope=Scope(everyone=True), home=home, as_of=as_of) as context:
            selection = selection_of(context)
            documents = select_documents(context, selection).query("used")
            # The last ten years hold both periods, and spare the time of reading the rest.
            documents = documents[documents["publication_date"] > pd.Timestamp(as_of) - pd.DateOffset(years=10)]
            for one in measures:
                one(name, lambda rows: rank_documents(context, selection.kind, rows, Edits())[1], documents, options)


if __name__ == "__main__":
    known = {one.__name__: one for one in (shuffled, stability, lists)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="+", choices=known)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--years-earlier", type=int, default=0)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path("findings-to-label"))
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.cache = (arguments.cache or Path(scratch)).resolve()
        for chosen_set in arguments.sets:
            measure(chosen_set, [known[one] for one in arguments.measures], arguments)
