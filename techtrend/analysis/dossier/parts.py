"""A subject's matches and organisations, as the frames of a `Topic`."""

from itertools import chain

import numpy as np
import pandas as pd

from techtrend.analysis.dossier.matching import Matches
from techtrend.analysis.organisations.countries import countries
from techtrend.analysis.organisations.leaders import concentration, leaders
from techtrend.core.documents import DocumentKind
from techtrend.core.tables.organisations import CONCENTRATION, COUNTRIES, LEADERS, SCOPE

MATCH_COLUMNS = ["kind", "document_id", "source_id", "title", "abstract", "publication_date", "companies", "url"]
MATCH_COLUMNS += ["cited_by", "family_size", "legal_status", "dated_by_year", "period", "matched_by", "score"]
_NEAR_MISSES = 8


def listed_matches(
    documents: pd.DataFrame, matches: Matches, members: pd.DataFrame, kind: DocumentKind
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The `members`, and the nearest of the other `documents` with no title twice. Both have the closest first."""

    def listed(rows: pd.DataFrame) -> pd.DataFrame:
        how = np.where(matches.by_words[rows.index], "words", "meaning")
        rows = rows.assign(kind=kind.name, matched_by=how, score=matches.score[rows.index].astype(float).round(3))
        return rows.reindex(columns=MATCH_COLUMNS).sort_values(
            "score", ascending=False, kind="stable", ignore_index=True
        )

    ranked = np.argsort(-matches.score, kind="stable")
    outside = documents.iloc[ranked[~matches.inside[ranked]][: 10 * _NEAR_MISSES]]
    return listed(members), listed(outside[~outside["title"].str.lower().duplicated()].head(_NEAR_MISSES))


def describe_organisations(members: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """leaders, concentration and countries, in which the subject stands as the scope."""
    members = members.assign(subject_id=SCOPE)
    kinds = dict(zip(*(chain.from_iterable(members[name]) for name in ("companies", "company_kinds")), strict=True))
    described = {
        LEADERS: lambda: leaders(members, kinds) if kinds else members[:0],
        CONCENTRATION: lambda: concentration(members, kinds),
        COUNTRIES: lambda: countries(members),
    }
    return {
        table.name: table.as_stored((describe() if len(members) else members).assign(subject=SCOPE))
        for table, describe in described.items()
    }
