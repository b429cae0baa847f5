"""Who is behind a trends run's documents, each trend and each finding."""

import pandas as pd

from techtrend.analysis.organisations.applicants import Filers
from techtrend.analysis.organisations.countries import countries, origin_sentences, placed_by_the_export
from techtrend.analysis.organisations.leaders import concentration, leaders
from techtrend.analysis.organisations.register import list_merges, list_organisations
from techtrend.core.companies import known_companies
from techtrend.core.documents import DocumentKind
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables import organisations as tables
from techtrend.core.tables.findings import FINDING_DOCUMENTS, FINDINGS
from techtrend.core.tables.trends import TREND_PATENTS
from techtrend.tasks.runtime.context import Context

_DESCRIBING = ["title", "publication_date", "weight", "filers", "companies"]
_DESCRIBING += ["first_country", "priority_country", "countries"]


def add_organisations(
    context: Context, step: Step, documents: pd.DataFrame, filers: Filers, kind: DocumentKind
) -> None:
    """Adds its tables to a trends step that has its trends and findings. `documents` are `select_documents`'."""
    organisations = list_organisations(filers, documents, known_companies(context.settings))
    step.frames[tables.ORGANISATIONS] = organisations
    step.frames[tables.ORGANISATION_MERGES] = list_merges(filers, organisations)
    for name in filers.resolution.unmatched_edits:
        message = f"edits.toml names the organisation '{name}', which matches none of the loaded {kind.name}."
        step.notices.append(Notice("warning", "edits", message))

    members = _members(step).join(documents.set_index("document_id").filter(_DESCRIBING), on="document_id")
    subjects, kinds = dict(zip(members["subject_id"], members["subject"], strict=True)), filers.resolution.kinds
    described = {
        tables.LEADERS: lambda: leaders(members, kinds),
        tables.CONCENTRATION: lambda: concentration(members, kinds),
        tables.COUNTRIES: lambda: countries(members),
    }
    for table, describe in described.items():
        rows = describe() if len(members) else members
        step.frames[table] = table.as_stored(rows.assign(subject=rows["subject_id"].map(subjects)))
    unplaced = members["document_id"].isin(documents["document_id"][placed_by_the_export(documents)])
    unplaced = unplaced.groupby([members["subject_id"], members["period"]]).mean()
    step.frames[FINDINGS] = _with_origins(step.frames[FINDINGS], step.frames[tables.COUNTRIES], unplaced)


def _with_origins(findings: pd.DataFrame, offices: pd.DataFrame, unplaced: pd.Series) -> pd.DataFrame:
    """A finding that is one country's says so wherever it is described, unless the export alone made it so."""
    periods = findings.set_index("finding_id")["direction"].map({"gained": "recent", "lost": "before"})
    origins = origin_sentences(
        offices, tables.SCOPE, {own: period for own, period in periods.items() if unplaced[own, period] < 1 / 2}
    )
    pairs = zip(findings["description"], findings["finding_id"], strict=True)
    return findings.assign(description=[f"{text} {origins[own]}" if own in origins else text for text, own in pairs])


def _members(step: Step) -> pd.DataFrame:
    """Each document once for the scope, once for its trend, and once for each of its findings."""
    in_trends = TREND_PATENTS.as_analysed(step.frames[TREND_PATENTS])
    in_findings = step.frames[FINDING_DOCUMENTS]
    parts = (
        in_trends.assign(subject=tables.SCOPE, subject_id=tables.SCOPE),
        in_trends.assign(subject="trend", subject_id=in_trends["trend_id"]),
        in_findings.assign(subject="finding", subject_id=in_findings["finding_id"]),
    )
    return pd.concat([part[["subject", "subject_id", "document_id", "period"]] for part in parts], ignore_index=True)
