"""A name as the words that identify its bearer, and as it is shown."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from anyascii import anyascii

from techtrend.analysis.organisations import scripts
from techtrend.analysis.organisations.words import (
    FORMS_ANYWHERE,
    FORMS_AT_END,
    JOINING_WORDS,
    SHORT_FORMS,
    countries_by_name,
    english_words,
)
from techtrend.core.legal_forms import LEGAL_FORMS

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LONG_FORMS = re.compile(
    r"gesellschaft mit beschra?e?nkter haftung|(public |open |closed )?joint.stock|\bstock(?= co\b)|limited liability"
    r"|obsh?(ch)?estvo s ogranichenno. otvet?stvennost\w*|((otkry|zakry)toe |publichnoe )?aktsionernoe obsh?(ch)?estvo"
    r"|societe anonyme|societa per azioni|sp z ?o ?o\b|sa de cv"
    r"|\bpublic(?= (limited|ltd|co))|\bprivate(?= (limited|ltd))"
)
_SECOND_NAME = re.compile(r"\s(dba|doing business as|acting (through|by|for)|on behalf of)\s.*")
_INITIALS = re.compile(r"\b[a-z](?: [a-z])+\b")
# Japanese documents give a foreign applicant's name twice, the second time in Latin letters.
_LATIN_TWIN = re.compile(rf"[{scripts.KANA}].*[{scripts.KANA}社司]\s*([A-Za-z][A-Za-z0-9 .,&'-]{{8,}})$")
_SPELLED_OUT = re.compile(r"^([A-Za-z]{3,8}) ?\((\w+(?: \S+){2,}?)\)$")
_FORM_AT_START = re.compile(r"(?i)^(the|kabushiki kaisha|(open |public )?joint.stock company) (?=\w)|\s*\(publ\)|:the$")
_COMMON = 1000


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]
    """In order, in the offices' short forms, without legal forms and joining words."""
    forms: tuple[str, ...]
    """Its legal forms."""
    latin: bool
    acronym: str | None
    """Its initials, if it gives them beside the words."""


@lru_cache(maxsize=300_000)
def parse_name(spelling: str) -> Name:
    text = latin_half(spelling)
    latin = not re.search(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]", text)
    forms = [] if latin else [found[0] for found in scripts.WRITTEN_FORMS.finditer(text)]
    text = _SPELLED_OUT.sub(r"\2 \1", text)
    text = _without_country(_BRACKETS.sub(" ", text).strip() or text)
    text = anyascii(text) if latin else scripts.spaced(text)
    words = plain_words(text)
    while len(words) > 1 and words[-1] in FORMS_AT_END | JOINING_WORDS and not (forms and _is_brand(words[-1])):
        forms.append(words.pop())
    # The offices write BOSCH GMBH ROBERT, and Japanese firms put the form first.
    inside = FORMS_ANYWHERE | (LEGAL_FORMS if forms else {"kk", "ab", "ag", "co"})
    forms += [word for word in words if word in inside]
    kept = [word for word in words if word not in inside and word not in JOINING_WORDS] or words
    forms = [form for form in forms if form not in JOINING_WORDS]
    acronym = next((kept.pop(end) for end in (-1, 0) if _is_acronym(kept, end)), None)
    return Name(tuple(SHORT_FORMS.get(word, word) for word in kept), tuple(forms), latin, acronym)


def _is_acronym(words: list[str], end: int) -> bool:
    """Whether the first or the last word is the initials of the three or more others."""
    return len(words) > 3 and words[end] == "".join(word[0] for word in (words[:-1] if end else words[1:]))


def plain_words(text: str) -> list[str]:
    """In lower case. Initials are one word, however they are spaced, so that "B V" is "B.V."."""
    text = re.sub(r"\b([a-z]{1,2}) ?& ?([a-z])\b", r"\1\2", text.casefold())
    text = re.sub(r"\b[ld]'|'|\.com\b|(?<=\b[a-z])/(?=[a-z]\b)", "", text).replace("xi an ", "xian ")
    text = " ".join(re.findall(r"[^\W_]+", text))
    # Offices write the French apostrophe as a space.
    text = re.sub(r"(?<= )(a )?[ld] (?=[aeiou]\w{3})", "", text)
    text = _INITIALS.sub(lambda found: found[0].replace(" ", ""), text)
    return _LONG_FORMS.sub("ltd", _SECOND_NAME.sub("", text)).split()


def _without_country(text: str) -> str:
    """Registers of owners add it after the legal form, as in "ACME B.V., NETHERLANDS" and "ACME AB; SE"."""
    name, _, last = text.replace(";", ",").rpartition(", ")
    last = last.casefold()
    if name and last not in LEGAL_FORMS and (len(last) == 2 or last in countries_by_name()):
        return name if LEGAL_FORMS.intersection(plain_words(name)[-1:]) else text
    return text


def latin_half(spelling: str) -> str:
    if "Ã" in spelling:
        # UTF-8 that a spreadsheet once read as Windows-1252.
        with suppress(UnicodeError):
            spelling = spelling.encode("cp1252").decode()
    text = " ".join(unicodedata.normalize("NFKC", spelling).replace("\u2212", "ー").split())
    return twin[1] if not text.isascii() and (twin := _LATIN_TWIN.search(text)) else text


def _is_brand(word: str) -> bool:
    """Before another legal form, a rare one is more often part of the name, as in Smart AD GmbH."""
    return word not in FORMS_ANYWHERE | LEGAL_FORMS | JOINING_WORDS


def tidy(spelling: str) -> str:
    """For showing: without its legal form, and not in capitals. A Chinese name is also given in Latin letters."""
    text, name = latin_half(spelling), parse_name(spelling)
    if not name.latin:
        short = " ".join(scripts.WRITTEN_FORMS.sub(" ", text).split()).strip(" ,.") or text
        latin = None if re.match(r"[A-Za-z].* \(.*\)$", text) else scripts.in_latin_letters(text)
        return f"{latin} ({short})" if latin and (name.forms or len(name.words) > 1) else short
    text = _FORM_AT_START.sub("", _without_country(text))
    words = re.sub(r"(?<=\w),(?=\w)|(?i:(?<=co\.),?(?=ltd))", ", ", text).split()
    while len(words) > 1 and (length := _form_at_end(words, name)):
        del words[-length:]
    shown = " ".join(_as_written(word, place, text.isupper()) for place, word in enumerate(words)).rstrip(",")
    # A bracket that closed the name went with its legal form.
    return shown + ")" * (shown.count("(") > shown.count(")"))


def _form_at_end(words: list[str], name: Name) -> int:
    """How many of the last words are a legal form or a joining word. "S A R L" is four."""
    for length in range(min(4, len(words) - 1), 0, -1):
        if re.sub(r"\W", "", "".join(words[-length:])).casefold() in {*name.forms, "", "and", "the"}:
            return length
    return 0


def _as_written(word: str, place: int, shouted: bool) -> str:
    """Capitals are the databases' habit, but a short word in capitals is more often initials."""
    small = word.lower()
    if place and small in JOINING_WORDS:
        return small
    if not shouted or "&" in word:
        return word
    pronounced = len(word) > 4 or (len(word) == 4 and (place or small in english_words()))
    is_word = pronounced or small in SHORT_FORMS.values() or english_words().get(small, 0) > _COMMON
    return word.title() if is_word and small not in ("ai", "it", "us") else word
