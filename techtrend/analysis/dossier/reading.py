"""Ten documents to read, each for a stated reason."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.trends.evidence import commonest
from techtrend.analysis.trends.space import unit
from techtrend.core.interfaces import Vectors

TO_READ = 10
_NEAR_COPY = 0.9
_WEIGHT_OF_VARIETY, _SAME_ORGANISATION = 0.5, 0.1
_CORE_PART, _FEWEST_NAMED = 0.25, 3
SHOWN = ["document_id", "source_id", "title", "publication_date", "url", "cited_by", "family_size", "legal_status"]
COLUMNS = ["rank", "reason", "organisation", *SHOWN]

Candidates = Iterator[tuple[int, str]]
"""Rows, the best first, each with the reason to read it."""


def choose_reading(
    documents: pd.DataFrame, vectors: Vectors, named: NDArray[np.bool_], subtopics: pd.DataFrame, today: pd.Timestamp
) -> pd.DataFrame:
    """`documents` are one technology's, in order of publication, and `named` those that plainly name it.

    A record, such as the earliest, is looked for only among those and the most typical quarter, since a record among
    borderline matches is often a wrong match.
    """
    if documents.empty:
        return pd.DataFrame(columns=COLUMNS)
    documents = documents.reset_index(drop=True).reindex(columns=[*SHOWN, "company", "companies", "period"])
    typicality = vectors @ unit(vectors.mean(axis=0, keepdims=True))[0]
    core = documents[named | (typicality >= np.quantile(typicality, 1 - _CORE_PART))]
    typical = core.iloc[np.argsort(-(typicality + 0.1 * named)[core.index], kind="stable")]
    titles, chosen = documents["title"].str.lower().to_numpy(object), dict[int, str]()

    def take(candidates: Candidates) -> None:
        """Only the best one, since its reason would be untrue of the next. If it is there already, it gains one."""
        for row, reason in islice(candidates, 1):
            if row in chosen:
                chosen[row] += f"; {reason[0].lower()}{reason[1:]}"
            elif is_new(row):
                chosen[row] = reason

    def is_new(row: int) -> bool:
        rows = list(chosen)
        return titles[row] not in titles[rows] and not (vectors[rows] @ vectors[row] > _NEAR_COPY).any()

    take((row, "The most typical") for row in typical.index)
    take(_most_cited(core, today))
    take(_widest(core))
    take(
        (row, "The earliest with its name in the title")
        for row in documents.index[named & (named.sum() >= _FEWEST_NAMED)]
    )
    take((row, "The earliest of the typical ones") for row in core.index if named.sum() < _FEWEST_NAMED)
    for newest in _leaders_newest(documents, core):
        take(newest)
    for name in subtopics["name"].head(3):
        on_it = typical.index[holds(typical["title"], [name])]
        take((row, f"Typical of the sub-topic “{name}”") for row in on_it if is_new(row))
    take((row, reason) for row, reason in _most_cited(core, today, "Much cited") if is_new(row))

    # The rest by maximal marginal relevance: typical, but unlike those above and from other organisations.
    likeness = (vectors @ vectors[list(chosen)].T).max(axis=1)
    while len(chosen) < TO_READ:
        repeated = documents["company"].isin(documents["company"][list(chosen)].dropna()).to_numpy()
        worth = typicality - _WEIGHT_OF_VARIETY * likeness - _SAME_ORGANISATION * repeated
        order = np.argsort(-(worth + documents.index.isin(core.index)), kind="stable")
        if (row := next(filter(is_new, map(int, order)), None)) is None:
            break
        chosen[row], likeness = "Typical, and unlike those above", np.maximum(likeness, vectors @ vectors[row])
    rows = documents.loc[list(chosen)].assign(reason=list(chosen.values()), rank=range(1, len(chosen) + 1))
    return rows.rename(columns={"company": "organisation"})[COLUMNS].head(TO_READ).reset_index(drop=True)


def _most_cited(core: pd.DataFrame, today: pd.Timestamp, words: str = "The most cited") -> Candidates:
    """By citations a year. A year is added to each age, so that one early citation does not win."""
    cited = core["cited_by"].astype(float)
    rate = (cited / (1 + (today - core["publication_date"]).dt.days / 365.25))[cited > 1]
    for row in rate.sort_values(ascending=False, kind="stable").index:
        yield row, f"{words} for its age, with {cited[row]:,.0f} citations"


def _widest(core: pd.DataFrame) -> Candidates:
    sizes = core["family_size"].astype(float)
    for row, size in sizes[sizes > 2].nlargest(1).items():
        yield row, f"The widest family, with {size:,.0f} members"


def _leaders_newest(documents: pd.DataFrame, core: pd.DataFrame) -> Iterator[Candidates]:
    """Of the two leaders of the recent period or, if it has none, of all time."""
    lately = commonest(documents["companies"][documents["period"] == "recent"])
    ranked = chain(lately, commonest(documents["companies"]))
    leaders = list(dict.fromkeys(name for name, count in ranked if count > 1))[:2]
    for name in leaders:
        own = core.index[[name in names for names in core["companies"]]]
        yield iter([(row, f"The newest close match from {name}, a leader") for row in own[-1:]])
    if not leaders:
        yield iter([(core.index[-1], "The newest close match")])
