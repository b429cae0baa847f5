"""Which symbols of the Cooperative Patent Classification lie below another.

Down to the main group the tree is in the characters: H01M holds H01M10, which holds H01M10/052. Below that it is not:
G06N3/02 (neural networks) holds G06N3/04 to G06N3/10. Subgroups do sort as decimals, with each subtree in one stretch,
so a subtree is known by its last subgroup. The scheme itself is not shipped. Where the last subgroup is not listed here
or written by the user, as in G06N3/02-10, a subgroup holds those that begin with its digits.
"""

import re

SYMBOL = re.compile(r"[A-HY](\d\d([A-Z](\d{1,4}(/\d{1,6}(-\d{2,6})?)?)?)?)?")

# Model-compiled, for main groups that are much used in technology. Each is first-last, where the digits do not show it.
_SUBTREES = {
    "B25J9": "02-04 10-14",
    "B60L7": "10-18",
    "B60W30": "08-09 14-17 18-20",
    "C01B3": "02-48 32-48 50-58",
    "C12N15": "09-90 11-62 63-86 79-86",
    "C25B1": "01-50 02-04",
    "G01S13": "02-64 88-95",
    "G01S17": "02-58 06-48 88-95",
    "G06F3": "01-04 03-047 06-08 14-15",
    "G06F9": "06-54 22-28 30-38 44-45 46-54",
    "G06F12": "02-12 08-12",
    "G06F21": "10-16 30-46 31-43 50-57 60-64 70-88",
    "G06N3": "004-008 02-10 063-065 08-09",
    "G06T15": "10-40 50-87",
    "G10L15": "08-19 18-19 28-34",
    "G21C3": "02-28 30-36 42-64",
    "H01L21": "02-62 67-68 70-86",
    "H01M4": "02-62 06-12 14-23 24-34 36-60 38-46 48-57 64-84 66-68 70-80 86-98 90-92",
    "H01M8": "10-12",
    "H01M10": "0561-0563 0564-0569 0566-0569 06-22 12-16 24-32 36-39 42-52 60-66",
    "H02J3": "12-22 28-34 38-50",
    "H02J7": "02-12 14-30 34-35",
    "H04B7": "02-12 04-08 14-21",
    "H04W4": "30-48 40-48",
}
# Model-compiled: the parts that were renumbered in tens, where /20 holds /21 to /29.
_IN_TENS = re.compile(
    r"A61B(34|90)|B60L5[038]|B64U\d+|C25B(9|11)|G06F(8|16|18|30|40)|G06T7|G06V\d+|G16[BCH]\d+|H01M50|H02J50|H02S\d+"
    r"|H04N(13|19|21|23|25)|H10[BKN]\d+|Y0[24][A-Z]\d+"
)
# H01M2010/4292 is an indexing code inside H01M10. From 2200 on, the numbers are groups of their own.
_INDEXING = re.compile(r"(?<=^[A-HY]\d\d[A-Z])2(?:00(?=\d/)|0(?=\d\d/)|(?=1\d\d/))")


def main_group(symbol: str) -> str:
    return symbol.partition("/")[0]


def subgroup_range(symbol: str) -> tuple[str, str]:
    """The first and the last subgroup of a subgroup's subtree. The last stands for all that begin with its digits."""
    group, _, subgroups = symbol.partition("/")
    first, _, last = subgroups.partition("-")
    listed = dict(pair.split("-") for pair in _SUBTREES.get(group, "").split())
    in_tens = first[0] + "9" if re.fullmatch("[1-9]0", first) and _IN_TENS.fullmatch(group) else first
    return first, last or listed.get(first, in_tens)


def holds(ancestor: str, symbol: str) -> bool:
    """`ancestor` has a main group without its /00. H02J7 holds H02J7/02, but not H02J70/00."""
    if len(ancestor) <= len("H01M"):
        return symbol.startswith(ancestor)
    if symbol[:4] != ancestor[:4]:
        return False
    if main_group(ancestor) not in (main_group(symbol), main_group(_INDEXING.sub("", symbol))):
        return False
    if "/" not in ancestor:
        return True
    (first, last), subgroup = subgroup_range(ancestor), symbol.partition("/")[2]
    return first <= subgroup and subgroup[: len(last)] <= last
