"""A profile as one page, or as Markdown."""

from datetime import date, timedelta
from types import SimpleNamespace
from typing import Any

from markupsafe import Markup

from techtrend.core.documents import PATENTS
from techtrend.core.profile import Profile
from techtrend.core.settings import Settings
from techtrend.core.text import printable
from techtrend.report.profile_company import Portfolio
from techtrend.report.render import policy_digest, read_asset, template_environment
from techtrend.report.results import Row, grouped, records
from techtrend.report.wording import counted, listed, month, number

_STYLES = ("page.css", "charts.css", "media.css", "profile.css")
_ROWS_COMPARED = 16
_HEAT_STEPS = (0.02, 0.05, 0.1, 0.2)
_SHORT_SPAN, _STALE = timedelta(days=6 * 365 - 90), timedelta(days=548)
_OFFICE_NAMES = {"EP": "European", "WO": "international (PCT)"}


def render_profile(profile: Profile, settings: Settings, *, html: bool) -> str:
    style = "".join(map(read_asset, _STYLES))
    policy = f"default-src 'none'; style-src '{policy_digest(style)}'; img-src data:; base-uri 'none'"
    template = template_environment(html=html).get_template("profile.html" if html else "profile.md")
    return printable(template.render(profile_parts(profile, settings), style=Markup(style), policy=policy))


def profile_parts(profile: Profile, settings: Settings) -> dict[str, Any]:
    portfolios = [Portfolio(profile, row) for row in records(profile.companies)]
    loads = profile.loads.assign(kind=PATENTS.name)
    return {
        "profile": profile,
        "portfolios": portfolios,
        "headline": portfolios[0].headline() if len(portfolios) == 1 else _compared_headline(portfolios),
        "standfirst": _standfirst(profile, portfolios),
        "method": _method(portfolios),
        "slices": _slices(profile, [portfolio.row for portfolio in portfolios]),
        "matrix": _matrix(profile),
        "gaps": records(profile.filing_gaps),
        "entrants": records(profile.new_entrants),
        "kind": PATENTS,
        # As much of a brief's results as the credits read.
        "sources": SimpleNamespace(synthetic=profile.synthetic, loads=loads, settings=settings),
    }


def _compared_headline(portfolios: list[Portfolio]) -> str:
    leads = [f"{one.name} on {one.plain(one.leads[0])}" for one in portfolios if one.leads]
    names = listed([one.name for one in portfolios], len(portfolios))
    if not any(one.technologies for one in portfolios):
        return f"{names} have too few patents here to compare"
    if not leads:
        return f"{names} show no clear difference in what they patent"
    return "; ".join(leads[:3]).replace(" on ", " concentrates on ", 1)


def _standfirst(profile: Profile, portfolios: list[Portfolio]) -> str:
    companies, one = profile.companies, portfolios[0]
    span = f"{month(companies['first_date'].min())} to {month(companies['last_date'].max())}"
    if len(portfolios) > 1:
        return f"Their patent families of {span}, which the files cover for all of them, by technology."
    total = f"From {counted(one.row['documents'], 'patent family', 'patent families')}, published {span}."
    if not one.periods:
        return total
    recent, before = (number(one.row[f"documents_{period}"]) for period in ("recent", "before"))
    since = month(one.row["period_recent_start"])
    return f"{total} It compares the {recent} since {since} with the {before} of as long a time before."


def _method(portfolios: list[Portfolio]) -> str:
    sentences = ["A family is one invention, dated by its first publication."]
    moves = [move for one in portfolios for move in (*one.into, *one.out_of)]
    if moves:
        sentences.append("A move is a change of share, so a count may grow while its share falls. Moves may overlap.")
    if any(move["confidence"] == "possible" for move in moves):
        sentences.append("Chance could explain those marked possible.")
    if len(portfolios) > 1:
        if unjudged := [one.name for one in portfolios if not one.judged]:
            sentences.append(f"There are too few families or years to tell where {listed(unjudged, 8)} may be moving.")
        sentences.append("A lead is twice the rivals' mean share, and a gap under a quarter of it, beyond chance.")
    return " ".join(sentences)


def _slices(profile: Profile, companies: list[Row]) -> list[str]:
    """Each way in which the loaded patents are less than a whole portfolio, once for all the companies it holds for."""
    said: dict[str, list[str]] = {}
    for row in companies:
        for sentence in _limits(row, profile.as_of, alone=len(companies) == 1):
            said.setdefault(sentence, []).append(row["company"])
    sentences = [
        sentence[0].upper() + sentence[1:]
        if len(names) == len(companies)
        else f"For {listed(names, len(names))}, {sentence}"
        for sentence, names in said.items()
    ]
    if len({2 * row["from_searches"] > row["loaded_documents"] for row in companies}) > 1:
        sentences.append("So a lead or a gap may come from how the patents were gathered.")
    return [f"Only the field {profile.field} is counted.", *sentences] if profile.field else sentences


def _limits(row: Row, as_of: date, *, alone: bool) -> list[str]:
    limits = []
    if 2 * row["from_searches"] > row["loaded_documents"]:
        limits.append(
            "the patents come from a search among many filers, by subject or country, and show only what it asked for."
        )
    office = _OFFICE_NAMES.get(row["only_office"], row["only_office"])
    if office or row["grants_only"]:
        which = " ".join(filter(None, ["granted" * row["grants_only"], office]))
        late = ", which appear years after the work" * row["grants_only"]
        limits.append(f"the files hold only {which} patents{late}.")
    first, last = row["covered_from"], row["covered_to"]
    if last - first < _SHORT_SPAN:
        limits.append(f"the files cover only {month(first)} to {month(last)}.")
    elif alone and as_of - last.date() > _STALE:
        limits.append(f"the files end in {month(last)}.")
    return limits


def _matrix(profile: Profile) -> list[Row]:
    """The technologies that are a lead, a gap or a large share for any company, ordered by whose they most are."""
    by_trend = grouped(records(profile.technologies), "trend_id").values()
    rows = [cells for cells in by_trend if not cells[0]["mixed"]]
    rows.sort(key=lambda cells: -max(cell["share"] * (2 if cell["position"] else 1) for cell in cells))

    def whose(cells: list[Row]) -> tuple[int, float]:
        largest = max(cells, key=lambda cell: cell["share"])
        return profile.names.index(largest["company"]), -largest["share"]

    return [
        {
            "name": cells[0]["name"],
            "cells": [cell | {"heat": sum(cell["share"] >= step for step in _HEAT_STEPS)} for cell in cells],
        }
        for cells in sorted(rows[:_ROWS_COMPARED], key=whose)
    ]
