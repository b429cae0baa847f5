"""Noun phrases that might be a text's key phrases, found by their parts of speech."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from techtrend.analysis.phrases.plurals import singular
from techtrend.analysis.phrases.texts import without_clutter
from techtrend.analysis.phrases.vocabulary import (
    CLAIM_WORDS,
    FUNCTION_WORDS,
    GENERIC_HEADS,
    GENERIC_WORDS,
    TERM_PARTICIPLES,
    VAGUE_MODIFIERS,
)
from techtrend.core.interfaces import Tagger

if TYPE_CHECKING:
    from spacy.language import Language

_TOKEN = re.compile(r"[^\W_]+(?:[-/'’][^\W_]+|\.\d+)*|\S")
_ACRONYM = re.compile(r"\(\W?([A-Z][A-Za-z0-9]{0,5}[A-Z])s?\W?\)")
_ADJECTIVE = re.compile(r"(ic|ical|[nr]al|ive|ous|ble|less|ary|ed|ar|operating)$")
_BREAKS = FUNCTION_WORDS | CLAIM_WORDS
_KINDS = GENERIC_HEADS | {"method", "apparatus", "technique", "unit", "circuit", "engine", "algorithm", "process"}
_KEEPS_CASE = re.compile(r"(?![A-Z]{7})(.+[A-Z]|[A-Z]\d).*")
_MOST_TOKENS = 220
_MOST_WORDS = 5


@dataclass
class Candidate:
    phrase: str
    position: int
    """How many tokens come before its first use."""
    in_title: bool
    uses: int = 0


def find_candidates(texts: Sequence[str], tagger: Tagger) -> Iterator[list[Candidate]]:
    """Each text's noun phrases, without ordinals, claim language and generic heads. Its first line is its title."""
    split = [words_of(text) for text in texts]
    for (words, in_title), tags in zip(split, tagger([words for words, _ in split]), strict=True):
        found: dict[str, Candidate] = {}
        for position, run in _noun_runs(words, tags):
            if phrase := tidy_phrase(run):
                found.setdefault(phrase_key(phrase), Candidate(phrase, position, position < in_title)).uses += 1
        yield list(found.values())


def words_of(text: str) -> tuple[list[str], int]:
    """A text's words as they are tagged, and how many of them are its title."""
    title, abstract = _tokens(text)
    return [*title, ".", *abstract], len(title)


def published_candidates(texts: Sequence[str], tagger: Language) -> Iterator[list[str]]:
    """The published rule: each longest run of nouns and adjectives that ends in a noun, with plurals made singular."""
    for document in tagger.pipe((text.replace("\n", " . ", 1) for text in texts), batch_size=32):
        found = []
        for inside, tokens in groupby(document, lambda token: token.pos_ in ("NOUN", "PROPN", "ADJ")):
            run = list(tokens) if inside else []
            while run and run[-1].pos_ == "ADJ":
                run.pop()
            found.append(" ".join(word.lemma_ if word.tag_ in ("NNS", "NNPS") else word.text for word in run).lower())
        yield [phrase for phrase in dict.fromkeys(found) if phrase]


def defined_acronyms(text: str) -> dict[str, str]:
    """{"GPU": "graphics processing unit"} from "graphics processing units (GPUs)"."""
    defined = {}
    for match in _ACRONYM.finditer(text):
        letters, words = match[1].lower(), text[: match.start()].split()[-len(match[1]) - 2 :]
        for start in reversed(range(len(words) - 1)):
            parts = re.findall(r"[^\W_]+", " ".join(words[start:]).lower())
            if letters in ("".join(part[0] for part in parts if part not in left) for left in ((), FUNCTION_WORDS)):
                defined[match[1]] = " ".join([*words[start:-1], singular(words[-1].lower())]).lower()
                break
    return defined


@lru_cache(maxsize=100_000)
def tidy_phrase(words: tuple[str, ...]) -> str | None:
    start, end = max(0, len(words) - _MOST_WORDS), len(words)
    while start < end and words[start] in VAGUE_MODIFIERS:
        start += 1
    while end - start > 2 and singular(words[end - 1]) in GENERIC_HEADS and not _ADJECTIVE.search(words[end - 2]):
        end -= 1
    if start == end:
        return None
    kept = [*words[start : end - 1], singular(words[end - 1])]
    empty = all(word in GENERIC_WORDS or len(word) < 2 for word in kept) or len(" ".join(kept)) < 3
    return None if empty else " ".join(kept)


@lru_cache(maxsize=200_000)
def phrase_key(phrase: str) -> str:
    """Equal for spellings that differ only in case, hyphens and plurals."""
    return " ".join(map(singular, phrase.lower().replace("-", " ").split()))


def _tokens(text: str) -> tuple[list[str], list[str]]:
    """Hyphenated words stay whole. A title's capitals are dropped, or every word in it would be tagged as a name."""
    title, _, abstract = without_clutter(text).partition("\n")
    words = _TOKEN.findall(abstract.lower() if _shouted(abstract) else abstract)[:_MOST_TOKENS]
    if _shouted(title):
        spelling = {word.lower(): word for word in words}
        return [_folded(spelling.get(word, word)) for word in _TOKEN.findall(title.lower())], words
    return [_folded(word) for word in _TOKEN.findall(title)], words


def _shouted(text: str) -> bool:
    return 2 * sum(map(str.isupper, text[:200])) > sum(map(str.isalpha, text[:200]))


@lru_cache(maxsize=100_000)
def _folded(word: str) -> str:
    """Lower case, except for the likes of GPU, LiDAR, 3D and L1."""
    return "-".join(part if _KEEPS_CASE.fullmatch(part) else part.lower() for part in word.split("-"))


def _noun_runs(tokens: list[str], tags: list[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    tokens, tags = [*tokens, "."], [*tags, "."]
    words = tuple(map(_usable, tokens))
    start = end = 0
    for index, word in enumerate(words):
        if word:
            tag = tags[index]
            if tag == "NN" or (
                tag == "VBG" and start < index and _acts_as_noun(word, tokens[index + 1], tags[index + 1])
            ):
                end = index + 1
                continue
            if tag in ("JJ", "JJR") or (tag != "." and _modifies(word, tags[index - 1], tag)):
                continue
        if end > start:
            yield start, words[start:end]
        start = end = index + 1


def _acts_as_noun(gerund: str, following: str, tag_following: str) -> bool:
    """The tagger often takes the last word of "ray tracing" for a verb. A real verb goes on to its object."""
    closes = tag_following in ("IN", ".", ",", "CC", "VBZ", "VBP", "MD", "-LRB-")
    return singular(_folded(following)) in _KINDS or (closes and not gerund.endswith(("ating", "izing")))


def _modifies(word: str, tag_before: str, tag: str) -> bool:
    """As in "a bounding volume", "model-based" and "3D"; not as in "for bounding volumes"."""
    if word in TERM_PARTICIPLES or (tag in ("VBN", "VBD") and tag_before in ("IN", ".", "CC")):
        return True
    return "-" in word or (tag == "CD" and word[0].isdigit()) or (tag[:2] == "VB" and tag_before in ("DT", "JJ"))


@lru_cache(maxsize=100_000)
def _usable(token: str) -> str:
    """The token as it stands in a phrase, or nothing if it can be part of none."""
    word = _folded(token)
    is_word = len(word) > 1 and any(map(str.isalpha, word)) and not re.search(r"['’]|^\d{2,}[a-z]$", word)
    return word if is_word and word not in _BREAKS else ""
