"""Which patent families a run takes in, and what is read from their texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

import pandas as pd

from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.analysis.phrases.key_phrases import Shortlist, shortlists
from techtrend.analysis.phrases.texts import prose, says_something
from techtrend.analysis.trends.corpus import READING_VERSION, read_texts
from techtrend.core.companies import find_company, known_companies
from techtrend.core.progress import track
from techtrend.core.settings.patents import PatentSettings
from techtrend.core.step import Step
from techtrend.core.tables.news import COMPANY_SIGNALS
from techtrend.pretrained.cache import TextCache
from techtrend.tasks.documents.field import families_in_field
from techtrend.tasks.runtime.context import Context

IN_TRENDS, BY_TITLE = "in trends", "in trends, by their title alone"
DESIGN, OTHER_COMPANY, OUTSIDE_FIELD = "design rights", "filed by other companies", "outside the field"
TOO_OLD, NO_TEXT = "older than was asked for", "no usable English text"
_TAGGED_PER_CALL, _READ_AT_ONCE = 500, 5_000


@dataclass(frozen=True)
class Selection:
    """Whose families count. With `everyone`, the `companies` are only reported on."""

    companies: tuple[str, ...] = ()
    everyone: bool = False
    since: date | None = None


def select(context: Context, named: Sequence[str] = (), everyone: bool = False, since: date | None = None) -> Selection:
    """The named companies, else those that the news selected and the watchlist. A field takes in any filer."""
    companies = known_companies(context.settings)
    if named:
        rollup = ApplicantRollup(companies)
        names = (found.name if (found := find_company(companies, name)) else rollup.company(name) for name in named)
        return Selection(tuple(dict.fromkeys(names)), since=since)
    if everyone:
        return Selection((), True, since)
    signals = context.results(COMPANY_SIGNALS)
    watched = (company.name for company in companies if company.always and company.name not in set(signals["company"]))
    return Selection((*signals["company"][signals["selected"].astype(bool)], *watched), bool(context.field), since)


def sort_families(context: Context, selection: Selection, step: Step | None = None) -> pd.DataFrame:
    """The `families` view with each one's `companies`, `company`, `text` and `outcome`, and whether it is `used`."""
    settings, families = context.settings.patents, context.read("families")
    rollup = ApplicantRollup(known_companies(context.settings))
    filers = rollup.of_families(families, also=selection.companies, by_owner=settings.by_owner)
    families = families.assign(
        companies=pd.Series(filers, dtype=object),
        company=pd.Series([own[0] if own else None for own in filers], dtype="str"),
        text=pd.Series(prose(families), dtype="str"),
    )
    wanted = set(selection.companies)
    left_out = {
        DESIGN: families["design"],
        OTHER_COMPANY: [not selection.everyone and wanted.isdisjoint(own) for own in filers],
        TOO_OLD: _too_old(families, settings, context.run.as_of, selection.since),
        NO_TEXT: [not says_something(text) for text in families["text"].tolist()],
    }
    outcome = pd.Series(None, families.index, dtype="str")
    for reason, applies in left_out.items():
        outcome = outcome.mask(outcome.isna() & pd.Series(applies, dtype=bool), reason)
    used = families.index.isin(families_in_field(context, families[outcome.isna()], step).index)
    outcome = outcome.fillna(OUTSIDE_FIELD).mask(used, IN_TRENDS).mask(used & families["abstract"].isna(), BY_TITLE)
    return families.assign(outcome=outcome, used=used)


def read_records(context: Context, texts: Sequence[str]) -> list[bytes]:
    """Each text is tagged and embedded once. With nothing new, no model is even imported."""
    settings = context.settings
    reading = settings.patents.model_dump(include={"phrase_rule", "phrases", "diversity"}).values()
    name = " ".join(map(str, [settings.tagger, settings.encoder, settings.encoder_device, *reading]))

    def compute(new: list[str]) -> Iterator[bytes]:
        for batch in _chunks(new, _READ_AT_ONCE):
            chunks = _chunks(batch, _TAGGED_PER_CALL)
            tagged = context.map(partial(_tag, settings.tagger, settings.patents), chunks)
            found = [one for chunk in track(tagged, f"Reading {len(batch):,} patents", len(chunks)) for one in chunk]
            yield from read_texts(batch, found, context.encoder, settings.patents)

    return TextCache(context.home.cache, f"{name} phrases {READING_VERSION}").get_or_compute(texts, compute)


def _tag(tagger: Path | None, settings: PatentSettings, texts: list[str]) -> list[Shortlist]:
    from techtrend.pretrained.tagger import load_tagger

    return shortlists(texts, load_tagger(tagger), settings)


def _chunks(texts: list[str], size: int) -> list[list[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def _too_old(families: pd.DataFrame, settings: PatentSettings, as_of: date, since: date | None) -> pd.Series:
    old = families["publication_date"] < pd.Timestamp(since or "1700-01-01")
    if settings.priority_years:
        first = pd.Timestamp(as_of) - pd.DateOffset(years=settings.priority_years)
        old |= families["priority_date"].fillna(families["publication_date"]) <= first
    return old
