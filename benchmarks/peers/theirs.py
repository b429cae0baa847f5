"""The peers' side of `make bench`. It runs in an environment of its own: `python theirs.py WORK FOLDER [ARGUMENT]`."""

import json
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

MINILM, MPNET = "sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-mpnet-base-v2"
STATIC = Path(sys.prefix, "minilm-model2vec")


def texts_in(path):
    patents = pd.read_parquet(path)
    return (patents["title"] + ". " + patents["abstract"]).tolist()


def distil(_folder):
    if not STATIC.exists():
        from model2vec.distill import distill

        distill(MINILM).save_pretrained(STATIC)


def bertopic(folder, model="MiniLM"):
    from bertopic import BERTopic
    from model2vec import StaticModel

    embedder = StaticModel.from_pretrained(STATIC) if model == "static" else MINILM
    topics, _ = BERTopic(embedding_model=embedder).fit_transform(texts_in(folder / "patents.parquet"))
    (folder / "theirs.json").write_text(json.dumps([int(topic) for topic in topics]))


def keybert(folder):
    from keybert import KeyBERT
    from sklearn.feature_extraction.text import CountVectorizer

    listed = json.loads((folder / "shortlists.json").read_text())
    candidates = {text: [phrase.lower() for phrase in phrases] for text, phrases, _ in listed}
    KeyBERT(MINILM).extract_keywords(
        list(candidates), vectorizer=CountVectorizer(analyzer=candidates.get), use_mmr=True, diversity=0.3, top_n=10
    )


def recipe(folder, tagger):
    """Noun runs, KeyBERT with mpnet a document at a time, then K-means for each k in 80..120 by silhouette."""
    import spacy
    from keybert import KeyBERT
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.metrics import silhouette_score

    model, phrases = KeyBERT(MPNET), set()
    for document in spacy.load(tagger).pipe(texts_in(folder / "patents.parquet")):
        runs = (list(run) for kept, run in groupby(document, lambda t: t.pos_ in ("NOUN", "PROPN", "ADJ")) if kept)
        found = [" ".join(token.lemma_.lower() for token in run) for run in runs if run[-1].pos_ != "ADJ"]
        vectorizer = CountVectorizer(analyzer=lambda _, found=found: found)
        best = model.extract_keywords(document.text, vectorizer=vectorizer, use_mmr=True, diversity=0.3, top_n=3)
        phrases.update(phrase for phrase, _ in best)
    vectors = model.model.embed(sorted(phrases))
    print(max(silhouette_score(vectors, KMeans(k, random_state=0).fit_predict(vectors)) for k in range(80, 121)))


def neuralforecast(folder, trials):
    """AutoLSTM on log prices every 21 trading days, in a space far smaller and quicker than its default one."""
    import optuna
    from neuralforecast import NeuralForecast
    from neuralforecast.auto import AutoLSTM
    from neuralforecast.losses.pytorch import MQLoss

    def space(trial):
        return {
            "input_size": trial.suggest_categorical("input_size", [12, 24]),
            "encoder_hidden_size": trial.suggest_categorical("encoder_hidden_size", [16, 32, 64]),
            "learning_rate": trial.suggest_float("learning_rate", 1e-4, 1e-2, log=True),
            "max_steps": 200,
            "start_padding_enabled": True,
            "enable_progress_bar": False,
            "logger": False,
        }

    months = pd.read_parquet(folder / "months.parquet")
    sampler = optuna.samplers.TPESampler(seed=0)
    model = AutoLSTM(
        12, MQLoss(level=[80]), config=space, search_alg=sampler, num_samples=int(trials), backend="optuna"
    )
    forecaster = NeuralForecast([model], freq=1)
    forecaster.fit(months)
    paths = forecaster.predict().set_index(["unique_id", "ds"]).filter(regex="median|-lo-|-hi-")
    returns = paths.sub(months.groupby("unique_id")["y"].last(), axis=0, level="unique_id")
    pd.DataFrame(np.sort(returns, axis=1), returns.index, ["p10", "p50", "p90"]).to_parquet(folder / "theirs.parquet")


if __name__ == "__main__":
    work = {function.__name__: function for function in (distil, bertopic, keybert, recipe, neuralforecast)}[
        sys.argv[1]
    ]
    work(Path(sys.argv[2]), *sys.argv[3:])
