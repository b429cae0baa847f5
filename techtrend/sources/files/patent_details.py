"""What a patent's row implies: where the invention was first filed, and which applicants are its inventors."""

import re
import unicodedata

import pandas as pd
import pyarrow as pa

from techtrend.sources.files.dates import as_dates
from techtrend.sources.files.values import extract, gather, items_of, replace

_CLAIM = r"^(?P<year>\d{4})?(?P<office>[A-Z]{2})(?:.*? (?P<day>\d{8}|\d{4}-\d\d-\d\d|\d\d? [A-Z]{3} \d{4})$)?"


def claims_in(lists: pd.Series) -> pd.DataFrame:
    """The `number`, `office`, `day` and `year` of each priority claim, as far as it states them. Indexed by row."""
    items = items_of(lists)
    claims = extract(items.str.upper().reset_index(drop=True), _CLAIM)
    claims["day"] = as_dates(claims["day"], day_first=False)
    claims["year"] = pd.to_numeric(claims["year"], errors="coerce")
    return claims.assign(number=items.array).set_axis(items.index)


def first_office(claims: pd.DataFrame) -> pd.Series:
    """For each row, the office of its earliest claim. A row is left out if that could be one of several."""
    for name in ("day", "year"):
        claims = claims[~(claims[name] > claims.groupby(level=0)[name].transform("min"))]
    return only_value(claims["office"])


def only_value(items: pd.Series) -> pd.Series:
    """For each label of the index whose items all agree, that item."""
    items = items.dropna()
    return items[items.groupby(level=0).transform("nunique") == 1].groupby(level=0).first()


def inventors_among(parties: list[pd.Series], inventors: pd.Series) -> pd.Series:
    """For each row, the names in the lists of `parties` that are among its inventors. Empty where none is."""
    people = _without_country(items_of(inventors))
    # A comma may part two people, a person from an address, or a surname from a first name.
    parts = people[people.str.contains(",", regex=False)].str.split(",").explode().astype("str").str.strip()
    people = pd.concat([people, parts[parts.str.contains(" ", regex=False) | ~parts.str.isascii()]])
    names = pd.concat([items_of(lists) for lists in parties])
    listed = set(zip(people.index, map(_name_key, people), strict=True))
    matching = [pair in listed for pair in zip(names.index, map(_name_key, names), strict=True)]
    found = pa.array(gather(names.loc[matching], inventors.index))
    return pd.Series(pd.arrays.ArrowExtensionArray(found.fill_null(pa.scalar([], found.type))), inventors.index)


def _without_country(names: pd.Series) -> pd.Series:
    return replace(names, r"\s*[\[(][A-Z]{2}[\])]$")


def _name_key(name: str) -> str:
    """The same for any order, case, accents and punctuation of the name's words."""
    if not name.isascii():
        name = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return " ".join(sorted(re.findall(r"\w+", name.casefold())))
