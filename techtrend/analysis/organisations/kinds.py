"""Whether a name is a company's, a university's, a public body's or a person's."""

import re
from enum import StrEnum
from functools import lru_cache

from techtrend.analysis.organisations import words as lists
from techtrend.analysis.organisations.names import Name, latin_half, parse_name, plain_words
from techtrend.analysis.organisations.scripts import HAN, HANGUL, KANA

_ORGANISATION_WORDS = (
    {
        *lists.SHORT_FORMS,
        *lists.SHORT_FORMS.values(),
        *lists.BUSINESS_WORDS,
        *lists.HOLDING_WORDS,
        "bank",
        "trust",
        "partners",
        "works",
    }
    # These short forms are also given names or surnames.
) - {"man", "nat", "mat", "ip", "mach", "dev", "general", "power", "smart", "cloud", "sec"}
_BUSINESS_ENDING = re.compile(r"(ics|tions?|ments?|ives?|ities|ity|ors|ware|ology|ical|ional|ials?|ants|ures?|ants)$")
_CITIES = set(lists.CHINESE_PLACES.values())
_COUNTRIES = {"china", "japan", "korea", "taiwan", "france", "deutschland", "germany", "europe", "canada", "usa", "uk"}
_LONGEST_PERSON = 5
_FREQUENT = 3000


class Kind(StrEnum):
    COMPANY = "company"
    UNIVERSITY = "university"
    GOVERNMENT = "government"
    PERSON = "person"
    OTHER = "other"


@lru_cache(maxsize=300_000)
def stated_kind(spelling: str) -> Kind | None:
    """What the name's own words say. Public research institutes count as government, and hospitals as other."""
    name = parse_name(spelling)
    words = set(name.words)
    incorporated = bool(name.forms) and not re.search(r"(?i)\be\.? ?v\b|public|nat\w* .*corp", spelling)
    technical = "inst" in words and "tech" in words and not words & {"res", "nat", "acad"}
    if "univ" in words or (not incorporated and (technical or words & lists.UNIVERSITY_WORDS)):
        return Kind.UNIVERSITY
    if incorporated:
        return Kind.COMPANY
    national = "nat" in words and words & {"lab", "res"}
    if words & lists.GOVERNMENT_WORDS or national or name.words[:2] == ("united", "states"):
        return Kind.GOVERNMENT
    if words & lists.OTHER_WORDS:
        return Kind.OTHER
    if words & lists.INSTITUTE_WORDS or (not name.latin and "lab" in words):
        return Kind.GOVERNMENT
    return Kind.COMPANY if name.forms else None


@lru_cache(maxsize=300_000)
def looks_personal(spelling: str) -> bool:
    """From the name alone, for exports that list no inventors."""
    name = parse_name(spelling)
    if re.search(r"[\d&+@]|(?i:^the \w+ \w+ \w)", spelling) or _ORGANISATION_WORDS.intersection(plain_words(spelling)):
        return False
    if stated_kind(spelling):
        return has_initials_for_form(spelling)
    if not name.latin:
        return not _ORGANISATION_WORDS.intersection(name.words) and _personal_in_other_script(
            latin_half(spelling), name
        )
    parts = re.findall(r"[^\s,.]+", spelling)
    if len(parts) < 2 or len(name.words) > _LONGEST_PERSON:
        return False
    if (len(name.words[0]) > 5 and name.words[0] in _CITIES) or _COUNTRIES.intersection(name.words):
        return False
    uses = lists.english_words()
    if any(len(word) > 6 and word in uses and _BUSINESS_ENDING.search(word) for word in name.words):
        return False
    # A surname can be an ordinary word, but a given name and a surname are seldom both long and frequent ones.
    return not all(len(word) > 5 and uses.get(word, 0) > _FREQUENT for word in name.words)


def has_initials_for_form(spelling: str) -> bool:
    """Whether the name's only legal form is a rare one that could be a syllable or initials, as in KIM JONG OK."""
    name = parse_name(spelling)
    rare = all(form not in lists.LEGAL_FORMS | lists.FORMS_ANYWHERE and len(form) < 4 for form in name.forms)
    syllable = name.forms in (("se",), ("sa",)) and len(name.words) == 2 and max(map(len, name.words)) < 6
    return (
        name.latin
        and not re.search(r"\.\w\.?$", spelling)
        and bool(name.forms)
        and ((rare and (1 < len(name.words) < 4 or len("".join(name.words)) < 6)) or syllable)
    )


def _personal_in_other_script(text: str, name: Name) -> bool:
    if re.fullmatch(
        rf"[{HAN}]{{2,4}}|[{HAN}]{{1,3}}[ ,]+[{HAN}{KANA}]{{1,4}}|[{HANGUL}]([ ,]*[{HANGUL}]){{1,3}}", text
    ):
        return True
    # A foreigner's name is written in parts, and the glossary finds no word in it.
    parts = re.split(r"[\s,·・•.]+", text)
    return 1 < len(parts) <= _LONGEST_PERSON and not any(word.isascii() and len(word) > 2 for word in name.words)
