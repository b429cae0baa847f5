"""From documents' applicants, owners and affiliations to the organisations behind them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from techtrend.analysis.organisations.kinds import Kind, stated_kind
from techtrend.analysis.organisations.names import latin_half, parse_name, plain_words, tidy
from techtrend.analysis.organisations.resolution import Evidence, Resolution, resolve
from techtrend.analysis.organisations.scripts import WRITTEN_FORMS
from techtrend.analysis.organisations.words import (
    BUSINESS_WORDS,
    FORMS_ANYWHERE,
    HOLDING_WORDS,
    RESEARCH_WORDS,
    place_words,
)
from techtrend.analysis.phrases.vocabulary import word_set
from techtrend.core.companies import Company
from techtrend.core.edits import OrganisationEdits
from techtrend.core.legal_forms import LEGAL_FORMS

_SUBSIDIARY_WORDS = HOLDING_WORDS | RESEARCH_WORDS
_LENDER = re.compile(r"(?i)\b(bank|collateral|administrative agent|as agent|trustee|credit|capital|funding)\b")
# Russian names start with a long legal form, which is all that is left where an office cuts names short.
_NO_ONE = FORMS_ANYWHERE | word_set("""
    co individual individuals unknown none na unassigned anonymous g federal federalnoe noe obrazovatel uchrezhdenie
    otkrytoe aktsionernoe obshches
""")
_FEWEST_WITHOUT_INVENTING = 3


@dataclass(frozen=True)
class Filers:
    resolution: Resolution
    spellings: list[list[str]]
    """For each document, the names that count for it, people included."""

    @property
    def organisations(self) -> list[list[str]]:
        """For each document, without people, the first applicant first."""
        organisation, kinds = self.resolution.organisation, self.resolution.kinds
        found = (dict.fromkeys(organisation[name] for name in names) for names in self.spellings)
        return [[name for name in names if kinds[name] is not Kind.PERSON] for names in found]


class ApplicantRollup:
    def __init__(self, companies: Iterable[Company], edits: OrganisationEdits | None = None) -> None:
        companies = sorted(companies, key=lambda company: company.always)
        names = ((parse_name(name).words, c.name) for c in companies for name in (*c.applicants, c.name))
        self._known = {words: company for words, company in names if words}
        self._edits = edits or OrganisationEdits()

    def known(self, applicant: str) -> str | None:
        """The known company that this is, or is a subsidiary of."""
        name = parse_name(applicant)
        words = name.words
        if words not in self._known and stated_kind(applicant) is Kind.UNIVERSITY:
            return None
        # A brand in another script is no English word, so any line of business may follow it.
        added = _SUBSIDIARY_WORDS if name.latin else BUSINESS_WORDS | HOLDING_WORDS
        while words not in self._known and len(words) > 1 and (words[-1] in added or words[-1] in place_words()):
            words = words[:-1]
        # Three letters are the initials of many firms, so a word such as "Innovations" makes them another's.
        if len("".join(words)) < 4 and {"innovation", "invest"}.intersection(name.words[len(words) :]):
            return None
        starts = () if name.latin else (words[:length] for length in (3, 2))
        return next((self._known[start] for start in (words, *starts) if start in self._known), None)

    def company(self, applicant: str) -> str:
        """A known company's name, else the applicant's own without its legal form."""
        return self.known(applicant) or tidy(applicant)

    def resolve(self, documents: pd.DataFrame, *, also: Iterable[str] = (), by_owner: bool = False) -> Filers:
        """Takes rows of the `documents` view, and uses no evidence but theirs.

        Owners count where no applicant is an organisation, since inventors often apply in their own names, and a
        known company that owns a stranger's patent counts too. With `by_owner`, applicants count only where no owner
        is recorded. An organisation that bears a name in `also` is shown under that name.
        """
        applicants, owners = _names(documents, "filers"), _names(documents, "owners")
        if "company_filers" not in documents:
            evidence = _patent_evidence(documents, applicants, owners)
        else:
            # Co-authors' employers are partners, not parent and subsidiary, so each stands alone.
            alone = [[name] for names in applicants for name in names]
            evidence = Evidence(alone, companies=frozenset().union(*_lists(documents, "company_filers")))
        resolution = resolve(evidence, self.known, self._edits)
        listed = set(self._known.values())
        resolution = _renamed(resolution, [name for name in also if name not in listed], listed)
        organisation, kinds = resolution.organisation, resolution.kinds

        def counted(applicants: list[str], owners: list[str]) -> list[str]:
            if by_owner or not applicants:
                return owners or applicants
            if not owners or any(organisation[name] in listed for name in applicants):
                return applicants
            known_owners = [name for name in owners if organisation[name] in listed]
            if known_owners or any(kinds[organisation[name]] is not Kind.PERSON for name in applicants):
                return [*known_owners, *applicants]
            return [*(name for name in owners if not _LENDER.search(name)), *applicants]

        return Filers(resolution, [counted(*pair) for pair in zip(applicants, owners, strict=True)])


def name_key(name: str) -> tuple[str, ...]:
    """The words under which a patent office would list a company."""
    parsed = parse_name(name)
    return (
        parsed.words if parsed.latin else tuple(re.sub(r"\(.*?\)", "", WRITTEN_FORMS.sub("", latin_half(name))).split())
    )


def _patent_evidence(documents: pd.DataFrame, applicants: list[list[str]], owners: list[list[str]]) -> Evidence:
    inventors = frozenset(name for names in _lists(documents, "inventor_applicants") for name in names)
    checked = documents["inventor_applicants"].notna() if "inventor_applicants" in documents else []
    alone = Counter(names[0] for names, known in zip(applicants, checked, strict=False) if known and len(names) == 1)
    not_inventors = {name for name, count in alone.items() if count >= _FEWEST_WITHOUT_INVENTING} - inventors
    families = [[list(names) for names in members] for members in _lists(documents, "member_applicants")]
    # A Japanese document names a foreign applicant in both scripts, and some exports take that for two applicants.
    twins = (own for own in applicants if len(own) == 2 and parse_name(own[0]).latin < parse_name(own[1]).latin)
    return Evidence(
        [list(dict.fromkeys([*filers, *holders])) for filers, holders in zip(applicants, owners, strict=True)],
        [*(members for members in families if len(members) > 1), *([[one], [other]] for one, other in twins)],
        inventors,
        frozenset(not_inventors),
    )


def _names(documents: pd.DataFrame, column: str) -> list[list[str]]:
    cells = _lists(documents, column)
    parts = {cell: _names_in(cell) for cell in set().union(*cells)}
    return [[name for cell in own for name in parts[cell]] for own in cells]


def _names_in(cell: str) -> list[str]:
    """None in a placeholder or a lone legal form, and two in "Acme Corp, Zeta Ltd"."""
    if _NO_ONE.issuperset(plain_words(cell)):
        return []
    for comma in re.finditer(", ", cell):
        first, rest = cell[: comma.start()], cell[comma.end() :]
        if all(_ends_in_form(part) and not _NO_ONE.issuperset(plain_words(part)) for part in (first, rest)):
            return [first, *_names_in(rest)]
    return [cell]


def _ends_in_form(name: str) -> bool:
    return not LEGAL_FORMS.isdisjoint(plain_words(name)[-1:])


def _lists(documents: pd.DataFrame, column: str) -> list[list]:
    """Null, and a column that this kind of document lacks, are empty lists."""
    cells = documents[column].tolist() if column in documents else [None] * len(documents)
    return [list(cell) if isinstance(cell, Iterable) else [] for cell in cells]


def _renamed(resolution: Resolution, names: Sequence[str], listed: set[str]) -> Resolution:
    wanted = [name for name in names if name not in resolution.kinds]
    if not wanted:
        return resolution
    named, new = ApplicantRollup(map(Company, wanted)), dict[str, str]()
    for spelling, own in resolution.organisation.items():
        if own not in listed and own not in names and (name := named.known(spelling) or named.known(own)):
            new.setdefault(own, name)
    return replace(
        resolution,
        organisation={spelling: new.get(own, own) for spelling, own in resolution.organisation.items()},
        kinds={new.get(own, own): kind for own, kind in resolution.kinds.items()},
    )
