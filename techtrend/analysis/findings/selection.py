"""Choosing the findings among all the groups that were tested, and putting them in order."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.findings.change import FALSE_DISCOVERY_RATE, Comparison
from techtrend.analysis.findings.overlap import contradicted, say_the_same
from techtrend.analysis.findings.specificity import Named, chance_specific, part_fitting
from techtrend.analysis.findings.terms import FEWEST_DOCUMENTS
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.fit import FITS_MOST
from techtrend.analysis.trends.space import one_hot
from techtrend.core.interfaces import Encoder

SMALLEST_RATIO = 1.25
_POSSIBLE_P = 0.2
_CONSIDERED, _SIZEABLE = 400, 15
# By whether they are gains: the most that are listed, and the number up to which possible ones fill the list.
_MOST, _FILLED_TO = {True: 15, False: 8}, {True: 6, False: 3}
_CHECKED_PER_PLACE = 4
# Less is asked of a phrase that clearly changed: the writers chose it, and every one of its documents uses it.
_LEAST_SPECIFIC, _LEAST_SPECIFIC_IF_CLEAR, _LEAST_FIT_IF_CLEAR = 0.8, 0.6, 0.6
# A cluster's edge moves when a few documents are added, and a phrase's does not.
_WEIGHT_OF_KINDS = {"phrase": 1, "trend": 0.5, "subtopic": 0.4}
_STEADY_FIT, _STEADY_Q, _FEWEST_GAINS = 0.75, 0.01, 1
_AS_LARGE, _MUCH_LARGER, _MUCH_WIDER = 0.7, 1.3, 1.5
_WEIGHT_OF_LOSSES, _WEIGHT_OF_DILUTION = 0.6, 0.5


def select_findings(
    candidates: pd.DataFrame, groups: csr_array, corpus: Corpus, comparison: Comparison, encoder: Encoder
) -> pd.DataFrame:
    """The chosen rows of `candidates`, in order, each with its `confidence`. Their index is their row of `groups`.

    A candidate has a kind, a name, how `whole` that is, the columns of `measure_change` and a q_value.
    """
    found = _changed(candidates)
    if found.empty:
        return found
    named = Named.of(found, groups, corpus, comparison, encoder)
    named = replace(named, rows=found.assign(specific=chance_specific(named, corpus, encoder)))
    named = _well_named(named, corpus, comparison)
    if named.rows.empty:
        return named.rows
    found, same = named.rows.assign(score=_score(named, corpus, comparison)), say_the_same(named)
    gains = _in_order(_each_said_once(found, same, found["gained"].to_numpy(), _FEWEST_GAINS))
    listed = found.index.isin(gains.index)
    losses = ~found["gained"].to_numpy() & ~contradicted(named, listed) & ~same[:, listed].any(axis=1)
    return _in_order(pd.concat([gains, _each_said_once(found, same, losses)]))


def _changed(candidates: pd.DataFrame) -> pd.DataFrame:
    """Those with the largest changes, each with its `size`, its `confidence` and its `larger` count."""
    growth = candidates["documents_recent"] - candidates["documents_before"]
    found = candidates.assign(
        count_agrees=np.where(candidates["gained"], growth > 0, growth < 0),
        larger=candidates["documents_recent"].where(candidates["gained"], candidates["documents_before"]),
        size=np.sqrt(candidates["surprise"] * abs(candidates["share_recent"] - candidates["share_before"])),
        confidence=np.where(candidates["q_value"] <= FALSE_DISCOVERY_RATE, "clear", "possible"),
    )
    moved = np.abs(np.log(found["ratio"])) >= np.log(SMALLEST_RATIO)
    # A share that moves against its count is hard to read, and worth stating only where it is clear.
    likely = (found["p_value"] < _POSSIBLE_P) & (found["count_agrees"] | (found["confidence"] == "clear"))
    return found[moved & likely & (found["larger"] >= FEWEST_DOCUMENTS)].nlargest(_CONSIDERED, "size")


def _well_named(named: Named, corpus: Corpus, comparison: Comparison) -> Named:
    """Those whose name is a specific technology that describes their documents, each with that `fit`."""
    found = named.rows
    clear_phrase = (found["kind"] == "phrase") & (found["confidence"] == "clear")
    specific = found["specific"] >= np.where(clear_phrase, _LEAST_SPECIFIC_IF_CLEAR, _LEAST_SPECIFIC)
    # Reading the texts is slow, so only those that could still be listed are checked. The largest come first.
    wanted = specific & (specific.groupby(found["gained"]).cumsum() <= _CHECKED_PER_PLACE * found["gained"].map(_MOST))
    fit = part_fitting(named, wanted.to_numpy(), corpus, comparison)
    least_fit = np.where(clear_phrase, _LEAST_FIT_IF_CLEAR, FITS_MOST)
    return replace(named, rows=found.assign(fit=fit)).only(fit >= least_fit)


def _score(named: Named, corpus: Corpus, comparison: Comparison) -> pd.Series:
    """How much each would matter to a scout."""
    found = named.rows
    return (
        found["size"]
        * found["specific"]
        * np.sqrt(np.minimum(found["larger"] / _SIZEABLE, 1))
        * found["kind"].map(_WEIGHT_OF_KINDS)
        * _breadth(named.documents, found["gained"].to_numpy(), corpus.documents, comparison)
        * np.where(found["gained"], 1, _WEIGHT_OF_LOSSES)
        * np.where(found["count_agrees"], 1, _WEIGHT_OF_DILUTION)
    )


def _each_said_once(
    found: pd.DataFrame, same: NDArray[np.bool_], among: NDArray[np.bool_], fewest: int = 0
) -> pd.DataFrame:
    """From the best down, those that no better one makes needless. A clear one's score counts double."""
    statements: list[int] = []
    unsaid, scores, steady = among.copy(), [], _steady(found)
    clear, larger = (found["confidence"] == "clear").to_numpy(), found["larger"].to_numpy()
    priority = found["score"].to_numpy() * np.where(clear, 2, 1)
    for place in np.lexsort((-priority, ~steady)):
        if unsaid[place] and (steady[place] or len(statements) < fewest):
            wider = _wider_statements(found, place, same[:, place] & unsaid)
            # One that is less sure cannot take a clear finding's place, so a much wider phrase may be listed too.
            unsure = wider & clear[place] & ~clear
            statements.append(int(np.argmax(larger * (wider & ~unsure)) if (wider & ~unsure).any() else place))
            scores.append(found["score"].iloc[place])
            spared = unsure & (larger > _MUCH_WIDER * larger[statements[-1]]) & (found["kind"] == "phrase").to_numpy()
            unsaid &= spared | ~(same[:, place] | same[:, statements[-1]])
    return found.iloc[statements].assign(score=scores)


def _steady(found: pd.DataFrame) -> NDArray[np.bool_]:
    """Those that would most likely be found again if a few documents were added or dropped.

    A cluster that only just fits its name would not, nor a sub-topic that is only just clear. Such a one may still
    state a phrase's finding, or keep the gains from being empty.
    """
    sure = (found["kind"] == "trend") | (found["q_value"] <= _STEADY_Q)
    return ((found["kind"] == "phrase") | (sure & (found["fit"] >= _STEADY_FIT))).to_numpy()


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


def _wider_statements(found: pd.DataFrame, place: int, alike: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Of those `alike`, the ones that say the same as well and count more documents.

    That may be a broader phrase, or a trend: one of the same name, or the whole of which the phrase is a part.
    """
    names, kind, size, specific, larger = (
        found[column].to_numpy() for column in ("name", "kind", "size", "specific", "larger")
    )
    namesake = np.array([phrase_key(name) == phrase_key(names[place]) for name in names])
    compound = (kind == "phrase") & np.array([" " in name for name in names])
    whole = (kind == "trend") & (namesake | (size >= _MUCH_LARGER * size[place]))
    as_good = (size >= _AS_LARGE * size[place]) & (namesake | (specific >= _AS_LARGE * specific[place]))
    return alike & (compound | whole) & as_good & (larger > larger[place])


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
