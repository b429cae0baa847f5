"""All the documents of one kind, made ready for look-ups, and one subject's course among them."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betainc

from techtrend.analysis.dossier.stage import Course, measure_courses
from techtrend.analysis.findings.change import Comparison, compare
from techtrend.analysis.findings.periods import choose_periods, overall_growth
from techtrend.analysis.phrases.texts import title_of
from techtrend.analysis.trends.coverage import like_coverage
from techtrend.analysis.trends.evidence import share_series
from techtrend.analysis.trends.ranking import data_end
from techtrend.core.interfaces import Vectors

_KEPT = ["document_id", "source_id", "title", "english_title", "abstract", "text", "publication_date", "url"]
_KEPT += ["dated_by_year", "weight", "filers", "companies", "company", "company_kinds", "label", "stratum", "by_title"]
_KEPT += ["cited_by", "family_size", "legal_status", "first_country", "priority_country", "countries"]
_CLUSTERS, _MOST_FITTED = 40, 3_000
_YEARS, _FEWEST_IN_YEAR, _ABSTRACTS_BREAK = 12, 30, 0.6
_MOSTLY = 0.5


@dataclass(frozen=True)
class Index:
    documents: pd.DataFrame
    """In order of publication, numbered from 0, each with its `stratum` of coverage and a rough cluster `label`."""
    vectors: Vectors


def build_index(
    documents: pd.DataFrame, coverage: pd.DataFrame, embed: Callable[[pd.DataFrame], Vectors], seed: int
) -> Index:
    """Takes rows of `select_documents`, at least one."""
    documents = documents.reset_index(drop=True)
    unclustered, _ = like_coverage(documents, np.zeros(len(documents), np.intp), coverage.set_index("load_id"))
    by_title = _abstracts_break(documents, unclustered)
    documents["text"] = documents["text"].mask(by_title, documents["text"][by_title].map(title_of))
    vectors = embed(documents)
    labels = _rough_clusters(vectors, seed)
    strata, _ = like_coverage(documents, labels, coverage.set_index("load_id"))
    return Index(documents.assign(label=labels, stratum=strata, by_title=by_title).filter(_KEPT), vectors)


def follow(index: Index, inside: NDArray[np.bool_]) -> tuple[Comparison, Course]:
    """The two periods, and the course over them of the documents that are `inside` a subject."""
    members = index.documents.assign(
        counted=True, abstract=index.documents["abstract"].mask(index.documents["by_title"])
    )
    dates, strata = members["publication_date"], members["stratum"]
    source, end = members, data_end(dates)
    # Where most of the subject comes from exports that ended long ago, today's periods would hold next to none of it.
    ended = dates.groupby(strata).transform("max") < end - pd.DateOffset(years=1)
    if ended[inside].sum() > _MOSTLY * inside.sum():
        source = members[strata == strata[inside & ended].mode()[0]]
        end = data_end(source["publication_date"])
    comparison = _with_fixed_mix(compare(members, index.vectors, choose_periods(source, end)), strata.to_numpy())
    [course] = measure_courses(members, csr_array(inside[None].astype(np.float32)), comparison)

    own = inside & comparison.compared
    part_of_source = pd.Series(own)[comparison.compared].groupby(strata).transform("mean")
    if own.any() and part_of_source[own[comparison.compared]].mean() > _MOSTLY:
        throughout = overall_growth(members, own, comparison.periods) is not None
        course = _by_count(course, comparison, own, members["weight"].to_numpy(), throughout=throughout)
    return comparison, course


def yearly_course(index: Index, inside: NDArray[np.bool_]) -> pd.DataFrame:
    """year, matches, total, complete, and the share with the mix of sources held fixed."""
    dated = index.documents[["publication_date", "stratum", "weight", "dated_by_year"]]
    series = share_series(dated.assign(label=1 - inside.astype(int)), data_end(dated["publication_date"]))
    series = series[(series["label"] == 0) & (series["all_documents"] > 0)]
    counts = {"matches": series["documents"].astype(int), "total": series["all_documents"].astype(int)}
    return pd.DataFrame({"year": series["period_start"].dt.year, **counts}).join(series[["share", "complete"]])


def _with_fixed_mix(comparison: Comparison, strata: NDArray) -> Comparison:
    """Mantel and Haenszel's weights: each source has the same part in both periods' shares, as it has in the test."""
    before, recent = (np.bincount(strata, comparison.weight * side) for side in (comparison.before, comparison.recent))
    other_period = np.where(comparison.recent, before[strata], recent[strata])
    return replace(comparison, weight=comparison.weight * other_period / np.maximum(before + recent, 1)[strata])


def _by_count(
    course: Course, comparison: Comparison, own: NDArray[np.bool_], weights: NDArray, *, throughout: bool
) -> Course:
    """A binomial test of equal counts in the two periods, which is fair only if the source runs `throughout` both."""
    sides = (own & comparison.before, own & comparison.recent)
    before, recent = (comparison.evidence[side].sum() + 0.5 for side in sides)
    stands_for = [weights[side].mean() if side.any() else 1 for side in sides]
    chance = stands_for[0] / sum(stands_for)
    tails = betainc(recent, before, chance), betainc(before, recent, 1 - chance)
    return replace(
        course,
        ratio=recent * stands_for[1] / (before * stands_for[0]),
        standard_error=math.sqrt(1 / recent + 1 / before),
        p_value=2 * min(tails),
        by_count=True,
        enough_loaded=throughout and not comparison.periods.too_short,
    )


def _abstracts_break(documents: pd.DataFrame, strata: NDArray) -> pd.Series:
    """The documents of each source whose abstracts start or stop. More text would look like more matches."""
    years = documents["publication_date"].dt.year
    yearly = documents["abstract"].notna().groupby([strata, years]).agg(["mean", "size"])
    shares = yearly["mean"][yearly["size"] >= _FEWEST_IN_YEAR].groupby(level=0).tail(_YEARS).groupby(level=0)
    broken = shares.max() - shares.min() > _ABSTRACTS_BREAK
    return pd.Series(np.isin(strata, broken.index[broken]), documents.index)


def _rough_clusters(vectors: Vectors, seed: int) -> NDArray[np.intp]:
    """They stand in for trends, by which sources are compared and within which near-copies are looked for."""
    from scipy.cluster.vq import kmeans2, vq

    fitted = vectors[:: len(vectors) // _MOST_FITTED + 1]
    with warnings.catch_warnings(action="ignore"):  # Of an empty cluster, which does no harm.
        centres, _ = kmeans2(fitted, min(_CLUSTERS, math.isqrt(len(fitted))), minit="points", rng=seed)
    return vq(vectors, centres)[0].astype(np.intp)
