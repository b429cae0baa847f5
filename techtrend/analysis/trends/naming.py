"""Each cluster's key phrases, and a plain name of its own."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS, GENERIC_WORDS, HANDLED_THINGS, TECHNIQUES
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.fit import FITS_MOST, cosines_to_relate, describes, too_narrow
from techtrend.analysis.trends.space import Labels, centres, one_hot, unit
from techtrend.analysis.trends.technologies import technology_score
from techtrend.analysis.trends.uses import term_uses
from techtrend.core.interfaces import Encoder, Vectors

_CONSIDERED = 30
_KEY_PHRASES = 8
_CHECKED = 5
# A trend is named for what is published now. Older documents decide only where there is next to nothing recent.
_WEIGHT_OF_OLDER, _FEWEST_RECENT = 0.15, 8
_ACTIVITY = re.compile(r".{3}(ing|[st]ion|overy|ivery|sis|graphy|scopy|metry|apy|[en]ement|ssment|trol|fer|val)$")
_ADJECTIVE = re.compile(r"(?<!mater)(ial|ous|less)$")
# Some databases put whole titles in lower case, and these with them. The list is model-compiled.
_USUAL_CASE = """
    AI API AR ASIC CMOS CPU DNA DRAM ECG EEG EUV FPGA GPU HVAC IMU IoT LoRa MEMS MIMO MOSFET MRI mRNA NAND NeRF OFDM
    OLED PCI RFID RNA siRNA SRAM UAV USB UV UWB V2X VTOL 2D 3D 4D 3G 4G 5G 6G pH Cr Mg Mn Pb Pt Zn Zr kV mm nm vs
"""
_WRITTEN = {word.lower(): word for word in _USUAL_CASE.split()}
# No English word lacks a vowel, so "cnn" and "nb" are initials. So is the last letter of "RGB-d".
_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,5}")
_LAST_INITIAL = re.compile(r"(?<=[A-Z]{2}-)[a-z]\b(?!-)")


class Wording(NamedTuple):
    terms: list[str]
    """What the cluster might be called, the best first. A term may be put together from its documents' phrases."""
    key_phrases: list[str]
    """The best terms that are whole phrases of its documents."""
    fitting: frozenset[str] = frozenset()
    """The terms that fit two thirds of its recent documents."""


def word_clusters(corpus: Corpus, rows: NDArray, labels: Labels, recent: NDArray, encoder: Encoder) -> list[Wording]:
    """The terms that many of a cluster's documents use, that few others do, and that mean what the cluster means.

    Only the corpus's `rows` are read, with these `labels`, and most of all those that are `recent`.
    """
    phrases, vectors = [corpus.phrases[row] for row in rows], corpus.vectors[rows]
    texts = corpus.documents["text"].iloc[rows].to_numpy()
    weights = np.where(recent, 1, _WEIGHT_OF_OLDER)
    shortlists = _shortlists(*term_uses(phrases, corpus.documents["title"].iloc[rows].tolist()), labels, weights)
    shortlists = [{term: own[term] for term in own if not corpus.glossary.stops(term)} for own in shortlists]
    names = [term for shortlist in shortlists for term in shortlist]
    listed, usage = [name.lower() for name in names], np.array([score for own in shortlists for score in own.values()])
    sizes = [len(shortlist) for shortlist in shortlists]
    places = np.split(np.arange(len(names)), np.cumsum(sizes)[:-1])
    subjects = unit(centres(vectors * weights[:, None], labels) - 0.4 * unit(vectors.mean(axis=0, keepdims=True)))
    subjects = np.repeat(subjects, sizes, axis=0)

    def scores(meanings: Vectors) -> NDArray:
        aptness = np.maximum(np.einsum("ij,ij->i", meanings, subjects), 0.01)
        return usage * aptness**3 * (0.1 + technology_score(listed, meanings, encoder)) ** 2

    # The documents are in order of publication, so the last are the newest.
    members = [np.flatnonzero(labels == label) for label in range(len(shortlists))]
    newest = [own[-max(recent[own].sum(), _FEWEST_RECENT) :] for own in members]
    meanings = encoder.rough(listed)
    score, needed = scores(meanings), cosines_to_relate(meanings, vectors)
    related = np.concatenate(
        [(vectors[new] @ meanings[own].T >= needed[own]).mean(axis=0) for own, new in zip(places, newest, strict=True)]
    )
    score *= np.clip(related, 0.1, 0.8) ** 2
    # Only the best few of each cluster are worth an exact vector and a look at the texts.
    checked = [own[np.argsort(-score[own], kind="stable")[:_CHECKED]] for own in places]
    exact = np.concatenate(checked)
    meanings[exact] = encoder([listed[at] for at in exact])
    needed[exact] = cosines_to_relate(meanings[exact], vectors)
    score, described, wordings = scores(meanings), np.zeros(len(names)), []
    for own, best, new, documents in zip(places, checked, newest, members, strict=True):
        new_texts, new_vectors = texts[new], vectors[new]
        related[best] = (new_vectors @ meanings[best].T >= needed[best]).mean(axis=0)
        described[best] = [describes([names[at]], meanings[at], new_texts, new_vectors) for at in best]
        fit = np.clip(related[own], 0.1, 0.8) ** 2 * np.clip(described[own], 0.1, FITS_MOST)
        order = own[np.argsort(-score[own] * fit, kind="stable")]
        on_subject = (names[at] for at in order[:_KEY_PHRASES] if related[at] >= FITS_MOST)
        fitting = frozenset(name for name in on_subject if not too_narrow(name, new_texts))
        ranked, whole = [names[at] for at in order], {phrase for row in documents for phrase in phrases[row]}
        wordings.append(Wording(ranked, [term for term in ranked if term in whole][:_KEY_PHRASES], fitting))
    return wordings


def _shortlists(terms: list[str], uses: csr_array, labels: Labels, weights: NDArray) -> list[dict[str, float]]:
    """For each cluster, the terms that its documents use most and others least. `uses` is documents by terms."""
    membership = one_hot(labels)
    inside, users, everywhere = (membership * weights).tocsr() @ uses, membership @ uses.sign(), weights @ uses
    inside.sort_indices()
    users.sort_indices()
    techniques = sorted(TECHNIQUES)
    heads = pd.Index(techniques).get_indexer(pd.Index([term.rpartition(" ")[2] for term in terms]))
    activities = (inside @ one_hot(heads, len(techniques)).T).toarray()
    shortlists = []
    for (start, end), done in zip(pairwise(inside.indptr), activities, strict=True):
        own, used, documents = inside.indices[start:end], inside.data[start:end], users.data[start:end]
        # A term of one or two documents names their invention, not the technology.
        score = used**0.8 * np.minimum(documents / 4, 1) * (used / (everywhere[own] + 3)) ** 0.4
        first = np.argsort(-score, kind="stable")[: 4 * _CONSIDERED]
        weight = dict(zip((terms[column] for column in own[first]), used[first].tolist(), strict=True))
        worthy = {term: value * _worth(term) for term, value in zip(weight, score[first].tolist(), strict=True)}
        best, fragments = sorted(worthy, key=worthy.__getitem__, reverse=True)[:_CONSIDERED], _fragments(weight)
        shortlist = {term: worthy[term] * (0.3 if term in fragments else 1) for term in best}
        usual = {techniques[at]: done[at] for at in np.argsort(-done, kind="stable")[:3] if done[at]}
        shortlists.append(_completed(shortlist, weight, usual) | shortlist)
    return shortlists


def distinct_names(wordings: list[Wording], earlier: Sequence[str | None], sizes: Sequence[int]) -> list[str]:
    """A cluster keeps its earlier name while that is a leading term and fits as well. Larger ones choose first."""
    names: dict[int, str] = {}
    taken: list[frozenset[str]] = []
    for label in sorted(range(len(wordings)), key=lambda label: (earlier[label] is None, -sizes[label])):
        terms, former = wordings[label].terms, earlier[label]
        options = list(_names(terms))
        options += [f"{options[0]} {number}" for number in range(2, len(wordings) + 2)]
        # "Air battery" says nothing that "Metal-air battery" does not.
        name = next(option for option in options if not any(_words(option) <= other for other in taken))
        among_best = former and phrase_key(former.split(" and ")[0]) in map(phrase_key, terms[:_KEY_PHRASES])
        if former and among_best and is_mixed(former, wordings[label]) <= is_mixed(name, wordings[label]):
            name = name if _words(former) in taken else former
        taken.append(_words(name))
        names[label] = as_name(name)
    return [names[label] for label in range(len(wordings))]


def as_name(term: str) -> str:
    def written(word: str) -> str:
        return _WRITTEN.get(word, word.upper() if _INITIALS.fullmatch(word) else word)

    name = _LAST_INITIAL.sub(lambda letter: letter[0].upper(), re.sub(r"\w+", lambda word: written(word[0]), term))
    return name[0].upper() + name[1:] if re.split("[ -]", name)[0].islower() else name


def is_mixed(name: str, wording: Wording) -> bool:
    return phrase_key(name) not in map(phrase_key, wording.fitting)


def _names(terms: list[str]) -> Iterator[str]:
    terms = [term for term in terms if not _ADJECTIVE.search(term)] or terms
    yield from (term for term in terms[:3] if " " in term)
    yield from (f"{terms[0]} and {other}" for other in terms[1:] if not _words(other) & _words(terms[0]))
    yield from terms or ["unnamed"]


def _words(name: str) -> frozenset[str]:
    return frozenset(phrase_key(name).split()) - GENERIC_HEADS


@lru_cache(maxsize=50_000)
def _worth(term: str) -> float:
    """A technology is seldom one word, or five. It is "gaze tracking" more than "gaze direction"."""
    words = term.split()
    generic = sum(word in GENERIC_WORDS for word in words) / len(words)
    head = 0.25 if words[-1] in HANDLED_THINGS else 1.3 if _is_activity(words[-1]) else 1
    if len(words) == 2 and words[-1] in GENERIC_HEADS:
        head = 0.5
    if words[0] in GENERIC_HEADS:  # Cut from a longer term, as "type drone" is.
        head = 0.1
    return {1: 0.25, 2: 1.0, 3: 1.15}.get(len(words), 0.9) * (1 - 0.4 * generic) * head


def _is_activity(word: str) -> bool:
    return bool(_ACTIVITY.search(word)) and word not in HANDLED_THINGS and word not in GENERIC_HEADS


def _completed(shortlist: dict[str, float], uses: dict[str, float], activities: dict[str, float]) -> dict[str, float]:
    """To a term that names a thing, adds what the cluster's documents do: "data packet" and "transmission"."""
    things = [term for term in shortlist if term.count(" ") == 1 and term.split()[1] in HANDLED_THINGS][:2]
    return {
        f"{thing} {activity}": shortlist[thing] * 1.6 * min(done / uses[thing], 1)
        for thing in things
        for activity, done in activities.items()
        if activity[:5] not in thing
    }


def _fragments(uses: dict[str, float]) -> set[str]:
    """Such as "aerial vehicle" where it is mostly part of "unmanned aerial vehicle"."""
    return {
        ending
        for term, used in uses.items()
        for ending in _endings(term)
        if ending in uses and used >= 0.55 * uses[ending]
    }


@lru_cache(maxsize=50_000)
def _endings(term: str) -> list[str]:
    return [term[gap.end() :] for gap in re.finditer("[ -]", term)]
