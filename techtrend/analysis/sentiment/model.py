"""Choosing a classifier by cross-validation, and scoring tweets with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from techtrend.analysis.learning.metrics import Measure, accuracy, score_rows
from techtrend.analysis.sentiment import classifiers
from techtrend.analysis.sentiment.classifiers import Arrays, Features
from techtrend.analysis.sentiment.examples import FOLDS, RULES, TrainingSet, rule_classes, text_keys
from techtrend.analysis.sentiment.text import lexicon_features, plain, terms
from techtrend.core.checkpoint import Checkpoint, CheckpointStore
from techtrend.core.interfaces import Encoder
from techtrend.core.progress import track
from techtrend.core.settings.sentiment import SentimentSettings
from techtrend.core.tables.market_inputs import LABELS

TASK, SUBJECT = "sentiment", "cross-validation"

_FITS = {"linear": classifiers.fit_linear, "network": classifiers.fit_network}
_SCORES = {"linear": classifiers.linear_scores, "network": classifiers.network_scores}
_CANDIDATES = {"linear": ("linear",), "network": ("network",), "both": ("linear", "network")}
_TEXTS_AT_ONCE = 10_000
_BLOCKS = 200


@dataclass(frozen=True)
class TrainingSetup:
    """All that training needs: the labelled texts, and how to turn a text into features."""

    training_set: TrainingSet
    settings: SentimentSettings
    encoder: Encoder
    seed: int

    def features(self, texts: Sequence[str], vocabulary: Sequence[str] | None = None) -> tuple[Features, list[str]]:
        rich = self.settings.features == "rich"
        # The empty term is in every text, so that a vocabulary is never empty.
        counter = CountVectorizer(
            analyzer=lambda text: ["", *terms(text, rich=rich)], binary=True, min_df=2, vocabulary=vocabulary
        )
        found, nothing = sparse.csr_array(counter.fit_transform(texts), dtype=float), np.empty((len(texts), 0))
        # Where a lexicon gave the labels, it would give the answers away too, and nothing would be learned.
        dense = (
            (lexicon_features(texts), self.encoder(texts))
            if rich and self.training_set.labels == "file"
            else (nothing,) * 2
        )
        return Features(found, *dense), list(counter.get_feature_names_out())


@dataclass(frozen=True)
class Scored:
    tweets: pd.DataFrame
    """As given, with `sentiment`, and with the model's own `label`."""
    classifier: str
    scores: pd.DataFrame


def score_tweets(tweets: pd.DataFrame, setup: TrainingSetup, checkpoints: CheckpointStore) -> Scored:
    """A text that the model learned from keeps the score of the fold that left it out."""
    places, texts = pd.factorize(plain(tweets["text"]))
    if not setup.training_set.texts:
        tones = np.tanh(RULES[setup.training_set.labels](texts) / 2)
        return Scored(
            _with(tweets, tones[places], np.sign(tones[places]).astype(int) + 1), "rule", score_rows("", "", {})
        )
    model, known = checkpoints.get("model"), checkpoints.get("chances")
    if not (model and known):
        model, held_out = train(setup)
        known = Checkpoint({"keys": text_keys(setup.training_set.texts), "chances": held_out})
        checkpoints["model"], checkpoints["chances"] = model, known
    keys = text_keys(texts)
    if len(new := np.flatnonzero(~np.isin(keys, known.arrays["keys"]))):
        chunks = np.array_split(new, 1 + len(new) // _TEXTS_AT_ONCE)
        found = [_chances(setup, model, list(texts[chunk])) for chunk in track(chunks, "Scoring tweets")]
        more = {"keys": [keys[new]], "chances": found}
        checkpoints["chances"] = known = Checkpoint(
            {name: np.concatenate([known.arrays[name], *more[name]]) for name in more}
        )
    chances = known.arrays["chances"][pd.Index(known.arrays["keys"]).get_indexer(keys)][places]
    scored = _with(tweets, chances[:, 2] - chances[:, 0], chances.argmax(axis=1))
    return Scored(scored, model.details["classifier"], pd.DataFrame(model.details["scores"]))


def train(setup: TrainingSetup) -> tuple[Checkpoint, np.ndarray]:
    """The best candidate, fitted to all the texts, and its out-of-fold chances for each of them."""
    training_set, classes = setup.training_set, setup.training_set.classes
    features, vocabulary = setup.features(training_set.texts)
    folds = list(StratifiedKFold(FOLDS, shuffle=True, random_state=setup.seed).split(classes, classes))
    by_fold = [_fold_scores(setup, features, *fold) for fold in track(folds, "Cross-validating")]
    order = np.argsort(np.concatenate([test for _, test in folds]))
    held_out = {
        name: np.vstack([np.hstack([scores[part] for part in parts]) for scores in by_fold])[order]
        for name, parts in _CANDIDATES.items()
    }
    # A logistic regression turns the classifiers' scores into chances, and weighs the two.
    present, chances = np.unique(classes), {name: np.zeros((len(classes), len(LABELS))) for name in _CANDIDATES}
    calibrator = LogisticRegression(max_iter=1000)
    for name, scores in held_out.items():
        chances[name][:, present] = cross_val_predict(calibrator, scores, classes, cv=folds, method="predict_proba")
    calls = {name: own.argmax(axis=1) for name, own in chances.items()}
    best = max(calls, key=lambda name: macro_f1(classes, calls[name]).value)
    calibrator.fit(held_out[best], classes)

    weights = classifiers.term_weights(features.terms, classes, setup.settings.ngrams)
    kept = np.union1d([0], np.flatnonzero(weights))
    features = classifiers.weighted(features._replace(terms=features.terms[:, kept]), weights[kept])
    arrays = {"terms": weights[kept], "classes": present, "blend": calibrator.coef_, "bias": calibrator.intercept_}
    for part in _CANDIDATES[best]:
        arrays |= {f"{part}/{name}": array for name, array in _FITS[part](features, classes, setup.seed).items()}
    details = {
        "classifier": best,
        "vocabulary": [vocabulary[place] for place in kept],
        "scores": _report(training_set, calls),
    }
    return Checkpoint(arrays, details), chances[best]


def macro_f1(actual: np.ndarray, called: np.ndarray) -> Measure:
    labels = np.unique(actual)[:, None]
    right, either = 2.0 * ((actual == labels) & (called == labels)), 1.0 * (actual == labels) + (called == labels)
    return Measure(np.vstack([right, either]), lambda *means: np.mean(np.divide(*np.split(np.array(means), 2)), axis=0))


def _fold_scores(setup: TrainingSetup, features: Features, train: np.ndarray, test: np.ndarray) -> Arrays:
    classes = setup.training_set.classes[train]
    features = classifiers.weighted(
        features, classifiers.term_weights(features.terms[train], classes, setup.settings.ngrams)
    )
    fitted = {part: fit(features.take(train), classes, setup.seed) for part, fit in _FITS.items()}
    return {part: _SCORES[part](features.take(test), arrays) for part, arrays in fitted.items()}


def _chances(setup: TrainingSetup, model: Checkpoint, texts: list[str]) -> np.ndarray:
    arrays = model.arrays
    features = classifiers.weighted(setup.features(texts, model.details["vocabulary"])[0], arrays["terms"])
    scores = [
        _SCORES[part](
            features, {name.partition("/")[2]: arrays[name] for name in arrays if name.startswith(f"{part}/")}
        )
        for part in _CANDIDATES[model.details["classifier"]]
    ]
    logits = np.hstack(scores) @ arrays["blend"].T + arrays["bias"]
    chances = np.zeros((len(texts), len(LABELS)))
    # Two classes have one logit, the second's against the first.
    chances[:, arrays["classes"]] = softmax(
        np.pad(logits, [(0, 0), (len(arrays["classes"]) - logits.shape[1], 0)]), axis=1
    )
    return chances


def _report(training_set: TrainingSet, calls: Arrays) -> dict[str, Any]:
    classes = training_set.classes
    naive = {rule: rule_classes(rule, training_set.texts) for rule in RULES if training_set.labels == "file"}
    naive["commonest label"] = np.full(len(classes), np.bincount(classes).argmax())
    measures = {
        name: {"macro_f1": macro_f1(classes, called), "accuracy": accuracy(classes, called)}
        for name, called in (calls | naive).items()
    }
    return score_rows(TASK, SUBJECT, measures, np.arange(len(classes)) % _BLOCKS).to_dict("list")


def _with(tweets: pd.DataFrame, sentiment: np.ndarray, classes: np.ndarray) -> pd.DataFrame:
    return tweets.assign(sentiment=sentiment, label=np.array(LABELS)[classes])


def describe_model(training_set: TrainingSet, scored: Scored) -> str:
    rule = {"keywords": "emoticons and a model-compiled list of market words", "afinn": "the AFINN lexicon"}
    better = "Load a labelled file with `techtrend ingest tweets` for a model that is measured against real labels."
    if not training_set.texts:
        source = rule[training_set.labels]
        return f"With too few tweets to be trained on, sentiment is read straight from {source}. {better}"
    scores = scored.scores[scored.scores["metric"] == "macro_f1"].set_index("model")["value"]
    trained, own = f"Sentiment was trained on {len(training_set.texts):,}", scores[scored.classifier]
    if training_set.labels == "file":
        return (
            f"{trained} labelled tweets from your files. In cross-validation its macro-F1 is {own:.2f}, against"
            f" {scores['keywords']:.2f} for keywords and {scores['afinn']:.2f} for AFINN."
            " On other kinds of tweet it will be lower."
        )
    return (
        f"{trained} tweets labelled by {rule[training_set.labels]}. Its macro-F1 of {own:.2f} is only its agreement"
        f" with that rule. {better}"
    )
