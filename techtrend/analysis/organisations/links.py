"""The evidence that two names are one organisation's. Each rule yields pairs of spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from anyascii import anyascii
from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import token_sort_ratio

from techtrend.analysis.organisations import words as lists
from techtrend.analysis.organisations.kinds import Kind, stated_kind
from techtrend.analysis.organisations.names import parse_name
from techtrend.analysis.organisations.scripts import HANGUL, KANA

Pairs = Iterator[tuple[str, str]]
Words = tuple[str, ...]

# Two Chinese syllables are the brand of many unrelated firms.
_SYLLABLE = r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:a[io]|ou|ei|[ae]ng?|ong|[ae])|[iu]ng?|iu|ui|uo|[iu])|[bpmfw]o"
_PINYIN = re.compile(f"(?:{_SYLLABLE}|a[ion]|er){{1,2}}")
# Consonants that Japanese, Korean or Russian spell alike. The others, and the vowels, are lost or changed.
_SOUNDS = str.maketrans("bvfpgkqcdtszjxmn", "ppppkkkkttssssmn", "aeiouyhwlr")
_FEWEST_SOUNDS = 6
_CITIES = set(lists.CHINESE_PLACES.values()) - {"china"}
_NO_BRANDS = {*lists.SHORT_FORMS.values(), *lists.BUSINESS_WORDS, *lists.HOLDING_WORDS, *lists.GROUP_NAMES}
_NO_BRANDS |= {"general", "united", "standard", "advanced", "applied", "first", "new", "state"}
_ORDINARY = 200
_CUT_AT = 28
_LARGEST_BLOCK = 40
_ALIKE = 75
_FEWEST_JOINT, _NEARLY_ALWAYS = 10, 0.9
# "University of Miami" is not "Miami University".
_TWO_UNIVERSITIES = {"washington", "miami", "york"}


@lru_cache(maxsize=300_000)
def identity(spelling: str) -> Words:
    """The words that two spellings of one name share, in any order."""
    words = parse_name(spelling).words
    if stated_kind(spelling) is Kind.UNIVERSITY:
        own = [word for word in words if word not in lists.UNIVERSITY_OFFICES]
        # In "Zhejiang Industry University" the word is part of the name, and in "Industry Foundation" it is not.
        held = len(words) - len(own) > 1 or not {"ind", "business"}.intersection(words)
        words = tuple(dict.fromkeys(own)) if held and len(set(own)) > 1 else words
        if re.search(r"(?i)nat\w* univ\w* corp", spelling):
            words = tuple(word for word in words if word != "nat")
        if len(words) == 2 and words[0] in _TWO_UNIVERSITIES:
            return (" ".join(words),)
    elif stated_kind(spelling) is Kind.COMPANY and "tech" in words:
        words = tuple(word for word in words if word != "sci")
    return tuple(sorted(words))


def same_words(names: Sequence[str]) -> Pairs:
    yield from sharing(names, lambda name: (identity(name), stated_kind(name) is Kind.UNIVERSITY))
    # ST Microelectronics is STMicroelectronics.
    yield from sharing(names, lambda name: (len(identity(name)) > 1 or None) and "".join(parse_name(name).words))
    whole = {parse_name(name).words[0]: name for name in reversed(names) if len(parse_name(name).words) == 1}
    for name in names:
        if len(words := parse_name(name).words) > 1 and (other := whole.get("".join(words))):
            yield name, other
        if other := whole.get(parse_name(name).acronym or ""):
            yield name, other


def transliterations(names: Sequence[str]) -> Pairs:
    """A name in another script and the Latin name that it spells out, unless several spell out alike."""
    spelled: defaultdict[Words, dict[Words, str]] = defaultdict(dict)
    for name in names:
        if not parse_name(name).latin and len(identity(name)) > 1:
            words = [anyascii(word).casefold() for word in identity(name)]
            # The word for industry, in a university's name, is translated as technology.
            if stated_kind(name) is Kind.UNIVERSITY:
                words = ["tech" if word == "ind" else word for word in words]
            spelled[tuple(sorted(words))].setdefault(identity(name), name)
    for name in names:
        if parse_name(name).latin and len(others := spelled.get(identity(name), {})) == 1:
            yield next(iter(others.values())), name
    yield from _sounding_alike([name for name in names if stated_kind(name) is Kind.COMPANY])


def _sounding_alike(companies: Sequence[str]) -> Pairs:
    """Kana, hangul and Cyrillic spell a foreign name by its sound, so long names are compared by their consonants."""
    latin: defaultdict[str, dict[Words, str]] = defaultdict(dict)
    foreign = [name for name in companies if re.search(f"[{KANA}{HANGUL}\u0400-\u04ff]", "".join(identity(name)))]
    for name in companies if foreign else ():
        if parse_name(name).latin:
            latin[_sounds(name)].setdefault(identity(name), name)
    for name in foreign:
        if len(_sounds(name)) >= _FEWEST_SOUNDS and len(others := latin.get(_sounds(name), {})) == 1:
            yield name, next(iter(others.values()))


def _sounds(name: str) -> str:
    letters = anyascii("".join(_without(parse_name(name).words, lists.BUSINESS_WORDS | lists.HOLDING_WORDS))).casefold()
    letters = re.sub(r"c(?=[eihy])|t(?=ion|s)", "s", letters).replace("x", "ks").translate(_SOUNDS)
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[^a-z]", "", letters))


def misspellings(names: Sequence[str]) -> Pairs:
    """Names that differ by one slip in one long word, or because a database cut one short."""
    blocks: defaultdict[Words, dict[str, str]] = defaultdict(dict)
    for name in names:
        words = identity(name)
        for place, word in enumerate(words):
            if len(word) >= (7 if len(words) > 2 else 10) and word.isascii():
                blocks[(word[0], *words[:place], *words[place + 1 :])].setdefault(word, name)
    for block in blocks.values():
        for one, other in combinations(block if len(block) <= _LARGEST_BLOCK else (), 2):
            if OSA.distance(one, other, score_cutoff=1) == 1 and _is_slip(one, other):
                yield block[one], block[other]

    ordered = sorted((re.sub(r"\W+", " ", name.casefold()), name) for name in names if len(name) >= _CUT_AT)
    for (text, name), (longer, other) in pairwise(ordered):
        in_a_word = longer.startswith(text) and longer[len(text) : len(text) + 1].isalpha()
        if in_a_word and len(parse_name(name).words) > 3:
            yield name, other


def _is_slip(one: str, other: str) -> bool:
    if one + "s" == other or other + "s" == one:
        return True
    known = [word in lists.english_words() or word in lists.place_words() for word in (one, other)]
    return not all(known) and not (_PINYIN.fullmatch(one) and _PINYIN.fullmatch(other))


def longer_titles(bodies: Sequence[str]) -> Pairs:
    """A public body whose title has grown, as an atomic energy commission's by "and alternative energies"."""
    titles = {parse_name(name).words: name for name in reversed(bodies)}
    for name in bodies:
        start = parse_name(re.split(r"(?i)\s(?:and|et|und)\s", name)[0] or name).words
        if len(start) > 2 and len(_brands(start)) > 1 and start in titles:
            yield name, titles[start]


def subsidiaries(companies: Sequence[str]) -> Pairs:
    """A name that only adds a place or a line of business to one that is there, or any words to a coined one."""
    bases = {name: _base(name) for name in companies}
    parents: dict[Words, str] = {}
    for name, base in bases.items():
        # Two firms in two Chinese cities may share a name. So a name that starts with a place is no one's parent.
        if base and _in_order(name)[0] not in lists.place_words():
            parents.setdefault(base, name)
    for name, base in bases.items():
        core = _without(base, lists.RESEARCH_WORDS)
        if len(core) == 1 and is_coined(core[0]) and (parse_name(name).forms or _in_order(name) == core):
            parents.setdefault(core, name)
        # Four consonants are no surname or town, so the names that start with them need no parent among them.
        if base and re.fullmatch(r"[b-df-hj-np-tv-xz]{4,}", base[0]):
            parents.setdefault(base[:1], name)
    cities = Counter(base for base, _ in {(bases[name], _city(name)) for name in companies if _city(name)})
    for name, base in bases.items():
        if _city(name) and cities[base] > 1 and not any(map(is_coined, base)):
            continue
        for length in range(len(base), 0, -1):
            if base[:length] in parents and _may_extend(base[:length], base[length:]):
                yield name, parents[base[:length]]
    yield from sharing(list(parents.values()), lambda name: len(bases[name]) > 2 and tuple(sorted(bases[name])))


def _base(name: str) -> Words:
    """Without places and a holding's words. Before ordinary words they stay: Korea Steel is not Global Steel."""
    words = _in_order(name)
    base = _without(words, lists.HOLDING_WORDS)
    if base[:1] == words[:1] or words[0] == "koninklijke" or any(map(is_coined, base)):
        return base
    return base if len(base) > 1 and not _is_ordinary(base[0]) else (words[0], *base)


def _may_extend(parent: Words, added: Words) -> bool:
    if any(is_coined(word, shortest=4) for word in parent):
        # A second brand is a second owner, as in Sony Ericsson.
        return not any(is_coined(word) or word in lists.GROUP_NAMES for word in added)
    if len(parent) == 1 and (not _brands(parent) or (added and (len(parent[0]) < 4 or _PINYIN.fullmatch(parent[0])))):
        return False
    return not added or (lists.BUSINESS_WORDS.issuperset(added) and parent[0] not in lists.place_words())


def family_members(families: Iterable[Sequence[Sequence[str]]], group: Callable[[str], str]) -> Pairs:
    """A family's members name one applicant in several scripts or translations. Each is a list of organisations.

    Patents are also sold, so a name must be paired with one organisation more often than with all others, and two
    Latin names must have a brand or most letters in common.
    """
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for members in families:
        pairs = set()
        for one, other in combinations(sorted({frozenset(map(group, member)) for member in members}, key=sorted), 2):
            if len(one - other) == len(other - one) == 1:
                pairs.add((*(one - other), *(other - one)))
        for first, second in sorted(pairs):
            latin = parse_name(first).latin, parse_name(second).latin
            if _in_two_cities(first, second) or (all(latin) and not _alike(first, second)):
                continue
            if latin[1] or not latin[0]:
                votes[first][second] += 1
            if latin[0] or not latin[1]:
                votes[second][first] += 1
    for name, partners in votes.items():
        partner, count = partners.most_common(1)[0]
        if 2 * count > partners.total():
            yield name, partner


def joint_filers(filings: Iterable[Sequence[str]], group: Callable[[str], str], kinds: Mapping[str, Kind]) -> Pairs:
    """Companies that file together and share a brand, or of which one hardly files without the other."""
    filed: Counter[str] = Counter()
    joint: Counter[tuple[str, str]] = Counter()
    related = set()
    for names in filings:
        companies = [name for name in names if kinds[name] is Kind.COMPANY][:_LARGEST_BLOCK]
        groups = sorted(set(map(group, companies)))
        filed.update(groups)
        if len(groups) > 1:
            joint.update(combinations(groups, 2))
            related |= {pair for pair in combinations(companies, 2) if _share_brand(*pair)}
    yield from sorted(related)
    for (one, other), count in joint.items():
        fewer, more = sorted((filed[one], filed[other]))
        if count >= _FEWEST_JOINT and count >= _NEARLY_ALWAYS * fewer and more > fewer:
            yield one, other


def _share_brand(one: str, other: str) -> bool:
    brands = _brands(_in_order(one)), _brands(_in_order(other))
    shared = set(brands[0]) & set(brands[1])
    return any(map(is_coined, shared)) or (bool(shared) and _start(one) == _start(other) and _start(one) in shared)


def _in_two_cities(one: str, other: str) -> bool:
    return len({_city(one), _city(other)} - {None}) == 2


def _city(name: str) -> str | None:
    """The Chinese city or province that a name starts with."""
    return next((word for word in parse_name(name).words[:1] if word in _CITIES), None)


def _start(name: str) -> str | None:
    return next(iter(_without(_in_order(name), lists.HOLDING_WORDS)), None)


def _alike(one: str, other: str) -> bool:
    if (stated_kind(one) is Kind.UNIVERSITY) != (stated_kind(other) is Kind.UNIVERSITY):
        return False
    brands = (" ".join(_brands(_in_order(name))) for name in (one, other))
    return _share_brand(one, other) or (
        (first := next(brands)) != "" and token_sort_ratio(first, next(brands)) >= _ALIKE
    )


def is_coined(word: str, shortest: int = 5) -> bool:
    """Whether a word is likely to be one company's alone: not English, a place, or two Chinese syllables."""
    if not word.isascii():
        return len(word) > 2
    return len(word) >= shortest and not _is_ordinary(word) and not _PINYIN.fullmatch(word)


def _is_ordinary(word: str) -> bool:
    uses = lists.english_words().get(word, 0)
    derived = uses and re.search(r"(ics?|ion|ing|ive|ment|ity|ies|\w{4}(al|ors?|ers?))$", word)
    return uses > _ORDINARY or bool(derived) or not _brands((word,))


def _brands(words: Words) -> Words:
    return _without(words, _NO_BRANDS)


def _without(words: Words, unwanted: set[str] | frozenset[str]) -> Words:
    places = lists.place_words()
    return tuple(word for word in words if word not in unwanted and word not in places)


def _in_order(name: str) -> Words:
    words = parse_name(name).words
    return tuple(word for word in words if word != "sci") if "tech" in words else words


def sharing(names: Sequence[str], key: Callable[[str], Hashable]) -> Pairs:
    first: dict[Hashable, str] = {}
    for name in names:
        if (own := key(name)) and first.setdefault(own, name) != name:
            yield name, first[own]
