"""One spelling for the numbers, kinds and classes of patents, whoever exported them."""

from decimal import Decimal

import pandas as pd

from techtrend.sources.files.values import as_text, as_value, extract, holds, mend, replace

_NUMBER = r"^[A-Z]{2}[A-Z]{0,3}\d{3,}[A-Z]{0,2}\d?$"
_EXPONENT = r"\d([.,]\d+)?[Ee]\+\d\d?$"
_KIND = r"([A-Z]\d?)?$"
# Series that start with two letters which are no office: US reissues and plants, Brazil's inventions and models.
_SERIES = r"^(RE|PP|PI|MU)[\s-]*\d"
_OFFICES = {
    "UNITED STATES": "US",
    "UNITED STATES OF AMERICA": "US",
    "USA": "US",
    "CHINA": "CN",
    "JAPAN": "JP",
    "KOREA": "KR",
    "SOUTH KOREA": "KR",
    "REPUBLIC OF KOREA": "KR",
    "TAIWAN": "TW",
    "INDIA": "IN",
    "GERMANY": "DE",
    "FRANCE": "FR",
    "UNITED KINGDOM": "GB",
    "UK": "GB",
    "CANADA": "CA",
    "AUSTRALIA": "AU",
    "BRAZIL": "BR",
    "RUSSIA": "RU",
    "EUROPE": "EP",
    "EPO": "EP",
    "WIPO": "WO",
    "PCT": "WO",
    "USPTO": "US",
}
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


def identifiers(cells: pd.Series) -> pd.Series:
    """Digits as they were before pandas wrote 123 as 123.0, or a spreadsheet as 1.23E+02."""
    cells = mend(as_value(cells), "[０-９]", lambda wide: wide.str.normalize("NFKC"))
    cells = mend(cells, f"^{_EXPONENT}", lambda short: short.map(_in_full))
    return replace(cells, r"^(\d+)\.0$", r"\1")


def _in_full(number: str) -> str:
    """A number that has lost digits stays as it is."""
    value = Decimal(number.replace(",", "."))
    return str(int(value)) if value.as_tuple().exponent in range(-99, 1) else number


def is_rounded(numbers: pd.Series) -> pd.Series:
    """2.02112E+09 stands for thousands of patents."""
    return holds(numbers, _EXPONENT)


def whole_numbers(numbers: pd.Series, countries: pd.Series, kinds: pd.Series) -> pd.Series:
    """With the country and the kind code that other columns give, where the number lacks them."""
    # The USPTO groups a number's digits, and names a document's file by its number and date.
    numbers = mend(numbers, r"^[A-Z]{0,2}\d{1,3}(,\d{3})+$", lambda grouped: replace(grouped, ","))
    numbers = replace(numbers, r"^([A-Z]{2,4}\d{6,}(?:[A-Z]\d?)?)-(?:19|20)\d{6}$", r"\1")
    capitals = numbers.str.upper()
    offices = as_offices(countries).fillna(countries + " ")
    offices = offices.mask(holds(capitals, "^[A-Z]{2}") & ~holds(capitals, _SERIES))
    kinds = kinds.where(holds(kinds, r"^[A-Z]\d?$") & ~holds(capitals, r"\d[\s-]*[A-Z]\d?$"))
    return offices.fillna("") + numbers + kinds.fillna("")


def as_offices(cells: pd.Series) -> pd.Series:
    """Two letters, from a country's code, a large office's name, or a publication number."""
    capitals = cells.str.upper()
    code = extract(capitals, r"^(?P<code>[A-Z]{2})(?:$|[^A-Z]|[A-Z]{1,2}\d)")["code"]
    return capitals.map(_OFFICES).astype("str").fillna(code)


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
    """G06N 3/08 (EP,US), Orbit's G06N-003/08 and Derwent's G06N000308 all become G06N3/08."""
    spaceless = replace(items.str.upper(), r"[\s-]")
    spaceless = replace(spaceless, r"^([A-HY]\d\d[A-Z]\d{4})(\d{2,6})$", r"\1/\2")
    # Orbit parts a long subgroup by a second stroke.
    spaceless = replace(spaceless, r"(/\d+)/(\d)", r"\1\2")
    symbols = extract(spaceless, r"^(?P<symbol>[A-HY]\d\d(?:[A-Z](?:\d+(?:/\d+)?)?)?)")["symbol"]
    return mend(symbols, r"^....0", lambda padded: replace(padded, r"^(....)0+(\d)", r"\1\2"))


def document_types(numbers: pd.Series, stated: pd.Series) -> pd.Series:
    """The source's own word where it is a clear one, else what the number and its kind code tell."""
    types = pd.Series(index=numbers.index, dtype="str")
    for column, rules in ((stated.str.lower(), _TYPES_BY_WORD), (numbers, _TYPES_BY_NUMBER)):
        for pattern, name in rules:
            types = types.mask(types.isna() & holds(column, pattern), name)
    return types
