"""The companies that a field follows, and where our own stands among them."""

import numpy as np
import pandas as pd

from techtrend.analysis.fields.filers import filing_gaps, new_entrants, notable_filers
from techtrend.analysis.trends.coverage import like_coverage
from techtrend.core.companies import find_company, known_companies
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.fields import FILING_GAPS, NEW_ENTRANTS
from techtrend.core.tables.trends import COMPANY_TRENDS, TRENDS
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import Context


def field_companies(context: Context) -> dict[str, str]:
    """The companies that a field follows whether or not they burst, each with the reason."""
    if not context.field:
        return {}
    known, listed = known_companies(context.settings), context.settings.fields[context.field].companies
    named = [company.name if (company := find_company(known, name)) else name for name in listed]
    documents = select_documents(context, Selection(tuple(named), everyone=True)).query("used")
    reasons = dict.fromkeys(named, "Named in the field's settings.")
    if documents.empty:
        return reasons
    strata, _ = like_coverage(
        documents, np.zeros(len(documents), np.intp), context.read("coverage").set_index("load_id")
    )
    return reasons | notable_filers(documents.assign(stratum=strata))


def add_rivals(context: Context, step: Step, documents: pd.DataFrame) -> None:
    """Adds the gaps and the entrants to the trends step. `documents` are those of `select_documents`."""
    step.frames |= {table: pd.DataFrame(columns=table.column_names) for table in (FILING_GAPS, NEW_ENTRANTS)}
    ours = [company.name for company in known_companies(context.settings) if company.ours]
    trends, company_trends, used = step.frames[TRENDS], step.frames[COMPANY_TRENDS], documents[documents["used"]]
    if not ours or trends.empty:
        return
    loads = used[["companies", "load_ids"]].explode("companies").explode("load_ids")
    starts = context.read("coverage").set_index("load_id")["first_date"]
    covered_from = loads["load_ids"].map(starts).groupby(loads["companies"].to_numpy()).min()
    end = used["publication_date"].max()
    step.frames[NEW_ENTRANTS] = new_entrants(trends, company_trends, ours, covered_from, end)

    present = company_trends["company"].isin(ours).any()
    # A field's search takes in every filer, so there our absence is a finding. Elsewhere it is a missing file.
    if present or context.field:
        step.frames[FILING_GAPS] = filing_gaps(trends, company_trends, ours)
    if not present:
        message = "None of the patents in scope is yours. If you have some, load them, and check your applicant names"
        step.notices.append(Notice("warning", ours[0], f"{message} with `techtrend companies add`."))
