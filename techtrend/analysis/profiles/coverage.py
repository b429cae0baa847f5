"""How much of a company's portfolio the loaded patents can be."""

from collections.abc import Sequence

import pandas as pd

# A file that holds this part of a company's documents sets its dates. A few hits in another search do not.
_A_MAIN_SOURCE = 0.1
# An export of some rivals' portfolios has few filers besides their partners; a search by subject has many.
_LEADING_FILERS, _OF_PORTFOLIOS = 10, 0.9
_NEARLY_ALL = 0.95


def filed_by(documents: pd.DataFrame, company: str) -> pd.DataFrame:
    return documents[[company in own for own in documents["companies"]]]


def portfolio_coverage(documents: pd.DataFrame, companies: Sequence[str], loads: pd.DataFrame) -> pd.DataFrame:
    """One row for each company. `documents` are everyone's, and `loads` is the `coverage` view by load_id.

    `covered_from` and `covered_to` are the dates of its main sources, within which its filings would have been seen.
    """
    # A document with no organisation counts as a filer of its own.
    filings = documents[["load_ids"]].assign(company=documents["company"].fillna(documents["document_id"]))
    shares = filings.explode("load_ids").groupby("load_ids")["company"].value_counts(normalize=True)
    leading = shares.groupby(level=0).head(_LEADING_FILERS).groupby(level=0).sum()
    searches = set(leading.index[leading < _OF_PORTFOLIOS])
    rows = []
    for company in companies:
        own = filed_by(documents, company)
        own = own[own["used"]]
        held = own["load_ids"].explode().value_counts()
        main = loads.loc[held.index[held >= min(_A_MAIN_SOURCE * len(own), held.max())]]
        dates, offices = own["publication_date"], own["countries"].explode().dropna()
        # An export of several years may come in many small files.
        first, last = dates.quantile([0.05, 0.95], interpolation="nearest")
        commonest = offices.mode()
        rows.append(
            {
                "company": company,
                "covered_from": min(pd.Timestamp(main["first_date"].min()), first),
                "covered_to": max(pd.Timestamp(main["last_date"].max()), last),
                "loaded_documents": len(own),
                "from_searches": sum(searches.issuperset(ids) for ids in own["load_ids"]),
                "only_office": commonest[0]
                if len(offices) and (offices == commonest[0]).mean() >= _NEARLY_ALL
                else None,
                "grants_only": bool(own["granted_only"].mean() >= _NEARLY_ALL),
            }
        )
    return pd.DataFrame(rows)
