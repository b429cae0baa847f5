"""A technology's sub-topics: the terms that its titles use most. No tagger is loaded, so that a look-up stays quick."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import pandas as pd

from techtrend.analysis.phrases import vocabulary as words
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.phrases.plurals import singular
from techtrend.analysis.trends.naming import as_name

COLUMNS = ["name", "documents", "documents_before", "documents_recent"]
_TOKEN = re.compile(r"[^\W_][\w'-]*|[^\w\s]")
_BREAKS = words.FUNCTION_WORDS | words.CLAIM_WORDS | {"towards", "toward", "under", "over", "against", "across"}
_GENERIC_VERBS = words.word_set("generating producing manufacturing making forming performing operating controlling")
_ACRONYM = re.compile(r"\b[A-Z]{2,5}\b")
_FEWEST_TITLES, _CONSIDERED, _SHOWN = 3, 24, 8
_SAME_DOCUMENTS = 0.6


def find_subtopics(documents: pd.DataFrame, own_names: Sequence[str]) -> pd.DataFrame:
    """`documents` have a title, english_title, text and period. One may be in several sub-topics, or in none."""
    own = " ".join(map(phrase_key, own_names))
    uses = title_terms(documents)
    telling = (term for term in uses if _added_words(term, own))
    # Of a term and a longer one that is nearly as common, the longer is the whole name.
    candidates = list(islice(telling, _CONSIDERED))
    candidates.sort(key=lambda term: -uses[term] * (1.5 if term.count(" ") > 1 else 1))
    chosen: dict[str, pd.Series] = {}
    said: list[set[str]] = []
    for term in candidates:
        adds = _added_words(term, own)
        if len(chosen) == _SHOWN or any(adds <= other or other <= adds for other in said):
            continue
        inside = holds(documents["text"], [term])
        if inside.any() and all(
            (inside & other).sum() < _SAME_DOCUMENTS * (inside | other).sum() for other in chosen.values()
        ):
            chosen[term] = inside
            said.append(adds)
    periods = documents["period"]
    rows = [
        (
            as_name(_with_capitals(term, documents["title"][inside])),
            inside.sum(),
            (periods[inside] == "before").sum(),
            (periods[inside] == "recent").sum(),
        )
        for term, inside in chosen.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS).sort_values(
        "documents", ascending=False, kind="stable", ignore_index=True
    )


def title_terms(documents: pd.DataFrame) -> dict[str, int]:
    """The terms of at least three different titles, each with the number of those, the commonest first."""
    titles = documents["title"][documents["english_title"]].str.lower().drop_duplicates()
    uses = Counter(term for title in titles.tolist() for term in dict.fromkeys(_terms(title)))
    return {term: count for term, count in uses.most_common() if count >= _FEWEST_TITLES}


def _added_words(term: str, own: str) -> set[str]:
    """What a term says beyond the subject's own words and their pieces, as "violet" is of "ultraviolet"."""
    return {word for word in phrase_key(term).split() if word not in own} - words.GENERIC_WORDS - _GENERIC_VERBS


def _with_capitals(term: str, titles: pd.Series) -> str:
    """An acronym gets its capitals back, from the titles that are not all in capitals."""
    acronyms = set(_ACRONYM.findall(" ".join(title for title in titles.tolist() if not title.isupper())))
    return " ".join(word.upper() if word.upper() in acronyms else word for word in term.split())


def _terms(title: str) -> Iterator[str]:
    """The last two and three words before each little word or mark, where a noun phrase ends."""
    run: list[str] = []
    for token in [*_TOKEN.findall(title), "."]:
        if token[0].isalnum() and token not in _BREAKS and not token.endswith("-based"):
            run.append(token)
            continue
        while run and singular(run[-1]) in words.GENERIC_HEADS:
            run.pop()
        for length in (2, 3):
            if len(run) >= length and run[-length] not in words.VAGUE_MODIFIERS and not run[-1].endswith("ed"):
                yield " ".join([*run[-length:-1], singular(run[-1])])
        run = []
