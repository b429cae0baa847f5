"""Choosing the findings among all the groups that were tested, and putting them in order."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, logit

from techtrend.analysis.findings.change import FALSE_DISCOVERY_RATE, Comparison
from techtrend.analysis.findings.terms import FEWEST_DOCUMENTS
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS, GENERIC_WORDS, HANDLED_THINGS
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.fit import FITS_MOST, describes
from techtrend.analysis.trends.space import one_hot, unit
from techtrend.analysis.trends.technologies import chance_of_technology
from techtrend.core.interfaces import Encoder, Vectors

SMALLEST_RATIO = 1.25
_POSSIBLE_P = 0.2
_CONSIDERED, _SIZEABLE = 400, 15
# By whether they are gains: the most that are listed, and the number up to which possible ones fill the list.
_MOST, _FILLED_TO = {True: 15, False: 8}, {True: 6, False: 3}
_LEAST_SPECIFIC, _LEAST_SPECIFIC_IF_UNSURE = 0.45, 0.6
# A cluster's edge moves when a few documents are added, and a phrase's does not.
_WEIGHT_OF_KINDS = {"phrase": 1, "trend": 0.5, "subtopic": 0.4}
_AS_LARGE, _MUCH_LARGER = 0.7, 1.3
_ODDS_OF_A_TECHNIQUE, _FROM_NOWHERE, _VERY_SURE = 2.5, 4, 12
# Cosines: of a name to the mean of all documents, and to another name.
_WHOLE_FIELD, _LIKE_NAMES = 0.75, 0.55
_WEIGHT_OF_LOSSES, _WEIGHT_OF_DILUTION, _WEIGHT_OF_ONE_WORD = 0.6, 0.5, 0.6
_SAME_DOCUMENTS = 0.5
# Cosines between two groups' centres. Less will do where their names are alike, or one holds the other's words.
_SAME_SUBJECT, _SAME_SUBJECT_LIKE_NAMES, _SAME_SUBJECT_NESTED = 0.85, 0.6, 0.5


def select_findings(
    candidates: pd.DataFrame, groups: csr_array, corpus: Corpus, comparison: Comparison, encoder: Encoder
) -> pd.DataFrame:
    """The chosen rows of `candidates`, in order, each with its `confidence`. Their index is their row of `groups`.

    A candidate has a kind, a name, how `whole` that is, the columns of `measure_change` and a q_value.
    """
    larger = candidates["documents_recent"].where(candidates["gained"], candidates["documents_before"])
    moved = np.abs(np.log(candidates["ratio"])) >= np.log(SMALLEST_RATIO)
    found = candidates.assign(larger=larger)[
        moved & (larger >= FEWEST_DOCUMENTS) & (candidates["p_value"] < _POSSIBLE_P)
    ]
    found = found.assign(size=np.sqrt(found["surprise"] * abs(found["share_recent"] - found["share_before"])))
    found = found.nlargest(_CONSIDERED, "size")
    if found.empty:
        return found.assign(confidence="possible")

    own = (groups[found.index.to_numpy()] * comparison.compared).tocsr()
    subjects = own @ corpus.vectors / own.sum(axis=1)[:, None] - corpus.vectors[comparison.compared].mean(axis=0)
    meanings = encoder(found["name"].str.lower().tolist())
    found["specific"] = _specificity(found, meanings, subjects, own.sum(axis=1))
    technique = found.groupby(found["name"].map(phrase_key))["used_as_technique"].transform("max")
    # The encoder cannot know a new coinage. A compound that comes from almost nowhere, in numbers, is likely to be one.
    coined = found["name"].str.contains("[ -]") & (found["ratio"] >= _FROM_NOWHERE) & (found["surprise"] >= _VERY_SURE)
    found["specific"] *= expit(
        logit(chance_of_technology(meanings, encoder)) + _ODDS_OF_A_TECHNIQUE * np.maximum(technique, coined)
    )
    found["specific"] *= _fit(found, meanings, own, corpus, comparison) >= FITS_MOST
    # A name that describes the whole corpus is the field's own, and no news.
    found["specific"] *= np.clip((_WHOLE_FIELD - meanings @ unit(corpus.vectors.mean(axis=0)[None])[0]) / 0.1, 0, 1)
    growth = found["documents_recent"] - found["documents_before"]
    count_agrees = np.where(found["gained"], growth > 0, growth < 0)
    found["score"] = (
        found["size"]
        * found["specific"]
        * np.sqrt(np.minimum(found["larger"] / _SIZEABLE, 1))
        * found["kind"].map(_WEIGHT_OF_KINDS)
        * np.where(found["name"].str.contains("[ -]"), 1, _WEIGHT_OF_ONE_WORD)
        * _breadth(own, found["gained"].to_numpy(), corpus.documents, comparison)
        * np.where(found["gained"], 1, _WEIGHT_OF_LOSSES)
        * np.where(count_agrees, 1, _WEIGHT_OF_DILUTION)
    )
    found["confidence"] = np.where(found["q_value"] <= FALSE_DISCOVERY_RATE, "clear", "possible")
    return _in_order(_each_said_once(found, _say_the_same(found, own, unit(subjects), meanings)))


def _each_said_once(found: pd.DataFrame, same: NDArray[np.bool_]) -> pd.DataFrame:
    """From the best down, the specific ones that no better one makes needless. A clear one's score counts double."""
    clear = (found["confidence"] == "clear").to_numpy()
    specific = found["specific"].to_numpy() >= np.where(clear, _LEAST_SPECIFIC, _LEAST_SPECIFIC_IF_UNSURE)
    said: list[int] = []
    statements = []
    for place in np.argsort(-found["score"].to_numpy() * np.where(clear, 2, 1), kind="stable"):
        unsaid = same[:, said].sum(axis=1) == 0
        if specific[place] and unsaid[place]:
            statements.append(_best_statement(found.iloc[place], found[same[:, place] & unsaid]))
            said += [place, found.index.get_loc(statements[-1].name)]
    return pd.DataFrame(statements, columns=found.columns).astype(found.dtypes)


def _in_order(listed: pd.DataFrame) -> pd.DataFrame:
    """As many as there is room for, the best first."""
    listed = listed.sort_values(["confidence", "score"], ascending=[True, False], kind="stable")
    room = listed["gained"].map(_MOST).where(listed["confidence"] == "clear", listed["gained"].map(_FILLED_TO))
    listed = listed[listed.groupby("gained").cumcount() < room]
    # Among the gains, and among the losses, the clear ones stay first. A small clear loss need not precede every gain.
    at_least = listed[::-1].groupby("gained")["score"].cummax()[::-1]
    return listed.loc[at_least.sort_values(ascending=False, kind="stable").index]


def misses_most_of_its_name(candidates: pd.DataFrame) -> pd.Series:
    """Whether the phrase of a cluster's name is in over twice its documents. Its counts would be taken for those."""
    keys, documents = (
        candidates["name"].map(phrase_key),
        candidates["documents_before"] + candidates["documents_recent"],
    )
    of_phrase = documents.where(candidates["kind"] == "phrase").groupby(keys).transform("max")
    return (candidates["kind"] != "phrase") & (of_phrase > 2 * documents)


def _best_statement(finding: pd.Series, alike: pd.DataFrame) -> pd.Series:
    """Of those that say the same as well, the one with most documents takes the finding's place.

    That may be a broader phrase, or a trend: one of the same name, or the whole of which the phrase is a part.
    """
    namesake = alike["name"].map(phrase_key) == phrase_key(finding["name"])
    much_larger = alike["size"] >= _MUCH_LARGER * finding["size"]
    as_good = alike[
        (
            ((alike["kind"] == "phrase") & alike["name"].str.contains(" "))
            | ((namesake | much_larger) & (alike["kind"] == "trend"))
        )
        & (alike["gained"] == finding["gained"])
        & (
            alike["specific"]
            >= np.where(namesake, _LEAST_SPECIFIC, max(_LEAST_SPECIFIC, _AS_LARGE * finding["specific"]))
        )
        & (alike["size"] >= _AS_LARGE * finding["size"])
        & (alike["larger"] > finding["larger"])
        & ((alike["confidence"] == "clear") | (finding["confidence"] == "possible"))
    ]
    best = (as_good.loc[as_good["larger"].idxmax()] if len(as_good) else finding).copy()
    best["score"] = finding["score"]
    return best


def _specificity(found: pd.DataFrame, meanings: Vectors, subjects: NDArray, sizes: NDArray) -> NDArray:
    """From 0 to 1: how far the name is a whole term, for documents that are on one subject, and on that one."""
    words = [name.lower().split() for name in found["name"]]
    one_word = np.array([len(own) == 1 and "-" not in own[0] for own in words]) & found["name"].str[1:].str.islower()
    plain = np.array([np.mean([word in GENERIC_WORDS | HANDLED_THINGS for word in own]) for own in words])
    aptness = np.einsum("ij,ij->i", unit(subjects), meanings)
    # The mean of n unrelated vectors lies about √(1/n) from the corpus's by chance.
    focus = np.sqrt(np.maximum(np.einsum("ij,ij->i", subjects, subjects) - 0.5 / sizes, 0))
    return (
        np.where(one_word, np.clip(aptness / 0.8, 0, 1) ** 3, 1)
        * np.where(plain > 0.7, 0.6, 1)
        * np.where([own[-1] in HANDLED_THINGS for own in words], 0.85, 1)
        * ~found["name"].str.contains(r"\b(?:19|20)\d\d\b").to_numpy()
        * np.clip(aptness / 0.5, 0, 1)
        * np.clip((focus - 0.15) / 0.18, 0, 1)
        * np.clip(found["whole"].to_numpy() / np.where(one_word, 0.6, 0.25), 0, 1) ** np.where(one_word, 1, 0.5)
    )


def _fit(found: pd.DataFrame, meanings: Vectors, groups: csr_array, corpus: Corpus, comparison: Comparison) -> NDArray:
    """The part of its documents that each name describes, in the period in which it has the larger share."""
    texts, parts = corpus.documents["text"].to_numpy(), []
    for place, candidate in enumerate(found.itertuples()):
        own = groups[[place]].nonzero()[1]
        rows = own[(comparison.recent if candidate.gained else comparison.before)[own]]
        spellings = candidate.spellings if candidate.kind == "phrase" else [candidate.name]
        parts.append(describes(spellings, meanings[place], texts[rows], corpus.vectors[rows]))
    return np.array(parts)


def _breadth(groups: csr_array, gained: NDArray, members: pd.DataFrame, comparison: Comparison) -> NDArray:
    """From 0.5 to 1: lower the more a group rests on one filer, beyond what the whole scope does."""
    filers = one_hot(pd.factorize(members["company"])[0]).T
    if not filers.shape[1]:
        return np.ones(len(gained))
    parts = []
    for side in (comparison.recent, comparison.before):
        own = (groups * side).tocsr()
        leading = (own @ filers).max(axis=1).toarray() / np.maximum(own.sum(axis=1), 1)
        parts.append(leading - (side.astype(float) @ filers).max() / side.sum())
    return 1 - 0.5 * np.clip(np.where(gained, *parts), 0, 1) ** 2


def _say_the_same(found: pd.DataFrame, groups: csr_array, subjects: Vectors, meanings: Vectors) -> NDArray[np.bool_]:
    """For each candidate, the others that would make it needless: by their documents, their subject or their name."""
    shared = (groups @ groups.T).toarray()
    inside = shared / shared.diagonal()[:, None]
    likeness = subjects @ subjects.T
    words = [frozenset(phrase_key(name).split()) - GENERIC_HEADS for name in found["name"]]
    nested = np.array([[one <= other or other <= one for other in words] for one in words])
    equal = np.array([[one == other for other in words] for one in words])
    same_way = np.equal.outer(found["gained"].to_numpy(), found["gained"].to_numpy())
    like_names = meanings @ meanings.T > _LIKE_NAMES
    enough = np.select([nested, like_names], [_SAME_SUBJECT_NESTED, _SAME_SUBJECT_LIKE_NAMES], _SAME_SUBJECT)
    alike = (inside >= _SAME_DOCUMENTS) | (likeness > enough)
    return equal | (same_way & alike)
