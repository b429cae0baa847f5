"""Where the loaded documents went, and what the reader should know about those that were used."""

from collections.abc import Iterator

import pandas as pd

from techtrend.analysis.findings.periods import dated_by_year
from techtrend.analysis.trends.pipeline import FEWEST_DOCUMENTS
from techtrend.core.documents import PATENTS, DocumentKind, Outcome
from techtrend.core.links import lens_search_link
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.step import Step
from techtrend.core.tables import trends as tables
from techtrend.tasks.documents.selection import Selection
from techtrend.tasks.runtime.context import Context

_STALE_DAYS = 90
_NEXT_STEPS = {
    Outcome.OTHER_COMPANY: "Run `techtrend trends --all` or `--company NAME`, or add the companies to the watchlist.",
    Outcome.OUTSIDE_FIELD: "Widen the field's keywords or CPC classes, or run `techtrend trends --all`.",
    Outcome.TOO_OLD: "Give an earlier --since, or raise patents.priority_years.",
    Outcome.NO_TEXT: "Export them again with abstracts, and with their English family members.",
    Outcome.UNFINISHED: "Run `techtrend ingest papers` again to finish it.",
    Outcome.BY_TITLE: "Export them again with abstracts, for better clusters.",
}
_FOR_PAPERS = {
    Outcome.OTHER_COMPANY: "Run `techtrend trends` without `--company`.",
    Outcome.OUTSIDE_FIELD: "Widen the field's keywords, or run `techtrend trends --all`.",
    Outcome.NO_TEXT: "Export them again with English abstracts.",
}


def outcome_counts(documents: pd.DataFrame, kind: DocumentKind) -> pd.DataFrame:
    counts = documents["outcome"].value_counts().rename("documents").reset_index()
    return counts.assign(next_step=counts["outcome"].map(_NEXT_STEPS | ({} if kind is PATENTS else _FOR_PAPERS)))


def company_counts(documents: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    filings = documents.loc[documents["left_out"].isna(), ["companies", "used", "publication_date"]]
    counts = (
        filings.explode("companies")
        .groupby("companies")
        .agg(
            documents=("used", "size"),
            documents_in_trends=("used", "sum"),
            last_publication=("publication_date", "max"),
        )
    )
    counts = counts.reindex(selection.companies).fillna({"documents": 0, "documents_in_trends": 0})
    return counts.astype({"documents": int, "documents_in_trends": int}).reset_index(names="company")


def too_little(kind: DocumentKind, why: str) -> Notice:
    return Notice("warning", kind.name, f"Too little evidence{why}", NoticeCode.TOO_LITTLE_EVIDENCE)


def trend_notices(context: Context, step: Step, documents: pd.DataFrame, selection: Selection) -> Iterator[Notice]:
    as_of, trends, kind = context.run.as_of, step.frames[tables.TRENDS], selection.kind
    if documents.empty:
        searchable = kind is PATENTS and bool(selection.companies)
        link = f" Export them from {lens_search_link(applicants=selection.companies[:5])}" * searchable
        remedy = f"Load some with `techtrend ingest {kind.name}`.{link}"
        yield too_little(kind, f": no {kind.name} public by {as_of} are loaded. {remedy}")
    elif trends.empty:
        usable = f"{documents['used'].sum()} of {kind.counted(len(documents))} are in scope and usable"
        yield too_little(kind, f": {usable}, and trends need {FEWEST_DOCUMENTS}.")
    elif pd.notna(needed := step.frames[tables.TREND_WINDOWS]["documents_needed"].iloc[0]):
        yield too_little(kind, f" to say what changed. Export about {kind.counted(needed)}, over six years or more.")
    for outcome, count, next_step in step.frames[tables.FAMILY_ACCOUNTING].itertuples(index=False):
        if outcome in (Outcome.OTHER_COMPANY, Outcome.NO_TEXT):
            yield Notice("info", kind.name, f"{kind.counted(count)} left out: {outcome}. {next_step}")
    for window in step.frames[tables.TREND_WINDOWS].itertuples():
        if window.grants_only:
            message = "The patents in scope are all granted ones, which come years after filing."
            yield Notice("warning", kind.name, message)
        if window.titles_only:
            message = (
                f"Abstracts start or stop within the years compared, so only the titles of the {kind.name} were read."
            )
            yield Notice("info", kind.name, message)
        # A document that is dated by its year is known only when that year is over.
        if (as_of - window.data_end.date()).days > (366 if dated_by_year(documents).any() else _STALE_DAYS):
            message = f"The {kind.name} end on {window.data_end:%Y-%m-%d}, so the trends are as of then."
            yield Notice("warning", kind.name, message)
