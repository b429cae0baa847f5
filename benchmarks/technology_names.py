"""Fits the model that tells a specific technology's name from other phrases, and scores it on fields left out.

    python -m benchmarks.technology_names --cache FOLDER [--save]

It needs the public files in $TECHTREND_TEST_DATA. The rule by which the names were labelled is in docs/findings.md.
"""

import argparse
import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.linalg import block_diag, solve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.findings import measure
from techtrend.analysis.findings import specificity
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.trends.technologies import LABELS, WEIGHTS, anchor_kernel, kernel, last_words, word_features
from techtrend.pretrained.embedding import MINILM
from techtrend.pretrained.encoder import CachedEncoder

# The sets whose candidates were labelled, by the field that they are left out with. Related sets share many names.
FIELDS = {
    "computing": ["Nvidia", "visualization"],
    "language": ["ACL"],
    "learning": ["neural-networks", "CVPR", "ECCV", "AISTATS", "NeurIPS"],
    "medicine": ["drug-delivery"],
    "nuclear": ["nuclear"],
    "patents": ["US-grants"],
    "vehicles": ["drones", "autonomous-driving", "robotics"],
}
YEARS_EARLIER = (0, 3, 6)
# Every run solves for the anchors' weights, and more anchors add little.
_ANCHOR_NAMES, _ANCHOR_WORDS = 750, 200
_PENALTY_ON_NAMES, _PENALTY_ON_LAST_WORDS = 0.3, 2


def fit_names(labels, encoder):
    """The weights to store, and each name's score by a model that has seen no name from its field."""
    heads = pd.Series(last_words(labels["name"]))
    drawn = labels["name"].sample(_ANCHOR_NAMES, random_state=0)
    names = sorted({*drawn, *heads.value_counts().index[:_ANCHOR_WORDS]})
    anchors, words = encoder.rough(names), word_features(labels["name"])
    meanings = encoder(labels["name"].tolist()), encoder.rough(heads.tolist())
    inputs = np.hstack([*(kernel(vectors, anchors) for vectors in meanings), words])
    among, target = anchor_kernel(anchors), labels["label"].to_numpy()
    penalty = block_diag(_PENALTY_ON_NAMES * among, _PENALTY_ON_LAST_WORDS * among, np.eye(words.shape[1]))
    left, right = inputs.T @ inputs + penalty, inputs.T @ target
    unseen = np.zeros(len(labels))
    for rows in labels.groupby("field").indices.values():
        own = inputs[rows]
        unseen[rows] = own @ solve(left - own.T @ own, right - own.T @ target[rows], assume_a="pos")
    of_name, of_head, of_words = np.split(solve(left, right, assume_a="pos"), [len(names), 2 * len(names)])
    values = (among @ np.column_stack([of_name, of_head])).round(4).tolist()
    return {"words": of_words.round(4).tolist(), "anchors": dict(zip(names, values, strict=True))}, unseen.clip(0, 1)


def gather_candidates(options):
    """The features of every candidate of every run, with its `key` and `field`."""
    tables, features = [], specificity.name_features
    for field, sets in FIELDS.items():

        def recorded(named, *others, field=field):
            table = features(named, *others)
            tables.append(table.assign(key=named.rows["name"].map(phrase_key), field=field))
            return table

        for name, options.years_earlier in ((name, years) for name in sets for years in YEARS_EARLIER):
            with patch.object(specificity, "name_features", recorded):
                measure(name, [lambda _name, rank, documents, _options: rank(documents)], options)
    return pd.concat(tables, ignore_index=True)


def fit_features(table):
    """A label of 0.5 counts half on each side. A name counts by the root of its rows, and patents count double."""
    inputs = table.drop(columns=["key", "field", "label"])
    weights = table.groupby("key")["label"].transform("size") ** -0.5 * (1 + table["patents"])
    sides = np.repeat([1, 0], len(table)), np.r_[weights * table["label"], weights * (1 - table["label"])]
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=500).fit(np.vstack([inputs, inputs]), *sides)
    return pd.Series(model.coef_[0], inputs.columns).round(3)


def fit(candidates, encoder):
    labels = pd.read_csv(LABELS, keep_default_na=False)
    weights, unseen = fit_names(labels, encoder)
    known = labels.assign(name=unseen, key=labels["name"].map(phrase_key))[["key", "name", "label"]]
    table = candidates.drop(columns="name").merge(known, on="key")
    scores = pd.Series(0.0, table.index)
    for field, own in table.groupby("field"):
        fitted = fit_features(table[table["field"] != field])
        scores[own.index] = own[fitted.index] @ fitted
    # Nearly every single word is no technology, which would flatter any score.
    for patents, own in table.query("label != 0.5 and one_word == 0").groupby("patents"):
        alone, both = (roc_auc_score(own["label"], score) for score in (own["name"], scores[own.index]))
        print(f"{'patents' if patents else 'papers'}: AUC {both:.3f}, by the name alone {alone:.3f}, by chance 0.5")
    return {"features": fit_features(table).to_dict(), **weights}


def save(weights):
    Path(str(WEIGHTS)).write_text(json.dumps(weights, ensure_ascii=False).replace("], ", "],\n") + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cache", type=lambda folder: Path(folder).resolve(), required=True)
    parser.add_argument("--save", action="store_true", help="replace the weights that the package ships")
    arguments = parser.parse_args()
    found = fit(gather_candidates(arguments), CachedEncoder(MINILM, arguments.cache))
    if arguments.save:
        save(found)
