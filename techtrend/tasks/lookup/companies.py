"""What a company's names match in the loaded data, and which names match no company."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from techtrend.analysis.news.mentions import company_mentions
from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.analysis.phrases.matching import holds
from techtrend.core.companies import Company, known_companies
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.edits import load_edits
from techtrend.core.tables.news import COMPANY_REVIEW
from techtrend.storage.runs import newest_writer
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import Context

_SHOWN_HEADLINES, _SHOWN_SPELLINGS, _REVIEWED = 5, 10, 20
_FEWEST_FAMILIES = 3


@dataclass(frozen=True)
class Match:
    company: Company
    spellings: pd.DataFrame
    """The `applicant` names that roll up to it, with their `families`."""
    similar: pd.DataFrame
    """Applicant names that hold its name but do not roll up to it."""
    headlines: int
    newest_headlines: pd.DataFrame
    price_days: int


@dataclass(frozen=True)
class Review:
    applicants: pd.DataFrame
    """Frequent filers that are on no list: company, families and last_publication."""
    bursting: pd.DataFrame
    """The newest run's `company_review`."""


def match_companies(context: Context, companies: Sequence[Company]) -> list[Match]:
    """`companies` are among those that the context's settings know."""
    known = known_companies(context.settings)
    rollup = ApplicantRollup(known, load_edits(context.home).organisations)
    spelled: list[str] = []
    organisation: dict[str, str] = {}
    for documents in map(context.documents, DOCUMENT_KINDS.values()):
        filers = rollup.resolve(documents)
        spelled += [name for names in filers.spellings for name in names]
        organisation |= filers.resolution.organisation
    names = pd.Series(spelled, name="applicant", dtype="str")
    applicants = names.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    applicants = applicants.rename("families").reset_index()
    owner = applicants["applicant"].map(organisation)
    owner = owner.where(owner.isin([company.name for company in known]))
    stories = context.read("news", ("published_at", "title"))
    mentions = company_mentions(stories["title"], known) if len(stories) else pd.DataFrame(columns=["story", "company"])
    price_days = context.read("prices", ("ticker",))["ticker"].value_counts()

    def match(company: Company) -> Match:
        named = stories.iloc[mentions["story"][mentions["company"] == company.name].sort_values().tolist()]
        alike = holds(applicants["applicant"], [company.name, *company.applicants]) & owner.isna()
        return Match(
            company,
            applicants[owner == company.name],
            applicants[alike].head(_SHOWN_SPELLINGS),
            len(named),
            named.tail(_SHOWN_HEADLINES)[::-1],
            int(price_days.get(company.ticker, 0)),
        )

    return [match(company) for company in companies]


def review_names(context: Context) -> Review:
    families = select_documents(context, Selection(everyone=True))
    families = families[families["used"]] if context.field else families
    listed = {company.name for company in known_companies(context.settings)}
    dismissed = {entry.name.casefold() for entry in context.settings.watchlist}
    filings = families[["companies", "publication_date"]].explode("companies").dropna()
    counts = filings.groupby("companies")["publication_date"].agg(families="size", last_publication="max")
    unknown = [name not in listed and name.casefold() not in dismissed for name in counts.index]
    counts = counts.loc[unknown].loc[lambda rows: rows["families"] >= _FEWEST_FAMILIES].nlargest(_REVIEWED, "families")

    run = newest_writer(context.warehouse, COMPANY_REVIEW, context.run)
    bursting = replace(context, run=run or context.run).results(COMPANY_REVIEW)
    bursting = bursting.loc[[name.casefold() not in dismissed for name in bursting["name"]]]
    return Review(counts.rename_axis("company").reset_index(), bursting.head(_REVIEWED))
