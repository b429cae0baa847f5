"""Fits the two small models that ship in techtrend/pretrained, on the public histories in $TECHTREND_TEST_DATA.

    python -m benchmarks.distil tagger static --cache FOLDER    # about ten minutes once the texts are embedded

The window tagger learns spaCy's tags, and the static encoder MiniLM's vectors. Each is then scored on HELD_OUT.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn import functional

from benchmarks.trends import data
from techtrend.analysis.phrases.candidates import find_candidates, words_of
from techtrend.analysis.phrases.texts import gist
from techtrend.pretrained import static, window_tagger
from techtrend.pretrained.embedding import MINILM, minilm_session, minilm_tokenizer
from techtrend.pretrained.encoder import CachedEncoder
from techtrend.pretrained.tagger import load_tagger

# No patents that the speed or the clusters are scored on, and none of the key phrase benchmark's papers.
TRAINING = {
    "patents/uspto-random-10k": 10_000,
    "patents/autonomous-driving": 6_000,
    "papers/robotics-icra-iros": 6_000,
    "papers/ml-theory-aistats-colt": 3_000,
    "papers/drug-delivery-jcr": 6_000,
    "papers/nlp-acl": 6_000,
    "papers/vision-cvpr-iccv": 6_000,
    "papers/visualization-ieee-vis": 2_500,
}
HELD_OUT = ["patents/nuclear-g21", "patents/energy-recovery", "patents/neural-network"]


@cache
def texts_of(name, count):
    rows = pd.read_parquet(data(f"histories/{name}.parquet")).dropna(subset="title")
    rows = rows.sample(min(count, len(rows)), random_state=0)
    return (rows["title"].str.split().str.join(" ") + "\n" + rows["abstract"].fillna("")).tolist()


def spacy_tags(words):
    from spacy.tokens import Doc

    model = load_tagger()
    tagged = model.pipe((Doc(model.vocab, words=own) for own in words), disable=["attribute_ruler", "lemmatizer"])
    short = {"NNS": "NN", "NNP": "NN", "NNPS": "NN"} | {tag: tag for tag in window_tagger.TAGS}
    return [[short.get(token.tag_, "X") for token in document] for document in tagged]


def fit(parameters, loss_of, cases, *, batch, epochs, rate):
    optimiser = torch.optim.AdamW(parameters, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, epochs * -(-cases // batch), pct_start=0.1)
    for _ in range(epochs):
        losses = []
        for rows in torch.randperm(cases).split(batch):
            optimiser.zero_grad()
            (loss := loss_of(rows)).backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"  loss {np.mean(losses):.4f}", flush=True)


def tagger(_options):
    words = [words_of(text)[0] for name, count in TRAINING.items() for text in texts_of(name, count * 2 // 3)]
    places, distinct = pd.factorize(np.array(window_tagger.joined(words), dtype=object))
    features, places = torch.tensor([window_tagger.features(word) for word in distinct]), torch.tensor(places)
    tags = torch.tensor(pd.Index(window_tagger.TAGS).get_indexer(window_tagger.joined(spacy_tags(words))))
    buckets = nn.EmbeddingBag(window_tagger.BUCKETS, 32, mode="sum")
    nn.init.normal_(buckets.weight, std=0.02)
    first, second, output = nn.Conv1d(32, 96, 5), nn.Conv1d(96, 64, 3), nn.Conv1d(64, len(window_tagger.TAGS), 1)
    gap, span = window_tagger.GAP, 64

    def loss_of(rows):
        window = rows[:, None] * span + torch.arange(span + 2 * gap)
        own = features[places[window]].flatten(0, 1)
        # Words are hidden now and then, so that the network also learns to do without knowing them.
        shown = torch.ones(own.shape)
        shown[:, :2] = torch.rand(len(own), 1) > 0.08
        values = buckets(own, per_sample_weights=shown).view(*window.shape, -1).transpose(1, 2)
        return functional.cross_entropy(
            output(second(first(values).relu()).relu()), tags[window[:, gap:-gap]], ignore_index=-1
        )

    parameters = nn.ModuleList([buckets, first, second, output]).parameters()
    fit(parameters, loss_of, len(places) // span - 1, batch=64, epochs=4, rate=0.01)
    scale = buckets.weight.abs().max().item() / 127
    weights = {"buckets": (buckets.weight / scale).round().char(), "scale": torch.tensor(scale)}
    for name, layer in {"first": first, "second": second, "output": output}.items():
        weights |= {name: layer.weight.permute(2, 1, 0).squeeze(0), f"{name}_bias": layer.bias}
    np.savez_compressed(str(window_tagger.WEIGHTS), **{name: value.detach().numpy() for name, value in weights.items()})

    for name in HELD_OUT:
        texts = texts_of(name, 400)
        ours, theirs = (
            {(row, one.phrase) for row, found in enumerate(find_candidates(texts, tag)) for one in found}
            for tag in (window_tagger.tag_words, spacy_tags)
        )
        print(f"{name}: noun phrases agree with spaCy's at F1 {2 * len(ours & theirs) / (len(ours) + len(theirs)):.3f}")


def static_encoder(options):
    encoder, tokenizer = CachedEncoder(MINILM, options.cache), minilm_tokenizer()

    def examples(texts):
        found = find_candidates(texts, window_tagger.tag_words)
        phrases = pd.Series([one.phrase.lower() for own in found for one in own[:5] if " " in one.phrase])
        return [gist(text) for text in texts], phrases.drop_duplicates().tolist()

    gists, phrases = examples([text for name, count in TRAINING.items() for text in texts_of(name, count)])
    texts = [*gists, *phrases]
    print(f"{len(gists):,} texts and {len(phrases):,} phrases", flush=True)
    targets = torch.tensor(encoder(texts))
    pieces = [
        torch.tensor(own.ids[: static.MOST_TOKENS]) for own in tokenizer.encode_batch(texts, add_special_tokens=False)
    ]
    # Each token starts from what MiniLM makes of it alone, which is all there is for one that the texts lack.
    alone = torch.nn.functional.normalize(torch.tensor(tokens_alone(tokenizer)))
    alone -= alone.mean(axis=0)
    shared, weight = nn.Linear(384, 384, bias=False), nn.Sequential(nn.Linear(384, 64), nn.ReLU(), nn.Linear(64, 1))
    nn.init.zeros_(shared.weight)
    own, own_weight, by_place, bias = (
        nn.Parameter(torch.zeros(shape)) for shape in (alone.shape, (len(alone), 1), static.MOST_TOKENS, 384)
    )

    def table(tokens):
        start = alone[tokens]
        return (start + shared(start) + 0.5 * own[tokens]) * (weight(start) + 10 * own_weight[tokens]).exp()

    def loss_of(rows):
        batch = [pieces[row] for row in rows]
        tokens, columns = torch.cat(batch).unique(return_inverse=True)
        places = torch.cat([torch.arange(len(one)) for one in batch])
        starts = torch.tensor([0, *map(len, batch)]).cumsum(0)[:-1]
        sums = functional.embedding_bag(
            columns, table(tokens), starts, mode="sum", per_sample_weights=(5 * by_place).exp()[places]
        )
        return 1 - functional.cosine_similarity(functional.normalize(sums) + bias, targets[rows]).mean()

    parameters = [*shared.parameters(), *weight.parameters(), own, own_weight, by_place, bias]
    fit(parameters, loss_of, len(texts), batch=1024, epochs=3, rate=0.002)
    with torch.no_grad():
        rows = table(torch.arange(len(alone)))
        # Steps of half a standard deviation lose almost nothing in a sum, and compress to about three bits each.
        scales = rows.std(dim=1) / 2
        weights = {
            "tokens": (rows / scales[:, None]).round().char(),
            "scales": scales,
            "places": (5 * by_place).exp(),
            "bias": bias,
        }
    np.savez_compressed(str(static.WEIGHTS), **{name: value.detach().numpy() for name, value in weights.items()})

    for name in HELD_OUT:
        cosines = [
            np.mean(np.sum(static.embed_static(own) * encoder(own), axis=1)) for own in examples(texts_of(name, 400))
        ]
        print("{}: cosine to MiniLM {:.3f} for texts, {:.3f} for phrases".format(name, *cosines))


def tokens_alone(tokenizer):
    start, end = tokenizer.encode("").ids
    ids = np.array([[start, token, end] for token in range(tokenizer.get_vocab_size())])
    inputs = [
        {"input_ids": part, "attention_mask": np.ones_like(part), "token_type_ids": np.zeros_like(part)}
        for part in np.array_split(ids, 200)
    ]
    return np.vstack([minilm_session().run(None, part)[0].sum(axis=1) for part in inputs])


if __name__ == "__main__":
    models = {"tagger": tagger, "static": static_encoder}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", choices=models)
    parser.add_argument("--cache", type=Path, required=True)
    arguments = parser.parse_args()
    for model in arguments.models:
        torch.manual_seed(0)
        models[model](arguments)
