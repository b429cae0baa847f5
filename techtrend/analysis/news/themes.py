"""Bursts grouped into themes, by the stories they share and by what their headlines mean."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from techtrend.analysis.news.bursts import STATES, Bursts
from techtrend.analysis.news.corpus import Corpus, day_numbers
from techtrend.analysis.news.technology import technology_scores
from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.tokens import Floats, Ints, phrase_of, words_of
from techtrend.core.interfaces import Encoder, Vectors

_MOST_RELEVANT, _HEAVIEST = 300, 150
_HEADLINES_PER_BURST = 5
_LEAST_SIMILARITY = 0.45
_ABOUT_TECHNOLOGY = 0.5
_HALVING_GAP_DAYS = 56
_TERM_PART = 0.4
_LEAST_PART_OF_NAME = 0.15


def group_bursts(corpus: Corpus, bursts: Bursts, encoder: Encoder) -> pd.DataFrame:
    """Per `burst_id` that has one, its `theme_id` and its `technology` score.

    Only the leading bursts are embedded and clustered, which keeps the cost level. Any other joins the theme of the
    leading burst that holds most of its stories, if one holds half.
    """
    table = bursts.table
    leading = table.nlargest(_MOST_RELEVANT, "score").index.union(table.index[:_HEAVIEST])
    typical = bursts.evidence[bursts.evidence.burst_id.isin(leading)].groupby("burst_id").head(_HEADLINES_PER_BURST)
    vectors = encoder(corpus.stories.title.iloc[typical.story].tolist())
    meaning = _unit(pd.DataFrame(vectors).groupby(typical.burst_id.to_numpy()).mean().to_numpy())
    # The encoder knows no new abbreviation, but it does know the words that one stands for.
    spelled_out = _spelled_out(table.loc[leading])
    meaning = _unit(meaning + _TERM_PART * encoder(spelled_out.tolist()))

    shared = (bursts.stories @ bursts.stories[leading.to_numpy() - 1].T).tocsr()
    sizes = table.stories.to_numpy()
    cluster = _clusters(table.loc[leading], meaning, shared[leading.to_numpy() - 1].toarray())
    groups = pd.Series(cluster[shared.argmax(axis=1)], table.index)[shared.max(axis=1).toarray() >= sizes / 2]
    groups[leading] = cluster

    # A story counts once, however many of the theme's terms it holds.
    evidence = bursts.evidence.assign(group=bursts.evidence.burst_id.map(groups))
    weights = evidence.groupby(["group", "story"]).score.max().groupby("group").sum()
    theme_id = groups.map(weights.rank(method="first", ascending=False)).astype(int)
    technology = pd.Series(technology_scores(meaning, encoder), leading)
    return pd.DataFrame({"theme_id": theme_id, "technology": technology, "theme_weight": groups.map(weights)})


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _spelled_out(table: pd.DataFrame) -> pd.Series:
    """Each term, with an abbreviation of three letters or more replaced by a phrase that bursts at the same time."""
    initials = table.term.map(lambda term: "".join(word[0] for word in words_of(term)).upper())
    short = table[table.term.str.fullmatch("[A-Z]{3,4}s?")].assign(initials=table.term.str.removesuffix("s"))
    pairs = short.reset_index().merge(table.assign(initials=initials), on="initials", suffixes=("", "_long"))
    pairs = pairs[(pairs.start_date <= pairs.end_date_long) & (pairs.start_date_long <= pairs.end_date)]
    pairs = pairs[pairs.stories_long >= pairs.stories / 50].drop_duplicates("burst_id").set_index("burst_id")
    return pairs.term_long.reindex(table.index).fillna(table.term)


def _clusters(table: pd.DataFrame, meaning: Vectors, shared: Floats) -> Ints:
    if len(table) < 2:
        return np.ones(len(table), dtype=int)
    sizes = table.stories.to_numpy()
    together = shared / np.minimum.outer(sizes, sizes)
    start, end = day_numbers(table.start_date), day_numbers(table.end_date)
    apart = np.maximum.outer(start, start) - np.minimum.outer(end, end)
    similarity = (1 - (1 - meaning @ meaning.T) * (1 - together / 2)) * 0.5 ** (apart.clip(min=0) / _HALVING_GAP_DAYS)
    tree = linkage(squareform((1 - similarity).clip(min=0), checks=False), method="average")
    return fcluster(tree, 1 - _LEAST_SIMILARITY, criterion="distance")


def describe_themes(
    corpus: Corpus, bursts: Bursts, groups: pd.DataFrame, mentions: Occurrences, names: list[str]
) -> pd.DataFrame:
    members = bursts.table.join(groups, how="inner").sort_values("score", ascending=False, kind="stable")
    evidence = bursts.evidence.join(groups.theme_id, on="burst_id", how="inner")
    stories = evidence.drop_duplicates(["theme_id", "story"])
    sizes = stories.groupby("theme_id").size()
    named = stories.merge(pd.DataFrame({"story": mentions.story, "company": mentions.term}))
    named = named.groupby(["theme_id", "company"]).size().sort_values(ascending=False, kind="stable")
    named = named[named >= np.maximum(2, sizes[named.index.get_level_values(0)].to_numpy() / 20)]
    companies = named.reset_index().groupby("theme_id").company.agg(lambda numbers: [names[n] for n in numbers[:5]])

    # The best headline of each burst in turn, so that the examples show the theme's breadth.
    examples = evidence.assign(turn=evidence.groupby("burst_id").cumcount(), lead=-evidence.burst_id.map(members.score))
    examples = examples[examples.turn < 5].sort_values(["turn", "lead"]).drop_duplicates(["theme_id", "story"])
    examples = examples.groupby("theme_id").head(5)
    scored = members.dropna(subset="technology").assign(mass=lambda rows: rows.score + 1e-12)
    grouped = members.groupby("theme_id")
    naming = members[members.score >= _LEAST_PART_OF_NAME * grouped.score.transform("max")]
    naming = naming.assign(label=_spelled_out(members))
    themes = grouped.agg(
        start_date=("start_date", "min"),
        end_date=("end_date", "max"),
        weight=("theme_weight", "first"),
        terms=("term", lambda terms: list(dict.fromkeys(terms))[:12]),
    ).assign(
        state=members.groupby(["theme_id", "state"]).score.sum().unstack().pipe(_theme_states),
        technology=(scored.technology * scored.mass).groupby(scored.theme_id).sum()
        / scored.groupby("theme_id").mass.sum(),
        stories=sizes,
        headlines=corpus.stories.title.iloc[examples.story].groupby(examples.theme_id.to_numpy()).agg(list),
    )
    relevance = (themes.weight * themes.technology).where(themes.technology >= _ABOUT_TECHNOLOGY)
    return themes.assign(
        rank=themes.index,
        technology_rank=relevance.rank(method="first", ascending=False).astype("Int64"),
        name=naming.groupby("theme_id").label.agg(_name),
        companies=[companies.get(theme, []) for theme in themes.index],
    ).reset_index()


def _theme_states(scores: pd.DataFrame) -> np.ndarray:
    """Under way if a third of its weight is, and over only when all of it is."""
    under_way, fading = (scores.reindex(columns=STATES)[state] for state in STATES[:2])
    total = scores.sum(axis=1)
    return np.select([under_way >= total / 3, under_way.notna() | fading.notna()], STATES[:2], STATES[2])


def _name(terms: pd.Series) -> str:
    """The three leading terms that have no word in common."""
    chosen: dict[str, set[str]] = {}
    for term in terms:
        words = set(phrase_of(term).split())
        if not any(words & earlier for earlier in chosen.values()):
            chosen[term] = words
    return ", ".join(list(chosen)[:3])
