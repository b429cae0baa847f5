"""The published method's clusters: K-means on the phrases alone, with k chosen by silhouette."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from techtrend.analysis.trends.clusters import OTHER_SEEDS, Clustering
from techtrend.analysis.trends.space import Labels
from techtrend.core.interfaces import Encoder

_SWEEP = range(80, 121)
_MOST_SCORED = 5_000
_MOST_FITTED = 20_000


def cluster_phrases(phrases: Sequence[list[str]], encoder: Encoder, seed: int) -> tuple[Clustering, pd.DataFrame]:
    """Also gives the rows of `cluster_sweep`. A document joins the cluster that holds most of its phrases."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import pairwise_distances, silhouette_score

    distinct = sorted({phrase for own in phrases for phrase in own})
    vectors = encoder(distinct)
    fitted = vectors[np.random.default_rng(seed).permutation(len(distinct))[:_MOST_FITTED]]
    distances = pairwise_distances(fitted[:_MOST_SCORED])

    def fit(clusters: int, state: int) -> KMeans:
        return KMeans(clusters, n_init=1, random_state=state).fit(fitted)

    def document_labels(model: KMeans) -> Labels:
        cluster_of = dict(zip(distinct, model.predict(vectors).tolist(), strict=True))
        votes = [Counter(cluster_of[phrase] for phrase in own).most_common(1)[0][0] for own in phrases]
        return np.unique(votes, return_inverse=True)[1]

    # The published range needs a few phrases for each cluster. With fewer, the sweep stops where they run out.
    sweep = _SWEEP if len(distinct) >= 2 * _SWEEP[-1] else range(2, len(distinct) // 2 + 1)
    scores = [silhouette_score(distances, fit(k, seed).labels_[:_MOST_SCORED], metric="precomputed") for k in sweep]
    best = sweep[int(np.argmax(scores))] if scores else 1
    labels, *others = (document_labels(fit(best, seed + step)) for step in range(1 + OTHER_SEEDS))
    rows = pd.DataFrame({"clusters": sweep, "silhouette": scores, "chosen": [k == best for k in sweep]})
    return Clustering(labels, others), rows
