"""Where any sets of patent families were first filed and are protected, and where an organisation is at home."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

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
_PLACES = {
    "EP": "at the European Patent Office",
    "WO": "as international applications",
    "US": "in the United States",
    "GB": "in the United Kingdom",
    "NL": "in the Netherlands",
    "SU": "in the Soviet Union",
}
_MOST, _NEARLY_ALL, _ONE_OFFICE = 2 / 3, 0.9, 0.95
_FEWEST_TO_SAY = 5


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


def origin_sentences(rows: pd.DataFrame, whole: str, periods: Mapping[str, str]) -> dict[str, str]:
    """For each subject of `periods` whose families of that period come mostly from one office, a sentence to say so.

    `rows` are those of `countries`. Nothing is said of an office that has nearly all of the subject `whole` too.
    """
    first, sentences = rows[rows["role"] == FIRST_FILED], {}
    usual = first[first["subject_id"] == whole].set_index("country")
    for subject, own in first[first["subject_id"].isin(periods)].groupby("subject_id"):
        period = periods[str(subject)]
        row = own.sort_values(f"documents_{period}", kind="stable").iloc[-1]
        count, total = row[f"documents_{period}"], own[f"documents_{period}"].sum()
        if count >= max(_FEWEST_TO_SAY, _MOST * total) and usual[f"share_{period}"][row["country"]] < _NEARLY_ALL:
            part = f"All {total:,} of its" if count == total else f"{count:,} of its {total:,}"
            verb = "first filed" if 2 * row["by_priority"] >= row["documents"] else "first published"
            place = _PLACES.get(row["country"], f"in {row['country_name']}")
            sentences[str(subject)] = (
                f"{part} {'recent' if period == 'recent' else 'earlier'} families were {verb} {place}."
            )
    return sentences


def placed_by_the_export(documents: pd.DataFrame) -> pd.Series:
    """Whether the choice of export decided a family's country: it has no priority, and its loads have one office."""
    if "first_country" not in documents:
        return pd.Series(True, documents.index)
    filings = documents[["load_ids", "first_country"]].explode("load_ids")
    largest = filings.groupby("load_ids")["first_country"].value_counts(normalize=True).groupby(level=0).max()
    one_office = set(largest.index[largest >= _ONE_OFFICE])
    return documents["priority_country"].isna() & documents["load_ids"].map(one_office.issuperset).astype(bool)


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
    return next((code for code, count in votes.most_common(1) if count >= _MOST * votes.total()), None)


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
