"""Papers: a sample of what OpenAlex finds for each field, and arXiv's categories for the fields that list some."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import partial

import pandas as pd

from techtrend.analysis.fields.search import Terms, holds_the_words, search_name, wordings
from techtrend.analysis.phrases.texts import gist
from techtrend.core.batch import Batch
from techtrend.core.notice import Notice
from techtrend.core.settings.fields import FieldSettings
from techtrend.core.tables.papers import PAPERS
from techtrend.sources.services import arxiv, openalex
from techtrend.sources.services.openalex import all_of, joined
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe

_TRIAL_PAPERS = 25
_ON_SUBJECT = 0.25
"""The mean cosine, under the default encoder, of a search's papers to the field's sentence."""


def jobs(fetch: Fetch) -> Iterator[Job]:
    context, sources = fetch.context, fetch.context.settings.sources
    fields = {name: field for name, field in context.settings.fields.items() if context.field in (None, name)}
    if not fields:
        message = "Papers are fetched for fields. Add one with `techtrend init --field NAME --about SENTENCE`."
        fetch.notices.append(Notice("info", None, message))
    chosen = sources.chose("openalex") or bool(context.home.secret(openalex.KEY))
    first_year, today = context.run.as_of.year - sources.paper_years, datetime.combine(fetch.now, time())
    for name, field in fields.items():
        search = search_name(name, field)
        if sources.openalex:
            yield Job(openalex.NAME, name, _sample(fetch, name, f"openalex {search}", first_year), chosen=chosen)
        for category in field.arxiv:
            wanted, keep = (datetime(first_year, 1, 1), today), partial(_has_words_of, field)
            harvest = _arxiv(fetch).harvest(category, f"arxiv {category} {search}", fetch.shared_mark, wanted, keep)
            yield Job(arxiv.NAME, category, harvest)


def probes(fetch: Fetch) -> Iterator[Probe]:
    settings, today = fetch.context.settings, datetime.combine(fetch.now, time())
    if settings.fields and settings.sources.openalex:
        yield Probe(openalex.NAME, lambda: _openalex(fetch).few("battery", date(today.year - 5, 1, 1), 5))
    if categories := [category for field in settings.fields.values() for category in field.arxiv]:
        lately = (today - timedelta(days=14), today)
        yield Probe(arxiv.NAME, lambda: next(_arxiv(fetch).pages(categories[0], *lately))[0])


def _sample(fetch: Fetch, name: str, mark: str, first_year: int) -> Iterator[Batch | None]:
    service, settings = _openalex(fetch), fetch.context.settings
    if not (search := (worded := fetch.shared_mark(f"{mark} search")).value):
        search = _search(fetch, service, settings.fields[name], date(first_year, 1, 1))
        yield Batch(PAPERS, pd.DataFrame(), openalex.NAME, openalex.LAYOUT, watermarks={worded.name: search})
    years, drawn = range(first_year, fetch.context.run.as_of.year + 1), fetch.shared_mark(mark)
    limits = {"most_now": settings.sources.papers_per_fetch, "most_ever": settings.sources.most_papers}
    found = drawn.value is not None
    for batch in service.sample(search, drawn, years, **limits):
        found = True
        yield batch
    if not found:
        message = f"{openalex.NAME} has no papers for {search}. Reword the field's sentence, or add keywords."
        fetch.notices.append(Notice("warning", name, message))


def _search(fetch: Fetch, service: openalex.OpenAlex, field: FieldSettings, since: date) -> str:
    """Each subject in the widest wording whose papers are about the field, or any keyword."""
    groups, encoder = field.search_groups(), fetch.context.encoder

    def is_on_subject(terms: Terms) -> bool:
        papers = service.few(all_of(terms), since, _TRIAL_PAPERS).rows
        texts = [gist(text) for text in _texts(papers)]
        return not texts or bool((encoder(texts) @ encoder([field.about])[0]).mean() >= _ON_SUBJECT)

    def wording(ways: list[Terms]) -> Terms:
        if len(groups) > 1:
            # In "sensors for cars" neither half is about the field, and each narrows the other.
            return ways[-2] if len(ways) > 1 else ways[0]
        return next(filter(is_on_subject, ways[:-1]), ways[-1])

    halves = [joined("OR", [all_of(wording(ways)) for ways in wordings(subjects)]) for subjects in groups]
    return joined("OR", [joined("AND", halves), *(all_of([keyword]) for keyword in field.keywords)])


def _has_words_of(field: FieldSettings, papers: pd.DataFrame) -> pd.Series:
    return holds_the_words(_texts(papers), field)


def _texts(papers: pd.DataFrame) -> pd.Series:
    return papers["title"] + "\n" + papers["abstract"].fillna("")


def _openalex(fetch: Fetch) -> openalex.OpenAlex:
    key = (fetch.context.home.secret(openalex.KEY) or "").strip()
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    http = fetch.http(
        openalex.NAME, secrets=[key], headers=headers, judge=openalex.judge, gap_seconds=openalex.GAP_SECONDS
    )
    return openalex.OpenAlex(http, fetch.context.settings.sources.openalex_url)


def _arxiv(fetch: Fetch) -> arxiv.Arxiv:
    return arxiv.Arxiv(fetch.http(arxiv.NAME, gap_seconds=arxiv.GAP_SECONDS), fetch.context.settings.sources.arxiv_url)
