"""From the many spellings of an applicant, and its subsidiaries, to one company."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from techtrend.analysis.phrases.vocabulary import word_set
from techtrend.core.companies import Company
from techtrend.core.legal_forms import LEGAL_FORMS

_NOT_THE_NAME = LEGAL_FORMS | {"the", "and", "of"}
# Patent offices' databases shorten these words; exports from elsewhere spell them out.
_SHORT_FORMS = {
    word: short
    for short, words in {
        "tech": "technology technologies technical",
        "ind": "industry industries industrial",
        "int": "international intl",
        "mfg": "manufacturing",
        "univ": "university",
        "inst": "institute",
        "res": "research",
        "nat": "national",
        "comp": "computer computers",
        "sys": "system systems",
        "lab": "laboratory laboratories labs",
        "dev": "development",
        "prec": "precision",
        "holding": "holdings",
        "communication": "communications",
        "solution": "solutions",
        "service": "services",
    }.items()
    for word in words.split()
}
_JOINING_WORDS = word_set("of and at for the de du des di der und zur")
_SHORT_WORDS = {*_SHORT_FORMS.values()} | word_set("air sci bus new oil gas bio sun car eng med the red one sea sky")
# What a subsidiary adds to its parent's name. Any other word may make it a stranger, as with Apple Rush.
_SUBSIDIARY_WORDS = word_set("""
    tech int res dev lab holding group global licensing ip intellectual property patent patents operations america
    american north usa us canada ca uk europe deutschland germany france ireland israel india china japan korea taiwan
    singapore asia pacific beijing shanghai shenzhen hangzhou denmark sweden finland norway netherlands belgium
    switzerland austria italy italia spain australia brazil mexico investment investments innovation innovations
""")
_IGNORED = re.compile(
    r"\(.*?\)|\[.*?\]|[.'/]|(股份)?(有限)?(责任|責任)?公司|^南?[美日韓德法英]商|株式会社"
    r"|コーポレ[ーイ]ション|インコーポレ[ーイ]テッ?ド|リミテッド|カンパニー|エルエルシー"
    r"|주식회사|코포레이션|인코포레이티드|리미티드|엘엘씨"
)


class ApplicantRollup:
    def __init__(self, companies: Iterable[Company]) -> None:
        companies = sorted(companies, key=lambda company: company.always)
        self._known = {name_key(name): c.name for c in companies for name in (*c.applicants, c.name) if name_key(name)}

    def known(self, applicant: str) -> str | None:
        """The known company that this is, or is a subsidiary of."""
        words = name_key(applicant)
        while words not in self._known and len(words) > 1 and words[-1] in _SUBSIDIARY_WORDS:
            words = words[:-1]
        return self._known.get(words)

    def company(self, applicant: str) -> str:
        """A known company's name, else the applicant's own without its legal form."""
        return self.known(applicant) or _tidy(applicant)

    def of_documents(
        self, documents: pd.DataFrame, *, also: Iterable[str] = (), by_owner: bool = False
    ) -> list[list[str]]:
        """Each document's companies, the first applicant first.

        Owners count where no applicant is a known company, since inventors often apply in their own names. With
        `by_owner` they come first, and applicants count only where no owner is recorded. `also` names companies
        that are not on the list, but whose spellings and subsidiaries should be rolled up under that name.
        """
        uses = Counter(name for column in ("filers", "owners") for names in documents[column] for name in names)
        named = ApplicantRollup(map(Company, also))
        known = {name: self.known(name) or named.known(name) for name in uses}
        commonest: dict[tuple[str, ...], str] = {}
        company = {
            name: known[name] or commonest.setdefault(name_key(name), _tidy(name))
            for name in sorted(uses, key=lambda name: (-uses[name], name))
        }

        def filers(applicants: list[str], owners: list[str]) -> list[str]:
            if by_owner or not len(applicants):
                return owners if len(owners) else applicants
            if any(known[name] for name in applicants):
                return applicants
            return [*(name for name in owners if known[name]), *applicants]

        pairs = zip(documents["filers"], documents["owners"], strict=True)
        return [list(dict.fromkeys(company[name] for name in filers(*pair))) for pair in pairs]


@lru_cache(maxsize=200_000)
def name_key(name: str) -> tuple[str, ...]:
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold()
    # Japanese documents give a foreign applicant's name twice, the second time in Latin letters.
    latin = re.search(r"(?<=[\u3099-\u30ff社])\s*([a-z][a-z .,&-]{8,})$", plain)
    plain = _IGNORED.sub("", unicodedata.normalize("NFC", latin[1] if latin else plain))
    words = re.findall(r"\w+", plain)
    return tuple(_SHORT_FORMS.get(word, word) for word in words if word not in _NOT_THE_NAME) or tuple(words)


def _tidy(name: str) -> str:
    words = unicodedata.normalize("NFKC", name).split()
    while len(words) > 1 and re.sub(r"\W", "", words[-1]).casefold() in _NOT_THE_NAME | {"", "coltd"}:
        words.pop()
    return " ".join(_as_written(word, place, name.isupper()) for place, word in enumerate(words)).rstrip(",")


def _as_written(word: str, place: int, shouted: bool) -> str:
    """Capitals are the databases' habit, but a short word in capitals is more often initials."""
    if place and word.lower() in _JOINING_WORDS:
        return word.lower()
    return word.title() if shouted and "&" not in word and (len(word) > 3 or word.lower() in _SHORT_WORDS) else word
