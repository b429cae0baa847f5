"""Keeping only a field's or some companies' patents of a file that holds everyone's."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from techtrend.analysis.fields.search import holds_the_words
from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.core.batch import Batch
from techtrend.core.companies import Company, find_company, known_companies
from techtrend.core.settings import Settings
from techtrend.sources.files.replies import uspto


def narrowing(settings: Settings, field_name: str | None, names: Sequence[str]) -> Callable[[Batch], Batch]:
    """A field is matched by its words and classes, which takes seconds for a week where meaning would take minutes.

    It narrows only the USPTO's weekly files, since an export already answers a search.
    """
    known = known_companies(settings)
    named = [find_company(known, name) or Company(name) for name in names]
    rollup, wanted = ApplicantRollup([*known, *named]), {company.name for company in named}

    def narrow(batch: Batch) -> Batch:
        rows, limits = batch.rows, sorted(wanted)
        field = settings.fields[field_name] if field_name and batch.layout == uspto.LAYOUT else None
        if rows.empty or not (field or wanted):
            return batch
        keep = pd.Series(True, rows.index)
        if wanted:
            keep &= _any_of(rows["applicants"], lambda name: rollup.known(name) in wanted)
        if field:
            texts = rows["title"] + "\n" + rows["abstract"].fillna("")
            keep &= holds_the_words(texts, field) | _any_of(rows["cpc"], field.has_class)
            limits.append(f"field {field_name}")
        # Under an origin of its own, so that a second company's rows add to the first's and do not correct them.
        only = f"only {', '.join(limits)}".replace("/", " ")
        rejected = batch.rejected if keep.any() else batch.rejected.iloc[:0]
        query = f"{batch.query}, {only}" if batch.query else None
        return replace(batch, rows=rows[keep], rejected=rejected, origin=f"{batch.origin} ({only})", query=query)

    return narrow


def _any_of(lists: pd.Series, test: Callable[[str], bool]) -> pd.Series:
    items = lists.explode().dropna()
    passing = [item for item in items.unique() if test(item)]
    return pd.Series(lists.index.isin(items.index[items.isin(passing)]), lists.index)
