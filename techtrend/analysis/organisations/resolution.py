"""Entity resolution: the spellings in a set of documents, joined into organisations by rules that leave evidence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from techtrend.analysis.organisations import links
from techtrend.analysis.organisations.kinds import Kind, has_initials_for_form, looks_personal, stated_kind
from techtrend.analysis.organisations.names import latin_half, parse_name, plain_words, tidy
from techtrend.analysis.organisations.words import HOLDING_WORDS, place_words
from techtrend.core.edits import OrganisationEdits


class Rule(StrEnum):
    """Why two spellings were joined, in the order in which the rules are tried."""

    EDIT = "edits.toml"
    LIST = "company list"
    WORDS = "same words"
    TRANSLITERATION = "transliteration"
    MISSPELLING = "misspelling"
    SUBSIDIARY = "subsidiary"
    FAMILY = "family members"
    JOINT = "joint filing"


@dataclass(frozen=True)
class Evidence:
    """What the documents say of the names."""

    filings: Sequence[Sequence[str]]
    """Each document's names."""
    families: Sequence[Sequence[Sequence[str]]] = ()
    """For each family whose members name their applicants differently, each member's names."""
    inventors: frozenset[str] = frozenset()
    """Names that an export also gives as inventors."""
    not_inventors: frozenset[str] = frozenset()
    """Frequent sole applicants that an export with inventors never gives as one."""
    companies: frozenset[str] | None = None
    """For affiliations, which are never people: those that the source calls companies."""


@dataclass(frozen=True)
class Resolution:
    organisation: dict[str, str]
    """By spelling. A person is an organisation of the kind `PERSON`."""
    kinds: dict[str, Kind]
    """By organisation."""
    merges: list[tuple[str, str, Rule]]
    """The pairs of spellings that were joined. Those of one organisation form a tree."""
    unmatched_edits: list[str]


class _Groups:
    """Disjoint sets of spellings. Two companies of the list are never joined, nor is a spelling that was split off."""

    def __init__(self, uses: Mapping[str, int], listed: Mapping[str, str], apart: Mapping[str, str]) -> None:
        self._parent = {name: name for name in uses}
        self._order = {name: place for place, name in enumerate(uses)}
        self._apart = apart
        self.listed = dict(listed)
        self.merges: list[tuple[str, str, Rule]] = []

    def root(self, name: str) -> str:
        """The group's most used spelling, in Latin letters if it has one."""
        while self._parent[name] != name:
            self._parent[name] = name = self._parent[self._parent[name]]
        return name

    def join(self, pairs: Iterable[tuple[str, str]], rule: Rule) -> None:
        for one, other in list(pairs):
            roots = sorted({self.root(one), self.root(other)}, key=lambda n: (not parse_name(n).latin, self._order[n]))
            listed = {self.listed[root] for root in roots if root in self.listed}
            barred = len(listed) > 1 or self._apart.get(one) != self._apart.get(other)
            if len(roots) == 2 and (rule is Rule.EDIT or not barred):
                self._parent[roots[1]] = roots[0]
                self.listed |= {roots[0]: min(listed)} if listed else {}
                self.merges.append((one, other, rule))


def resolve(evidence: Evidence, known: Callable[[str], str | None], edits: OrganisationEdits) -> Resolution:
    """`known` gives the listed company that a spelling belongs to. The order of the documents does not matter."""
    counted = Counter(name for names in evidence.filings for name in names)
    counted.update({name: 0 for members in evidence.families for names in members for name in names})
    uses = dict(sorted(counted.items(), key=lambda use: (-use[1], use[0])))
    split = {_letters(name): name for name in edits.split}
    apart = {name: split[_letters(name)] for name in uses if split and _letters(name) in split}
    listed = {name: company for name in uses if name not in apart and (company := known(name))}
    kinds = _kinds(uses, listed, evidence)
    listed = {name: company for name, company in listed.items() if kinds[name] is not Kind.PERSON}
    bodies = [name for name in uses if kinds[name] is not Kind.PERSON]

    groups = _Groups(uses, listed, apart)
    groups.join(links.sharing(list(listed), listed.get), Rule.LIST)
    groups.join(links.sharing(list(apart), apart.get), Rule.WORDS)
    groups.join(links.sharing([name for name in uses if kinds[name] is Kind.PERSON], _letters), Rule.WORDS)
    free = [name for name in bodies if name not in apart]
    groups.join(links.same_words(free), Rule.WORDS)
    groups.join(links.transliterations(free), Rule.TRANSLITERATION)
    groups.join(links.misspellings(free), Rule.MISSPELLING)
    groups.join(links.subsidiaries([name for name in free if kinds[name] is Kind.COMPANY]), Rule.SUBSIDIARY)
    groups.join(links.longer_titles([name for name in free if kinds[name] is Kind.GOVERNMENT]), Rule.SUBSIDIARY)
    families = (
        [[name for name in names if kinds[name] is not Kind.PERSON] for names in members]
        for members in evidence.families
    )
    groups.join(links.family_members(families, groups.root), Rule.FAMILY)
    groups.join(sorted(links.joint_filers(evidence.filings, groups.root, kinds)), Rule.JOINT)
    return _edited(groups, uses, kinds, apart, edits)


def _kinds(uses: Mapping[str, int], listed: Mapping[str, str], evidence: Evidence) -> dict[str, Kind]:
    incorporated = {parse_name(name).words for name in uses if stated_kind(name) and not looks_personal(name)}

    def kind(name: str) -> Kind:
        if evidence.companies is not None:
            business = name in listed or name in evidence.companies
            return Kind.COMPANY if business else stated_kind(name) or Kind.OTHER
        stated = None if has_initials_for_form(name) else stated_kind(name)
        # Some offices repeat the applicant as the inventor, so a legal form outweighs the inventors column.
        if name in evidence.inventors and not stated and (looks_personal(name) or name not in listed):
            return Kind.PERSON
        if name in listed:
            return Kind.COMPANY
        if looks_personal(name) and name not in evidence.not_inventors and parse_name(name).words not in incorporated:
            return Kind.PERSON
        return stated_kind(name) or Kind.COMPANY

    return {name: kind(name) for name in uses}


def _edited(
    groups: _Groups,
    uses: Mapping[str, int],
    kinds: Mapping[str, Kind],
    apart: Mapping[str, str],
    edits: OrganisationEdits,
) -> Resolution:
    """Names the groups, and applies the edits, which may refer to a group by that name or by any spelling."""
    members: defaultdict[str, list[str]] = defaultdict(list)
    for name in uses:
        members[groups.root(name)].append(name)
    shown = {
        root: apart.get(root) or groups.listed.get(root) or _shown(names, uses, kinds[root])
        for root, names in members.items()
    }
    taken = Counter(shown.values())
    # Namesakes that were kept apart must not meet again under one name.
    shown = {root: root if taken[name] > 1 and root not in groups.listed else name for root, name in shown.items()}

    meant = {}
    if edits.merge or edits.kinds:
        meant = {_letters(name): name for name in uses} | {_letters(name): root for root, name in shown.items()}
    for names in edits.merge:
        if found := [meant[_letters(name)] for name in names if _letters(name) in meant]:
            groups.join(((other, found[0]) for other in found[1:]), Rule.EDIT)
            first = meant.get(_letters(names[0]))
            shown[groups.root(found[0])] = groups.listed.get(first or "") or names[0]
    organisation = {name: shown[groups.root(name)] for name in uses}
    # The most used spelling that says what it is decides.
    by_use = sorted(uses, key=lambda name: (name in groups.listed, stated_kind(name) is not None, uses[name]))
    kind_of = {organisation[name]: kinds[name] for name in by_use}
    for name, kind in edits.kinds.items():
        if _letters(name) in meant:
            kind_of[organisation[meant[_letters(name)]]] = Kind(kind)

    referred = [*(name for names in edits.merge for name in names[1:]), *edits.kinds]
    unmatched = [name for name in referred if _letters(name) not in meant]
    unmatched += [name for name in edits.split if name not in apart.values()]
    return Resolution(organisation, kind_of, groups.merges, unmatched)


def _shown(spellings: Sequence[str], uses: Mapping[str, int], kind: Kind) -> str:
    """The parent's name rather than a subsidiary's, and written out rather than in the offices' capitals."""
    if kind is Kind.PERSON:
        return latin_half(spellings[0]).title()
    most = max(uses[name] for name in spellings)

    def preference(spelling: str) -> tuple[bool, bool, int, bool, int]:
        name = parse_name(spelling)
        length = sum(word not in HOLDING_WORDS and word not in place_words() for word in name.words)
        return not name.latin, 10 * uses[spelling] < most, length + len(name.words), spelling.isupper(), -uses[spelling]

    words = tidy(min(spellings, key=preference)).split()
    in_all = set.intersection(
        *(set(parse_name(name).words) for name in spellings if parse_name(name).latin), set(_short(words))
    )
    # Of Shell USA and Shell Oil, the parent is Shell.
    while kind is Kind.COMPANY and len(words) > 1 and in_all:
        last = _short(words[-1:])
        if not last or last[0] in in_all or last[0] not in HOLDING_WORDS | place_words():
            break
        words.pop()
    return " ".join(words)


def _short(words: Sequence[str]) -> tuple[str, ...]:
    return parse_name(" ".join(words)).words


def _letters(name: str) -> str:
    return "".join(plain_words(name)) or name
