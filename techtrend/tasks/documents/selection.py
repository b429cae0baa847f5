"""Which documents a run takes in, and why each of the others is left out."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from techtrend.analysis.organisations.applicants import ApplicantRollup, Filers
from techtrend.analysis.phrases.texts import prose, says_something
from techtrend.analysis.trends.pipeline import FEWEST_DOCUMENTS
from techtrend.core.companies import find_company, known_companies
from techtrend.core.documents import DOCUMENT_KINDS, PAPERS, PATENTS, DocumentKind, Outcome
from techtrend.core.edits import load_edits
from techtrend.core.run import RunKind
from techtrend.core.settings.patents import PatentSettings
from techtrend.core.step import Step
from techtrend.core.tables.news import COMPANY_SIGNALS
from techtrend.storage.inputs import has_documents
from techtrend.tasks.documents.field import documents_in_field
from techtrend.tasks.runtime.context import Context


@dataclass(frozen=True)
class Selection:
    """Whose documents count, once a scope's names are resolved. With `everyone`, `companies` are only reported on."""

    companies: tuple[str, ...] = ()
    everyone: bool = False
    since: date | None = None
    kind: DocumentKind = PATENTS


def selection_of(context: Context) -> Selection:
    """Of the kind that was asked for. Else of patents, or of papers where the scope has too few patents for trends."""
    selection, scope = _filers_of(context), context.run.scope
    # Papers are mostly by universities, which the news never selects. Only a named organisation narrows them.
    papers = replace(selection, kind=PAPERS, everyone=selection.everyone or not scope.companies)
    if scope.document_kind:
        kind = DOCUMENT_KINDS[scope.document_kind]
        return papers if kind is PAPERS else replace(selection, kind=kind)
    if not has_documents(context.warehouse, PAPERS, context.run.as_of):
        return selection
    if not has_documents(context.warehouse, PATENTS, context.run.as_of):
        return papers
    # A backtest takes in every filer unless it is told otherwise.
    everyone = selection.everyone or (context.run.kind is RunKind.BACKTEST and not scope.companies)

    def enough(kind: DocumentKind) -> bool:
        documents = select_documents(context, replace(selection, everyone=everyone, kind=kind))
        return bool(documents["used"].sum() >= FEWEST_DOCUMENTS)

    return papers if not enough(PATENTS) and enough(PAPERS) else selection


def _filers_of(context: Context) -> Selection:
    """The scope's companies, else those that the news selected and the watchlist. A field takes in any filer."""
    scope, companies = context.run.scope, known_companies(context.settings)
    selection = Selection((), scope.everyone, scope.since)
    if scope.everyone:
        return selection
    if scope.companies:
        rollup = ApplicantRollup(companies)
        names = (own.name if (own := find_company(companies, n)) else rollup.company(n) for n in scope.companies)
        return replace(selection, companies=tuple(dict.fromkeys(names)))
    signals = context.results(COMPANY_SIGNALS)
    watched = (company.name for company in companies if company.always and company.name not in set(signals["company"]))
    followed = (*signals["company"][signals["selected"].astype(bool)], *watched)
    return replace(selection, companies=followed, everyone=bool(scope.field))


def select_documents(context: Context, selection: Selection, step: Step | None = None) -> pd.DataFrame:
    """The `documents` view with each one's `companies`, `company`, `text` and `outcome`, and whether it is `used`."""
    return select_with_filers(context, selection, step)[0]


def select_with_filers(context: Context, selection: Selection, step: Step | None = None) -> tuple[pd.DataFrame, Filers]:
    settings, documents = context.settings.patents, context.documents(selection.kind)
    rollup = ApplicantRollup(known_companies(context.settings), load_edits(context.home).organisations)
    resolved = rollup.resolve(documents, also=selection.companies, by_owner=settings.by_owner)
    filers = resolved.organisations
    documents = documents.assign(
        companies=pd.Series(filers, dtype=object),
        company=pd.Series([own[0] if own else None for own in filers], dtype="str"),
        text=prose(documents),
    )
    wanted = set(selection.companies)
    reasons = {
        Outcome.OTHER_COMPANY: [not selection.everyone and wanted.isdisjoint(own) for own in filers],
        Outcome.TOO_OLD: _too_old(documents, settings, context.run.as_of, selection.since),
        Outcome.NO_TEXT: [not says_something(text) for text in documents["text"]],
    }
    outcome = documents["left_out"].astype("str")
    for reason, applies in reasons.items():
        outcome = outcome.mask(outcome.isna() & pd.Series(applies, dtype=bool), reason.value)
    used = documents.index.isin(documents_in_field(context, documents[outcome.isna()], selection.kind, step).index)
    outcome = outcome.fillna(Outcome.OUTSIDE_FIELD.value).mask(used, Outcome.IN_TRENDS.value)
    outcome = outcome.mask(used & documents["abstract"].isna(), Outcome.BY_TITLE.value)
    return documents.assign(outcome=outcome, used=used), resolved


def _too_old(documents: pd.DataFrame, settings: PatentSettings, as_of: date, since: date | None) -> pd.Series:
    old = documents["publication_date"] < pd.Timestamp(since or "1700-01-01")
    if settings.priority_years:
        first = pd.Timestamp(as_of) - pd.DateOffset(years=settings.priority_years)
        old |= documents["priority_date"].fillna(documents["publication_date"]) <= first
    return old
