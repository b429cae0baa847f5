"""The SEC's company facts, as one row for each quarter.

Filings repeat earlier periods, mix quarters with years to date, seldom give a fourth quarter, and state each value on
the share basis of their own day.
"""

from typing import Any

import numpy as np
import pandas as pd

from techtrend.core.errors import InputError
from techtrend.sources.files.documents import dig

CONCEPTS = ("EarningsPerShareDiluted", "EarningsPerShareBasicAndDiluted", "EarningsPerShareBasic")
_SPLITS = np.log([1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100])
_SPLITS_EITHER_WAY = np.concatenate([[0], _SPLITS, -_SPLITS])
_SPLIT_TOLERANCE = 0.06
# Values are rounded to the cent, so the ratio of smaller ones says little.
_SMALLEST_TO_COMPARE = 0.1


def sec_quarters(reply: Any) -> pd.DataFrame:
    """From a reply of `companyfacts` or `companyconcept`: each quarter as first filed, on the newest share basis."""
    facts = _facts(reply)
    facts["val"] /= facts["filed"].map(_later_splits(facts))
    first = facts.drop_duplicates(["start", "end"]).assign(days=lambda rows: (rows["end"] - rows["start"]).dt.days)
    years = first[first["days"].between(350, 380)]
    fourth = years.merge(first[first["days"].between(250, 290)], on="start", suffixes=("", "_nine_months"))
    fourth = fourth.assign(
        val=fourth["val"] - fourth["val_nine_months"], filed=fourth[["filed", "filed_nine_months"]].max(axis=1)
    )
    # A stated quarter goes before a difference of the same day, which is only close.
    quarters = pd.concat([first[first["days"].between(80, 120)], fourth]).sort_values("filed", kind="stable")
    quarters = quarters.drop_duplicates("end")
    return pd.DataFrame(
        {"period_end_date": quarters["end"], "reported_date": quarters["filed"], "eps": quarters["val"].round(6)}
    )


def _facts(reply: Any) -> pd.DataFrame:
    concepts = [reply, *(dig(reply, "facts", "us-gaap", concept) for concept in CONCEPTS)]
    found = [facts for concept in concepts if isinstance(facts := dig(concept, "units", "USD/shares"), list)]
    if not any(found):
        raise InputError(
            "It is a reply of the SEC with no earnings per share in dollars. Load a table of them instead."
        )
    try:
        facts = pd.DataFrame([fact for listed in found for fact in listed])[["start", "end", "filed", "val"]].dropna()
        dates = {name: pd.to_datetime(facts[name], format="ISO8601") for name in ("start", "end", "filed")}
        facts = facts.assign(**dates, val=facts["val"].astype(float))
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"It is a damaged reply of the SEC ({error}). Download it again.") from None
    return facts.drop_duplicates(["start", "end", "filed"]).sort_values("filed", kind="stable")


def _later_splits(facts: pd.DataFrame) -> pd.Series:
    """For each filing day, the splits since. A split shows in the earlier periods that the next filing restates."""
    on_first_basis: dict[tuple[Any, Any], float] = {}
    splits, so_far = {}, 1.0
    for filed, filing in facts[facts["val"].abs() >= _SMALLEST_TO_COMPARE].groupby("filed"):
        values = dict(zip(zip(filing["start"], filing["end"], strict=True), filing["val"], strict=True))
        ratios = [
            on_first_basis[period] / value / so_far for period, value in values.items() if period in on_first_basis
        ]
        if ratios and (ratio := np.median(ratios)) > 0:
            nearest = _SPLITS_EITHER_WAY[np.abs(_SPLITS_EITHER_WAY - np.log(ratio)).argmin()]
            so_far *= np.exp(nearest) if abs(nearest - np.log(ratio)) < _SPLIT_TOLERANCE else 1
        splits[filed] = so_far
        on_first_basis |= {period: value * so_far for period, value in values.items()}
    return so_far / pd.Series(splits, dtype=float).reindex(facts["filed"].unique()).ffill().fillna(1)
