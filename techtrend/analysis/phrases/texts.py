"""The text of a document, as it is tagged and as it is embedded."""

import re

import pandas as pd
import pyarrow as pa

from techtrend.analysis.phrases.vocabulary import CLAIM_WORDS, FUNCTION_WORDS, GENERIC_WORDS

_SILENT = FUNCTION_WORDS | CLAIM_WORDS | {"system", "systems", "device", "devices"}
_WORD = re.compile(r"[^\W_][\w-]*")
# Pointers into the drawings, as in "a housing (12, 14a)", markup, and the Japanese office's headings.
_CLUTTER = re.compile(
    r"\(\s*[A-Z]?\d(?!D\b)[\w,;.\s'-]{0,24}\)|</?[a-zA-Z][^<>]{0,80}>"
    r"|PROBLEM TO BE SOLVED:|SOLUTION:|SELECTED DRAWING:.*|COPYRIGHT:.*"
)
_GIST_WORDS = 50
_LONGEST_TEXT = 4_000


def prose(documents: pd.DataFrame) -> pd.Series:
    """Title and abstract, a line each. A title that is not in English is left out."""
    titles = documents["title"].where(documents["english_title"].astype(bool), "")
    lines = pd.Series([" ".join(title.split()) + "\n" for title in titles.tolist()], documents.index, dtype="str")
    texts = lines + documents["abstract"].astype("str").fillna("")
    texts = texts.str[:_LONGEST_TEXT] if (texts.str.len() > _LONGEST_TEXT).any() else texts
    # In one piece, or Arrow would join all the pieces whenever a few rows are taken.
    return pd.Series(pa.chunked_array(texts).combine_chunks(), texts.index, dtype="str")


def document_texts(documents: pd.DataFrame) -> list[str]:
    """What is embedded for each row of the `documents` view."""
    return [gist(text) for text in prose(documents).tolist()]


def title_of(text: str) -> str:
    """A text of `prose` without its abstract, unless it has no title."""
    title = text.partition("\n")[0]
    return f"{title}\n" if title else text


def gist(text: str) -> str:
    """The title's telling words, then the abstract's, each once.

    An abstract repeats itself and is half claim language, so this embeds in a third of the time and clusters as well.
    """
    title, _, abstract = without_clutter(text).lower().partition("\n")
    opening = list(dict.fromkeys(_telling(abstract)))[:_GIST_WORDS]
    return f"{' '.join(_telling(title))}. {' '.join(opening)}"


def without_clutter(text: str) -> str:
    return _CLUTTER.sub(" ", text)


def says_something(text: str) -> bool:
    """False for a title such as "Electronic device and control method thereof"."""
    telling = set()
    for match in _WORD.finditer(text):
        if (word := match[0].lower()) not in _SILENT and word not in GENERIC_WORDS:
            telling.add(word)
            if len(telling) > 1 or "-" in word:
                return True
    return False


def _telling(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word not in _SILENT]
