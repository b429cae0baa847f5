"""Each cluster's key phrases, and a plain name of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.vocabulary import GENERIC_HEADS, GENERIC_WORDS, HANDLED_THINGS, TECHNIQUES
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.fit import FITS_MOST, describes, relates, too_narrow
from techtrend.analysis.trends.space import Labels, centres, unit
from techtrend.analysis.trends.technologies import technology_score
from techtrend.analysis.trends.uses import term_uses
from techtrend.core.interfaces import Encoder

_CONSIDERED = 30
_KEY_PHRASES = 8
_CHECKED = 12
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
    terms, uses = term_uses(phrases, corpus.documents["title"].iloc[rows].tolist())
    membership = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    inside, users, everywhere = (membership * weights).tocsr() @ uses, membership @ uses.sign(), weights @ uses

    shortlists = []
    for label in range(inside.shape[0]):
        used, documents = inside[[label]].toarray()[0], users[[label]].toarray()[0]
        own = np.flatnonzero(documents)
        # A term of one or two documents names their invention, not the technology.
        support = used[own] ** 0.8 * np.minimum(documents[own] / 4, 1)
        score = support * (used[own] / (everywhere[own] + 3)) ** 0.4
        first = np.argsort(-score, kind="stable")[: 4 * _CONSIDERED]
        worthy = {terms[own[place]]: score[place] * _worth(terms[own[place]]) for place in first}
        best = sorted(worthy, key=worthy.__getitem__, reverse=True)[:_CONSIDERED]
        weight = {terms[column]: used[column] for column in own[first]}
        shortlist = {term: worthy[term] * _wholeness(term, weight) for term in best}
        shortlist = _completed(shortlist, {terms[column]: used[column] for column in own}) | shortlist
        shortlists.append({term: score for term, score in shortlist.items() if not corpus.glossary.stops(term)})

    listed = [term.lower() for shortlist in shortlists for term in shortlist]
    embedded = encoder(listed)
    bounds = np.cumsum([len(shortlist) for shortlist in shortlists])
    parts = np.split(embedded, bounds)
    technical = np.split((0.1 + technology_score(listed, embedded, encoder)) ** 2, bounds)
    meanings = unit(centres(vectors * weights[:, None], labels) - 0.4 * unit(vectors.mean(axis=0, keepdims=True)))
    wordings = []
    for label, (shortlist, part, meaning) in enumerate(zip(shortlists, parts, meanings, strict=False)):
        score = np.array(list(shortlist.values())) * np.maximum(part @ meaning, 0.01) ** 3 * technical[label]
        checked, own = np.argsort(-score, kind="stable")[:_CHECKED], np.flatnonzero(labels == label)
        # The documents are in order of publication, so the last are the newest.
        newest, names = own[-max(recent[own].sum(), _FEWEST_RECENT) :], list(shortlist)
        related, described = np.zeros((2, len(score)))
        related[checked] = relates(part[checked], vectors[newest], vectors)
        described[checked] = [describes([names[at]], part[at], texts[newest], vectors[newest]) for at in checked]
        fit = np.clip(related, 0.1, 0.8) ** 2 * np.clip(described, 0.1, FITS_MOST)
        ranked = [names[place] for place in np.argsort(-score * fit, kind="stable")]
        on_subject = (names[place] for place in checked if related[place] >= FITS_MOST)
        fitting = frozenset(name for name in on_subject if not too_narrow(name, texts[newest]))
        whole = {phrase for row in own for phrase in phrases[row]}
        wordings.append(Wording(ranked, [term for term in ranked if term in whole][:_KEY_PHRASES], fitting))
    return wordings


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


def _worth(term: str) -> float:
    """A technology is seldom one word, or five. It is "gaze tracking" more than "gaze direction"."""
    words = term.split()
    generic = sum(word in GENERIC_WORDS for word in words) / len(words)
    head = 0.25 if words[-1] in HANDLED_THINGS else 1.3 if _is_activity(words[-1]) else 1
    if len(words) == 2 and words[-1] in GENERIC_HEADS:
        head = 0.5
    return {1: 0.25, 2: 1.0, 3: 1.15}.get(len(words), 0.9) * (1 - 0.4 * generic) * head


def _is_activity(word: str) -> bool:
    return bool(_ACTIVITY.search(word)) and word not in HANDLED_THINGS and word not in GENERIC_HEADS


def _completed(shortlist: dict[str, float], uses: dict[str, float]) -> dict[str, float]:
    """To a term that names a thing, adds what the cluster's documents do: "data packet" and "transmission"."""
    activities: defaultdict[str, float] = defaultdict(float)
    for term, used in uses.items():
        activities[term.rpartition(" ")[2]] += used
    usual = sorted(sorted(TECHNIQUES & activities.keys()), key=activities.__getitem__, reverse=True)[:3]
    things = [term for term in shortlist if term.count(" ") == 1 and term.split()[1] in HANDLED_THINGS][:2]
    return {
        f"{thing} {activity}": shortlist[thing] * 1.6 * min(activities[activity] / uses[thing], 1)
        for thing in things
        for activity in usual
        if activity[:5] not in thing
    }


def _wholeness(term: str, uses: dict[str, float]) -> float:
    """Low for a fragment, such as "aerial vehicle" where it is mostly part of "unmanned aerial vehicle"."""
    longer = [used for other, used in uses.items() if other.endswith((f" {term}", f"-{term}"))]
    return 0.3 if max(longer, default=0) >= 0.55 * uses[term] else 1
