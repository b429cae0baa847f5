"""Where any sets of patent families were first filed and are protected, and where an organisation is at home."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from techtrend.analysis.organisations.leaders import period_counts
from techtrend.analysis.organisations.names import parse_name
from techtrend.analysis.organisations.words import CHINESE_PLACES, FORM_COUNTRIES, countries_by_name

FIRST_FILED, PROTECTED = "first filed", "protected"
# WIPO's codes for offices that are not today's countries.
_OFFICES = {
    "EP": "European Patent Office",
    "WO": "International (PCT)",
    "IB": "International Bureau",
    "EM": "EU Intellectual Property Office",
    "EA": "Eurasian Patent Office",
    "AP": "African regional office (ARIPO)",
    "OA": "African regional office (OAPI)",
    "GC": "Gulf patent office",
    "SU": "Soviet Union",
    "DD": "East Germany",
    "CS": "Czechoslovakia",
    "YU": "Yugoslavia",
    "RU": "Russia",
}
_CITIES = set(CHINESE_PLACES.values())
_MOSTLY = 0.6


def countries(members: pd.DataFrame) -> pd.DataFrame:
    """The rows of `countries`. `members` are as in `leaders`; documents that are not patents give none."""
    if "first_country" not in members:
        return pd.DataFrame(columns=["subject_id"])
    by_priority = members.groupby(["subject_id", "first_country"])["priority_country"].count().rename("by_priority")
    first = period_counts(members, "first_country").join(by_priority, on=["subject_id", "first_country"])
    rows = pd.concat(
        [
            first.rename(columns={"first_country": "country"}).assign(role=FIRST_FILED),
            period_counts(members, "countries").rename(columns={"countries": "country"}).assign(role=PROTECTED),
        ]
    )
    rows = rows.assign(country_name=rows["country"].map(country_name))
    order = ["subject_id", "role", "documents_recent", "documents", "country"]
    return rows.sort_values(order, ascending=[True, True, False, False, True], ignore_index=True)


def country_name(code: str) -> str:
    import pycountry

    country = pycountry.countries.get(alpha_2=code)
    return _OFFICES.get(code) or (getattr(country, "common_name", country.name) if country else code)


def home_country(spellings: Iterable[str], priorities: Iterable[str]) -> str | None:
    """The country that most spellings which show one show, else most priorities.

    The publishing office says nothing here: an export of US patents would make everyone American.
    """
    shown = list(filter(None, map(_country_in_name, spellings)))
    votes = Counter(shown or [code for code in priorities if code not in _OFFICES or code == "RU"])
    return next((code for code, count in votes.most_common(1) if count >= _MOSTLY * votes.total()), None)


def _country_in_name(spelling: str) -> str | None:
    name = parse_name(spelling)
    # OpenAlex writes "Siemens (Germany)".
    if (brackets := re.search(r"\(([^()]+)\)$", spelling)) and brackets[1].casefold() in countries_by_name():
        return countries_by_name()[brackets[1].casefold()]
    if _CITIES.intersection(name.words):
        return "CN"
    by_form = (FORM_COUNTRIES.get(form) for form in name.forms)
    by_word = (
        countries_by_name().get(word) for word in name.words if word not in ("georgia", "jordan", "jersey", "mexico")
    )
    return next(filter(None, (*by_form, *by_word)), None)
