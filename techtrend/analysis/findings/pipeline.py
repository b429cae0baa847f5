"""From a corpus with its trends and sub-topics to the findings, and to each trend's measured change."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from techtrend.analysis.findings import sentences
from techtrend.analysis.findings.change import Comparison, compare, measure_change, q_values
from techtrend.analysis.findings.periods import ENOUGH_PER_PERIOD, overall_growth
from techtrend.analysis.findings.selection import misses_most_of_its_name, select_findings
from techtrend.analysis.findings.specificity import documents_of
from techtrend.analysis.findings.status import status_of
from techtrend.analysis.findings.terms import find_terms
from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.evidence import commonest, share_series
from techtrend.analysis.trends.naming import as_name
from techtrend.analysis.trends.ranking import TOO_LITTLE
from techtrend.analysis.trends.space import one_hot
from techtrend.core.interfaces import Encoder

MEASURED = ["documents_before", "documents_recent", "share_before", "share_recent"]
_ONE_FILER, _PORTFOLIO = 0.9, "the portfolio"
_MOSTLY_MUTED = 0.5


@dataclass(frozen=True)
class Changes:
    findings: pd.DataFrame
    groups: csr_array
    """Findings by documents, of any date."""
    documents: pd.DataFrame
    series: pd.DataFrame
    trends: pd.DataFrame
    """By label: the counts and shares, status, sentence and q_value."""
    subtopics: pd.DataFrame
    """By subtopic: the counts and shares."""
    window: dict[str, object]
    """The columns of `trend_windows` that describe the comparison."""
    references: list[str]
    """The names and ids by which an edit may refer to a finding, also while it is none."""


def find_changes(
    corpus: Corpus,
    members: pd.DataFrame,
    trends: pd.DataFrame,
    subtopics: pd.DataFrame,
    comparison: Comparison,
    encoder: Encoder,
    edit: Callable[[pd.DataFrame], pd.DataFrame] = lambda findings: findings,
) -> Changes:
    """`members` give each document's row of `trends` as its `label`, and of `subtopics` as its `subtopic`, or -1.

    Those rows have a name, and say whether they are `mixed` or `muted`. `edit` may rename and drop findings.
    """
    terms = find_terms(corpus, comparison.compared)
    by_trend = one_hot(members["label"].to_numpy(), len(trends))
    groups = vstack([by_trend, one_hot(members["subtopic"].to_numpy(), len(subtopics)), terms.documents], "csr")
    phrases = pd.DataFrame({"name": [as_name(own[0]) for own in terms.spellings], "spellings": terms.spellings})
    phrases = phrases.assign(whole=terms.whole, used_as_technique=terms.used_as_technique, mixed=False, muted=False)
    parts = {"trend": trends, "subtopic": subtopics, "phrase": phrases}
    candidates = pd.concat([rows.assign(kind=kind) for kind, rows in parts.items()], ignore_index=True)
    candidates = candidates.fillna({"whole": 1.0, "used_as_technique": 0.0}).join(measure_change(groups, comparison))
    candidates["q_value"] = q_values(candidates["p_value"], candidates["kind"])

    muted = groups @ (comparison.compared * trends["muted"].to_numpy(float)[members["label"]])
    hidden = candidates["mixed"].astype(bool) | (muted > _MOSTLY_MUTED * candidates[MEASURED[:2]].sum(axis=1))
    hidden |= misses_most_of_its_name(candidates)
    smaller = min(int(comparison.before.sum()), int(comparison.recent.sum()))
    judged = comparison.can_be_judged
    chosen = select_findings(candidates[~hidden & judged], groups, corpus, comparison, encoder)
    ids = [_finding_id(name, gained) for name, gained in zip(chosen["name"], chosen["gained"], strict=True)]
    chosen = edit(chosen.assign(finding_id=pd.Series(ids, chosen.index, dtype="str")))
    own, whole = groups[chosen.index.to_numpy()], _whole(corpus, comparison)
    findings = _described(chosen.reset_index(drop=True), own, corpus, comparison, whole)
    findings["trend_id"] = trends["trend_id"].to_numpy()[
        ((own * comparison.compared) @ by_trend.T).toarray().argmax(axis=1)
    ]

    measured = candidates[: len(trends)]
    measured = measured[[*MEASURED, "q_value"]].assign(
        status=status_of(measured, _long_run(by_trend, corpus, members, comparison)) if judged else TOO_LITTLE,
        sentence=[sentences.change_sentence(row.name, row, corpus.kind, whole) for row in measured.itertuples()]
        if comparison.compared.any()
        else None,
    )
    return Changes(
        findings,
        own,
        _documents(findings, own, members, comparison),
        _series(findings, own, members, comparison),
        measured,
        candidates[MEASURED][candidates["kind"] == "subtopic"].reset_index(drop=True),
        # With few documents, finding nothing does not show that nothing changed.
        _window(members, comparison, too_thin=not judged or (findings.empty and smaller < ENOUGH_PER_PERIOD)),
        [*candidates["name"], *ids],
    )


def _finding_id(name: str, gained: bool) -> str:
    return "f" + hashlib.sha256(f"{phrase_key(name).replace(' ', '')} {gained}".encode()).hexdigest()[:6]


def _window(members: pd.DataFrame, comparison: Comparison, *, too_thin: bool) -> dict[str, object]:
    periods, before, recent = comparison.periods, int(comparison.before.sum()), int(comparison.recent.sum())
    # Where the span is what is too short, more documents of the same months would not help.
    needed = max(2 * ENOUGH_PER_PERIOD, 0 if periods.too_short else round(2 * (before + recent), -2))
    return {
        "period_before_start": periods.before_start,
        "period_recent_start": periods.recent_start,
        "period_end": periods.end,
        "documents_before": before,
        "documents_recent": recent,
        "overall_growth": overall_growth(members, comparison.compared, periods),
        "documents_needed": needed if too_thin else None,
    }


def _long_run(groups: csr_array, corpus: Corpus, members: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    ever = replace(
        comparison.periods, before_start=min(members["publication_date"].min(), comparison.periods.before_start)
    )
    # Near-copies are looked for only in the two periods. An older batch is still capped as one filing.
    evidence = np.where(comparison.compared, comparison.evidence, 1)
    change = measure_change(groups, compare(members, corpus.vectors, ever, evidence))
    return change.assign(q_value=q_values(change["p_value"], pd.Series(0, change.index)))


def _whole(corpus: Corpus, comparison: Comparison) -> str:
    """What a share is a share of."""
    filers = commonest(corpus.documents["companies"][comparison.compared])
    one_filer = filers and filers[0][1] >= _ONE_FILER * comparison.compared.sum()
    return _PORTFOLIO if one_filer else f"all {corpus.kind.many}"


def _described(
    chosen: pd.DataFrame, groups: csr_array, corpus: Corpus, comparison: Comparison, whole: str
) -> pd.DataFrame:
    compared = np.flatnonzero(comparison.compared)
    everywhere = Counter(phrase for row in compared for phrase in corpus.phrases[row])
    titles = corpus.documents["title"].iloc[compared].fillna("").tolist()
    rows: list[dict[str, object]] = []
    for finding, documents in zip(chosen.itertuples(), documents_of(groups), strict=True):
        own = documents[(comparison.recent if finding.gained else comparison.before)[documents]]
        spellings = finding.spellings if finding.kind == "phrase" else [finding.name]
        phrases = sentences.companion_phrases([corpus.phrases[row] for row in own], spellings, everywhere, titles)
        filers = commonest(corpus.documents["companies"].iloc[own])
        rows.append(
            {
                "rank": len(rows) + 1,
                "direction": "gained" if finding.gained else "lost",
                "sentence": sentences.change_sentence(finding.name, finding, corpus.kind, whole),
                "description": sentences.describe(
                    corpus, own, phrases, gained=finding.gained, one_filer=whole == _PORTFOLIO
                ),
                "key_phrases": [*spellings[:3], *phrases],
                "filers": len(filers),
                "companies": [name for name, _ in sentences.real_parts(filers, len(own))],
            }
        )
    columns = ["rank", "direction", "sentence", "description", "key_phrases", "filers", "companies"]
    return chosen[["finding_id", "kind", "name", "confidence", *MEASURED, "q_value"]].join(
        pd.DataFrame(rows, columns=columns)
    )


def _documents(
    findings: pd.DataFrame, groups: csr_array, members: pd.DataFrame, comparison: Comparison
) -> pd.DataFrame:
    places, rows = (groups * comparison.compared).tocsr().sorted_indices().nonzero()
    return pd.DataFrame(
        {
            "finding_id": findings["finding_id"].to_numpy()[places],
            "document_id": members["document_id"].to_numpy()[rows],
            "period": comparison.period[rows],
        }
    )


def _series(findings: pd.DataFrame, groups: csr_array, members: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """Among the documents of the strata that were compared, so that the years add up to the periods' counts."""
    strata = members["stratum"]
    shown = (strata.isin(strata[comparison.compared]) & members["counted"]).to_numpy()
    dated = members.loc[shown, members.columns.intersection(["publication_date", "stratum", "weight", "dated_by_year"])]
    rows, end = np.flatnonzero(shown), comparison.periods.end
    series = [
        share_series(dated.assign(label=np.isin(rows, own, invert=True).astype(int)), end).assign(finding_id=finding)
        for finding, own in zip(findings["finding_id"], documents_of(groups), strict=True)
    ]
    return pd.concat(series).query("label == 0") if series else pd.DataFrame()
