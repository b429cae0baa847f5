"""One spelling for the numbers, kinds and classes of patents, whoever exported them."""

import pandas as pd

from techtrend.sources.files.values import as_text, extract, holds, mend, replace

_NUMBER = r"^[A-Z]{2}[A-Z]{0,3}\d{3,}[A-Z]{0,2}\d?$"
_KIND = r"([A-Z]\d?)?$"
# Each is a pattern and its replacement, applied in order to numbers without separators.
_RESPELLINGS = (
    (r"^US(D|RE|PP|H|T)?0+", r"US\1"),
    # The EPO and Google drop the zero that starts the serial number of a US application.
    (rf"^US(20\d\d)(\d{{6}}){_KIND}", r"US\1~0\2\3"),
    (r"^(US(?:D|RE)\d+[SE])1$", r"\1"),
    (rf"^WO([789]\d)(\d{{5}}){_KIND}", r"WO19\1~0\2\3"),
    (rf"^WO(0\d)(\d{{5}}){_KIND}", r"WO20\1~0\2\3"),
    (rf"^WO(0\d)(\d{{6}}){_KIND}", r"WO20\1\2\3"),
    (rf"^EP(\d{{6}}){_KIND}", r"EP0\1\2"),
    (rf"^KR10((?:19|20)\d{{9}}){_KIND}", r"KR\1\2"),
    ("~", ""),
)
# The first pattern that fits decides. Kind codes follow WIPO's standard ST.16, apart from the national habits here.
_TYPES_BY_NUMBER = (
    (r"^USD\d|^(US|CN|JP|KR|CA|AU|RU)\w*\dS\d?$|^TWD\d", "design"),
    (r"^(EP|WO)\d+A[3489]$|\d[BC][89]$|^GB\d+D0$|^DE\d+T[158]$", "other"),
    (r"^US(19|20)\d{9}([A-Z]\d?)?$|^WO", "application"),
    (r"^US(RE|PP)?\d{1,8}([ABEP]\d?)?$|^TW[IM]\d", "grant"),
    (r"\d[A-Z]?A\d?$", "application"),
    (r"\d[A-Z]?[BCUYT]\d?$", "grant"),
)
_TYPES_BY_WORD = (
    ("design", "design"),
    ("search report|search_report|abstract|statutory|defensive|spc|supplementary", "other"),
    ("application", "application"),
    ("grant|reissue|limited|amended", "grant"),
    ("^other$", "other"),
)


def publication_numbers(cells: pd.Series) -> pd.Series:
    """US 2023/0377099 A1 and US-2023377099-A1 both become US20230377099A1. What is no such number stays as it is."""
    given = as_text(cells)
    numbers = replace(given.str.upper(), r"[\s\x{a0},./_-]")
    recognised = holds(numbers, _NUMBER)
    for pattern, spelling in _RESPELLINGS:
        numbers = replace(numbers, pattern, spelling)
    return numbers.where(recognised, given)


def without_kind(numbers: pd.Series) -> pd.Series:
    return replace(numbers, r"(\d[A-Z]??)[A-Z]\d?$", r"\1")


def priority_numbers(items: pd.Series) -> pd.Series:
    """Older Lens exports put the date after the number, and pad international numbers differently."""
    numbers = replace(replace(items.str.upper(), r" \d{8}$"), r"[^A-Z0-9]")
    return as_text(replace(numbers, r"^([A-Z]{2}(?:19|20)\d\d)0(\d{6}W)$", r"\1\2"))


def cpc_symbols(items: pd.Series) -> pd.Series:
    """G06N 3/08 (EP,US) becomes G06N3/08."""
    spaceless = replace(items.str.upper(), r"\s")
    symbols = extract(spaceless, r"^(?P<symbol>[A-HY]\d\d(?:[A-Z](?:\d+(?:/\d+)?)?)?)")["symbol"]
    return mend(symbols, r"^....0", lambda padded: replace(padded, r"^(....)0+(\d)", r"\1\2"))


def document_types(numbers: pd.Series, stated: pd.Series) -> pd.Series:
    """The source's own word where it is a clear one, else what the number and its kind code tell."""
    types = pd.Series(index=numbers.index, dtype="str")
    for column, rules in ((stated.str.lower(), _TYPES_BY_WORD), (numbers, _TYPES_BY_NUMBER)):
        for pattern, name in rules:
            types = types.mask(types.isna() & holds(column, pattern), name)
    return types
