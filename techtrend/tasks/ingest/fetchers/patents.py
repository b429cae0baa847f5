"""Patents: those of the selected companies or, in a field, what its search finds."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import partial

from techtrend.analysis.fields.search import word_groups
from techtrend.analysis.organisations.applicants import ApplicantRollup, name_key
from techtrend.core.batch import Batch
from techtrend.core.companies import Company, known_companies
from techtrend.core.home import Home
from techtrend.core.notice import Notice
from techtrend.core.settings.sources import TOKENS
from techtrend.sources.files.kinds.patents import patent_batch
from techtrend.sources.services.epo import Epo
from techtrend.sources.services.lens import Lens
from techtrend.sources.services.patent_search import PatentService, Progress, Search, patents
from techtrend.tasks.documents.selection import selection_of
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe

Belongs = Callable[[list[str]], bool]
_MONTH = timedelta(days=30)


def jobs(fetch: Fetch) -> list[Job]:
    context = fetch.context
    if (service := _service(fetch)) is None:
        half_set = any(map(context.home.secret, TOKENS[Epo.name]))
        message = f"No patents were fetched, since there is no key. {_ways_to_patents(context.home)}"
        fetch.notices.append(Notice("warning" if half_set else "info", None, message))
        return []
    # Today's are left for a later fetch: the services have yet to get them.
    end = datetime.combine(fetch.until, time())
    wanted = (datetime(end.year - context.settings.sources.patent_years, 1, 1), end)
    searches = list(_searches(fetch))
    if not searches:
        message = "No company is selected, so no patents were fetched. Run `techtrend bursts`, or add to the watchlist."
        fetch.notices.append(Notice("info", None, message))
    found: list[tuple[timedelta, Job]] = []
    for subject, search, belongs in searches:
        if not (queries := service.queries(search)):
            message = f"{service.name} needs a name in Latin letters. Add one to the watchlist entry's applicants."
            fetch.notices.append(Notice("warning", subject, message))
        for query in queries:
            # A search that is changed starts afresh.
            name = f"{service.layout} {subject} {hashlib.sha256(query.encode()).hexdigest()[:8]}"
            progress = Progress(name, fetch.shared_mark, service.refetch_ages, fetch.now)
            cut_short = partial(_note_cut_short, fetch, service, subject)
            batches = patents(service, query, progress, wanted, belongs=belongs, cut_short=cut_short)
            found.append((progress.covered.length, Job(service.name, subject, batches)))
    # Those with least go first, so that fetches that run out of time do not always leave out the same companies.
    return [job for _, job in sorted(found, key=lambda pair: pair[0])]


def probes(fetch: Fetch) -> Iterator[Probe]:
    if (service := _service(fetch)) is None:
        yield Probe(" or ".join(TOKENS), missing_key=_ways_to_patents(fetch.context.home))
    else:
        yield Probe(service.name, partial(_first_page, service, fetch.now.date()))


def _first_page(service: PatentService, today: date) -> Batch:
    """Of a search that finds something in any month."""
    [query] = service.queries(Search(names=["Nvidia"]))
    page = next(service.pages(query, today - 2 * _MONTH, today - _MONTH), None)
    return patent_batch(page.patents if page else [], service.name, service.layout, query)


def _service(fetch: Fetch) -> PatentService | None:
    home, sources = fetch.context.home, fetch.context.settings.sources
    (token,), (key, secret) = ([(home.secret(name) or "").strip() for name in names] for names in TOKENS.values())
    if token:
        return Lens(fetch.http, sources.lens_url, token)
    if key and secret:
        return Epo(fetch.http, sources.epo_url, key, secret)
    return None


def _ways_to_patents(home: Home) -> str:
    return (
        f"Put a Lens export in {home.inbox('patents')}, or set LENS_TOKEN, or both EPO_OPS_KEY and EPO_OPS_SECRET"
        f" (free from developers.epo.org), in {home.secrets_file}."
    )


def _searches(fetch: Fetch) -> Iterator[tuple[str, Search, Belongs | None]]:
    context = fetch.context
    if context.field:
        field = context.settings.fields[context.field]
        yield context.field, Search(phrases=field.keywords, cpc=field.cpc, groups=word_groups(field)), None
        return
    selected = {name: Company(name) for name in selection_of(context).companies}
    companies = selected | {company.name: company for company in known_companies(context.settings)}
    rollup = ApplicantRollup(companies.values())
    for name in selected:
        yield name, Search(names=_shortest([name, *companies[name].applicants])), partial(_files_as, rollup, name)


def _shortest(names: list[str]) -> list[str]:
    """Also as patent offices shorten them. A search for Microsoft finds Microsoft Technology Licensing too."""
    spellings = [*(" ".join(name_key(name)) for name in names), *names]
    spaced = {f" {name.casefold()} ": name for name in spellings}
    return [name for own, name in spaced.items() if not any(other in own for other in spaced.keys() - {own})]


def _files_as(rollup: ApplicantRollup, company: str, filers: list[str]) -> bool:
    return any(rollup.known(filer) == company for filer in filers)


def _note_cut_short(fetch: Fetch, service: PatentService, subject: str, day: date) -> None:
    message = (
        f"{service.name} gives {service.most_records:,.0f} records a query, and {day} has more. Its rest is missing."
        " Narrow the search, or load an export."
    )
    fetch.notices.append(Notice("warning", subject, message))
