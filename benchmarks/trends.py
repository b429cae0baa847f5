"""Measures the patent trends on the public files in $TECHTREND_TEST_DATA, with the peers beside them.

    python -m benchmarks.trends [clusters phrases stability]    # these three by default
    python -m benchmarks.trends clusters phrases --paper    # adds the published recipe, which takes many minutes

With --peers .venv-peers/bin/python, which `make bench` builds, BERTopic is scored too.
Pass --cache FOLDER to keep the embeddings between runs.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import zipfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from nltk.stem import PorterStemmer
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

import techtrend
from techtrend.core.documents import PATENTS
from techtrend.core.settings import Settings
from techtrend.pretrained.encoder import CachedEncoder
from techtrend.tasks.documents.reading import read_corpus
from techtrend.tasks.runtime.context import open_run

SEEDS = range(5)


def data(path):
    return Path(os.environ["TECHTREND_TEST_DATA"]) / path


@cache
def nvidia():
    patents = pd.read_parquet(data("patents/nvidia.parquet")).sort_values(["publication_date", "patent_id"])
    return patents.dropna(subset="abstract").drop_duplicates("abstract")


@contextmanager
def new_home(options, patents=None, **settings):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "cache").symlink_to(options.cache)
        (home / "techtrend.toml").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        if patents is not None:
            load(home, patents)
        yield home


def load(home, patents):
    patents.to_parquet(home / "patents.parquet")
    techtrend.ingest("patents", home / "patents.parquet", home=home)


def clusters(options):
    patents = nvidia().tail(1678)
    group = patents.set_index("patent_id")["cpc"].dropna().map(lambda symbols: symbols[0].split("/")[0])
    print(f"AMI with the first CPC main group, newest {len(patents):,} distinct Nvidia abstracts")

    def show(name, runs):
        scores = [adjusted_mutual_info_score(group, pd.factorize(run.reindex(group.index))[0]) for run in runs]
        assigned = np.mean([run.notna().sum() / len(patents) for run in runs])
        found = np.mean([run.nunique() for run in runs])
        print(f"  {name}: {np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f}),", end=" ")
        print(f"{assigned:.1%} assigned, {found:.0f} clusters")

    def ours(seed, preset="default"):
        # The paper's two years of priority dates would leave most of these out, so they are all given today's.
        undated = patents.assign(cpc=None, priority_date=patents["publication_date"].max())
        with new_home(options, undated, seed=seed) as home:
            as_of = patents["publication_date"].max()
            members = techtrend.trends(all=True, home=home, preset=preset, as_of=as_of).trend_patents
        return members.set_index("patent_id")["trend_id"]

    show("techtrend", [ours(seed) for seed in SEEDS])
    texts = (patents["title"] + ". " + patents["abstract"]).tolist()
    vectors = CachedEncoder(Settings().encoder, options.cache)(texts)
    k_means = (KMeans(40, random_state=seed).fit_predict(vectors) for seed in SEEDS)
    show("K-means on MiniLM", [pd.Series(labels, patents["patent_id"]) for labels in k_means])
    if options.peers:
        with tempfile.TemporaryDirectory() as folder:
            patents.to_parquet(Path(folder, "patents.parquet"))
            peer = [options.peers, Path(__file__).parent / "peers/theirs.py", "bertopic", folder]
            subprocess.run(peer, check=True, capture_output=True)
            topics = pd.Series(json.loads(Path(folder, "theirs.json").read_text()), patents["patent_id"])
        show("BERTopic", [topics[topics >= 0]])
    if options.paper:
        show("the published recipe", [ours(0, "paper")])


def phrases(options):
    """The weights were fitted on the documents whose number leaves 1 when divided by 4. The others are scored."""
    stem = cache(PorterStemmer().stem)

    def stemmed(text):
        return " ".join(map(stem, re.findall(r"[a-z0-9]+", text.lower())))

    texts, keys = [], []
    with zipfile.ZipFile(data("keyphrases/Inspec.zip")) as archive:
        for name in sorted(archive.namelist()):
            if name.startswith("Inspec/docsutf8/") and name.endswith(".txt") and int(Path(name).stem) % 4 != 1:
                title, _, abstract = archive.read(name).decode().partition("\r\n")
                text = f"{' '.join(title.split())}\n{' '.join(abstract.split())}"
                listed = archive.read(f"Inspec/keys/{Path(name).stem}.key").decode().splitlines()
                whole = f" {stemmed(text)} "
                if present := {key for key in map(stemmed, listed) if key and f" {key} " in whole}:
                    texts.append(text)
                    keys.append(present)

    print(f"Inspec F1@10, stemmed, keys present in the text, {len(texts):,} documents")
    documents = pd.DataFrame({"text": texts, "abstract": texts, "publication_date": pd.Timestamp("2002-01-01")})
    recipe = {"phrase_rule": "published", "diversity": 0.3, "phrases": 10}
    methods = {"techtrend": {}}
    if options.paper:
        methods["the published recipe on MiniLM"] = {"patents": recipe}
        methods["the published recipe"] = {"patents": recipe, "encoder": Settings().under("paper").encoder}
    for name, changes in methods.items():
        with new_home(options) as home, open_run("benchmark", changes, home=home) as context:
            found = read_corpus(context, PATENTS, documents, ()).phrases
        guesses = [set(map(stemmed, own[:10])) for own in found]
        scores = [2 * len(guess & key) / (len(guess) + len(key)) for guess, key in zip(guesses, keys, strict=True)]
        print(f"  {name}: {np.mean(scores):.3f}")


def stability(options):
    print("After 5% more patents: trends that keep their id; old families that keep their trend")
    for name, patents in {"newest 1,678": nvidia().tail(1678), "all": nvidia()}.items():
        for more, order in {"later": patents, "random": patents.sample(frac=1, random_state=0)}.items():
            kept, old = [], round(len(patents) / 1.05)
            for seed in SEEDS[:3]:
                with new_home(options, order[:old], seed=seed) as home:
                    before = techtrend.trends(all=True, home=home).trend_patents.set_index("family_id")["trend_id"]
                    load(home, order[old:])
                    after = techtrend.trends(all=True, home=home).trend_patents.set_index("family_id")["trend_id"]
                kept.append(
                    [before.drop_duplicates().isin(after).mean(), (after.reindex(before.index) == before).mean()]
                )
            print(f"  Nvidia, {name}, {more} patents: {np.mean(kept, axis=0)[0]:.1%}; {np.mean(kept, axis=0)[1]:.1%}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (clusters, phrases, stability)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--paper", action="store_true")
    parser.add_argument("--peers", type=Path)
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.cache = (arguments.cache or Path(scratch)).resolve()
        arguments.cache.mkdir(parents=True, exist_ok=True)
        for measure in arguments.measures:
            measures[measure](arguments)
