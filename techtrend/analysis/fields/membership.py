"""Which documents and headlines are inside a field."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from techtrend.analysis.fields.meaning import field_closeness, worth_embedding
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.phrases.texts import document_texts
from techtrend.core.interfaces import Encoder
from techtrend.core.settings.fields import FieldSettings
from techtrend.core.tables.fields import FIELD_EDGES

# A headline is short, so one shared word brings it closer than it would a document.
_DOCUMENT_LINE, _HEADLINE_LINE = 0.31, 0.38
_NAMED_IN_TITLE, _NAMED_ANYWHERE, _FOUND_BY_SEARCH = 0.1, 0.05, 0.2
_WEIGHT_OF_CLASSES, _NEUTRAL_SUPPORT, _PRIOR_OUTSIDERS = 0.5, 0.3, 5
_BEYOND_CLAUSE = 0.1
_SHOWN_EACH_SIDE = 8
# Software titles list their claim forms, as in "X method, device and storage medium", which is not about storage.
_CLAIM_FORM = r"(?i)(?:[,;]|\band) (?:(?:a|non-transitory|computer|readable)[ -])*storage medi(?:um|a)\b"


def judge_documents(
    documents: pd.DataFrame, field: FieldSettings, encoder: Encoder, searched: Sequence[bool] | bool = False
) -> pd.DataFrame:
    """Per document: its `closeness`, whether it is `inside`, and whether that was decided `by_meaning`.

    Those that the field's own search found are `searched`, and stay inside unless they are plainly off its subject.
    """
    titles = documents["title"].astype("str").str.replace(_CLAIM_FORM, "", regex=True)
    # A document says what it is, but seldom what it is for.
    closeness = _closeness(document_texts(documents.assign(title=titles)), field, _clauses(field)[:1], encoder)
    closeness += _NAMED_IN_TITLE * _names(documents["title"], field) + _NAMED_ANYWHERE * _names(
        documents["text"], field
    )
    closeness += _WEIGHT_OF_CLASSES * (
        _class_support(documents["classes"], closeness >= _DOCUMENT_LINE) - _NEUTRAL_SUPPORT
    )
    closeness += _FOUND_BY_SEARCH * np.asarray(searched)
    classed = documents["classes"].map(lambda symbols: any(map(field.has_class, symbols))).astype(bool)
    return _judge(documents["text"], pd.Series(closeness, documents.index), _DOCUMENT_LINE, classed, field)


def judge_stories(stories: pd.DataFrame, from_feeds: pd.Series, field: FieldSettings, encoder: Encoder) -> pd.DataFrame:
    """As `judge_documents`. A headline with no word near the field has no closeness."""
    titles, clauses, subjects = stories["title"], _clauses(field), field.search_groups()[0]
    near = titles[worth_embedding(titles, subjects if clauses else [field.about, *subjects], encoder)]
    closeness = pd.Series(_closeness(near.tolist(), field, clauses, encoder), near.index)
    if clauses:
        closeness += _NAMED_IN_TITLE * _names(near, field)
    return _judge(titles, closeness.reindex(titles.index), _HEADLINE_LINE, from_feeds, field)


def edges(rows: pd.DataFrame, judged: pd.DataFrame, kind: str) -> pd.DataFrame:
    """The texts nearest to the line on each side: the ones from which a user can tell where it should move."""
    shown = rows[["title", "url"]].join(judged)[judged["by_meaning"] & judged["closeness"].notna()]
    shown = shown.sort_values("closeness", ascending=False, kind="stable")
    shown = shown[~shown["title"].astype("str").str.lower().duplicated()]
    nearest = [shown[shown["inside"]].tail(_SHOWN_EACH_SIDE), shown[~shown["inside"]].head(_SHOWN_EACH_SIDE)]
    return pd.concat(nearest).assign(kind=kind)[FIELD_EDGES.column_names]


def _clauses(field: FieldSettings) -> list[str]:
    """The two halves of a sentence such as "sensors for cars". A plain list of subjects has none."""
    groups = field.search_groups()
    return [" and ".join(group) for group in groups] if len(groups) > 1 else []


def _closeness(texts: list[str], field: FieldSettings, clauses: list[str], encoder: Encoder) -> NDArray[np.floating]:
    """A text must be near each of the `clauses` too, or the commoner half of a sentence would take the field over."""
    vectors = encoder(texts)
    caps = vectors @ encoder(clauses).T + _BEYOND_CLAUSE
    return np.minimum(field_closeness(vectors, encoder([field.about])[0]), caps.min(axis=1, initial=np.inf))


def _names(texts: pd.Series, field: FieldSettings) -> NDArray[np.bool_]:
    return np.logical_and.reduce([holds(texts, group) for group in field.search_groups()])


def _class_support(cpc: pd.Series, matching: NDArray[np.bool_]) -> NDArray[np.floating]:
    """Per document, the largest part of one of its CPC main groups that matches by text. Neutral without a class.

    Examiners have read what a bare title or a foreign abstract hides. Section Y only tags, and is left out.
    """
    groups = cpc.reset_index(drop=True).explode().dropna().astype("str").str.replace("/.*", "", regex=True)
    pairs = groups[~groups.str.startswith("Y")].rename("group").reset_index().drop_duplicates()
    by_group = pairs.assign(matching=matching[pairs["index"]]).groupby("group")["matching"]
    support = by_group.transform("sum") / (by_group.transform("size") + _PRIOR_OUTSIDERS)
    # A class with few members says nothing against a document.
    support = support.where(by_group.transform("size") > 2 * _PRIOR_OUTSIDERS, support.clip(lower=_NEUTRAL_SUPPORT))
    return support.groupby(pairs["index"]).max().reindex(range(len(cpc)), fill_value=_NEUTRAL_SUPPORT).to_numpy()


def _judge(texts: pd.Series, closeness: pd.Series, line: float, named: pd.Series, field: FieldSettings) -> pd.DataFrame:
    named, excluded = named | holds(texts, field.keywords), holds(texts, field.exclude)
    inside = (named | (closeness >= line - field.widen)) & ~excluded
    return pd.DataFrame({"closeness": closeness.astype(np.float64), "inside": inside, "by_meaning": ~named & ~excluded})
