"""Grading trend calls: those of earlier live runs, and those of replays at past year-ends."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from techtrend.analysis.findings.periods import Periods, abstracts_start_or_stop
from techtrend.analysis.forecast.known import Known
from techtrend.analysis.forecast.model import COLUMNS
from techtrend.analysis.forecast.outcomes import outcome_end
from techtrend.analysis.learning.metrics import score_rows
from techtrend.analysis.phrases.texts import title_of
from techtrend.analysis.trends import grading
from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.analysis.trends.pipeline import FEWEST_DOCUMENTS, rank_by_forecast
from techtrend.analysis.trends.ranking import data_end
from techtrend.core.companies import known_companies
from techtrend.core.documents import DocumentKind
from techtrend.core.edits import Edits
from techtrend.core.forecast_record import forecast_record
from techtrend.core.interfaces import Vectors
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.inputs import NEWS, PRICES
from techtrend.core.tables.runs import SCORES
from techtrend.core.tables.trends import (
    COMPANY_PATENTS,
    LIVE_CALLS,
    REPLAY,
    TREND_CALLS,
    TREND_OUTCOMES,
    TREND_PATENTS,
    TRENDS,
)
from techtrend.storage.inputs import public_rows
from techtrend.storage.trend_history import live_calls, rows_of_run
from techtrend.tasks.documents.field import news_in_scope
from techtrend.tasks.documents.reading import read_vectors
from techtrend.tasks.documents.selection import Selection, select_documents, selection_of
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.runtime.replay import replay, year_ends
from techtrend.tasks.trends.accounting import too_little
from techtrend.tasks.trends.rank import group

UNFILTERED = "all in scope"
_NEWS, _GATE, _BOTH = "news filter", "price gate", "news filter and price gate"
_REPLAYED_YEARS = 10

Companies = frozenset[str] | None


class _Ranked(NamedTuple):
    trends: pd.DataFrame
    members: pd.DataFrame
    vectors: Vectors | None = None
    """The members', where they are at hand."""


class _Graded(NamedTuple):
    """One date's trends with their outcomes, and each model's top five."""

    trends: pd.DataFrame
    calls: pd.DataFrame


def grade_past_calls(context: Context) -> Step:
    """Grade the earlier live runs of this scope whose three years are over."""
    with context.step("grading") as step:
        graded, warehouse = [], context.warehouse
        old_enough = (pd.Timestamp(context.run.as_of) - pd.DateOffset(years=WINDOW_YEARS)).date()
        past = live_calls(warehouse, context.run, old_enough) if context.run.live else pd.DataFrame()
        if len(past):
            companies = {
                run: frozenset(rows_of_run(warehouse, COMPANY_PATENTS, run)["company"]) for run in past["run_id"]
            }
            selection, ever = selection_of(context), tuple(sorted(set().union(*companies.values())))
            documents = _candidates(context, replace(selection, companies=ever, everyone=True))
            for run, day in past.itertuples(index=False):
                trends, members = (t.as_analysed(rows_of_run(warehouse, t, run)) for t in (TRENDS, TREND_PATENTS))
                followed = None if selection.everyone else companies[run]
                graded += _graded(context, _Ranked(trends, _with_texts(members, documents)), documents, followed, day)
        step.parts |= {TREND_CALLS: ["live"], SCORES: [f"trends|{LIVE_CALLS}"]}
        _record(step, "live", {(LIVE_CALLS, UNFILTERED): graded})
        if graded:
            _record_documents(step, LIVE_CALLS, selection.kind, len(documents))
    return step


def replay_trends(context: Context, *, since: int | None = None, until: int | None = None) -> Step:
    """Rank the trends at each year-end from what was public then: of the scope's companies, or else of everyone."""
    with context.step("backtest trends") as step:
        selection = selection_of(context)
        if not context.run.scope.companies:
            selection = replace(selection, companies=(), everyone=True)
        documents = _candidates(context, selection)
        origins = year_ends(_gradable_years(documents["publication_date"]), since, until, last=_REPLAYED_YEARS)
        by_date = replay(
            context,
            origins,
            partial(_rankings, selection, _has_news_or_prices(context)),
            partial(_grade, context, documents),
        )
        graded = {
            variant: [calls for found in by_date for calls in found.get(variant, [])]
            for variant in (UNFILTERED, _NEWS, _GATE, _BOTH)
        }
        subjects = {variant: REPLAY if variant == UNFILTERED else f"{REPLAY}, {variant}" for variant in graded}
        step.parts |= {TREND_CALLS: ["replay"], SCORES: [f"trends|{subject}" for subject in subjects.values()]}
        _record(step, "replay", {(subjects[variant], variant): calls for variant, calls in graded.items()})
        _record_outcomes(step, [one.trends for one in graded[UNFILTERED]], selection.kind)
        if graded[UNFILTERED]:
            _record_documents(step, REPLAY, selection.kind, len(documents))
        step.notices += _gaps(graded, selection.kind)
    return step


def _candidates(context: Context, selection: Selection) -> pd.DataFrame:
    """The documents that may count toward an outcome, however old their priority dates are by now."""
    patents = context.settings.patents.model_copy(update={"priority_years": None})
    unlimited = replace(context, settings=context.settings.model_copy(update={"patents": patents}))
    return select_documents(unlimited, selection).query("used")


def _gradable_years(published: pd.Series) -> range:
    if published.empty:
        return range(0)
    end = data_end(published)
    last = end.year - WINDOW_YEARS
    return range(published.min().year + 1, last + grading.can_be_graded(pd.Timestamp(last, 12, 31), end))


def _has_news_or_prices(context: Context) -> bool:
    """Asked once, since even an empty view takes time to read at each date."""
    return any(len(public_rows(context.warehouse, table, context.run.as_of)) for table in (NEWS, PRICES))


def _variants(then: Context, filers: set[str], has_filters: bool) -> Iterator[tuple[str, frozenset[str]]]:
    """The companies that each variant keeps. One whose input is missing at this date is passed over."""
    yield UNFILTERED, frozenset(filers)
    if not has_filters:
        return
    from techtrend.analysis.news.pipeline import bursting_companies
    from techtrend.analysis.prices.published_call import elastic_net_call

    companies, kept = known_companies(then.settings), {}
    tickers = [company.ticker for company in companies if company.name in filers and company.ticker]
    month_ago = pd.Timestamp(then.run.as_of) - pd.Timedelta(days=31)
    stories = news_in_scope(then, then.read("news"))
    if (stories["published_at"] > month_ago).any():
        signals = bursting_companies(stories, companies, then.settings.news, encoder=then.encoder)
        kept[_NEWS] = filers & set(signals["company"][signals["selected"]])
    prices = dict(list(then.read("prices", among={"ticker": tickers}).groupby("ticker")))
    listed = {c.name: prices[c.ticker] for c in companies if c.name in filers and c.ticker in prices}
    calls = {name: elastic_net_call(rows) for name, rows in listed.items() if rows["date"].max() > month_ago}
    if any(calls.values()):
        kept[_GATE] = {name for name, call in calls.items() if call == "up"}
    if len(kept) == 2:
        kept[_BOTH] = kept[_NEWS] & kept[_GATE]
    yield from ((variant, frozenset(names)) for variant, names in kept.items())


def _rankings(selection: Selection, has_filters: bool, then: Context) -> dict[str, tuple[Companies, _Ranked]]:
    """Each variant's companies, or None where it keeps them all, and the ranking of their documents."""
    known = select_documents(then, selection).query("used")
    filers = set(selection.companies or known["companies"].explode().dropna())
    kept = {variant: None if names == filers else names for variant, names in _variants(then, filers, has_filters)}
    rankings = {
        companies: _ranked(then, selection.kind, own)
        for companies in dict.fromkeys(kept.values())
        if len(own := _filed_by(known, companies)) >= FEWEST_DOCUMENTS
    }
    return {variant: (companies, rankings[companies]) for variant, companies in kept.items() if companies in rankings}


def _ranked(then: Context, kind: DocumentKind, documents: pd.DataFrame) -> _Ranked:
    grouping = group(then, kind, documents, Edits(), other_seeds=0)
    trends, members = rank_by_forecast(grouping, then.settings.patents.rank_by), grouping.known.documents
    return _Ranked(
        trends, members.assign(trend_id=trends["trend_id"].to_numpy()[members["label"]]), grouping.known.vectors
    )


def _grade(
    context: Context, documents: pd.DataFrame, origin: date, rankings: dict[str, tuple[Companies, _Ranked]]
) -> dict[str, list[_Graded]]:
    graded = {
        companies: _graded(context, ranking, documents, companies, pd.Timestamp(origin))
        for companies, ranking in dict(rankings.values()).items()
    }
    return {variant: graded[companies] for variant, (companies, _) in rankings.items()}


def _with_texts(members: pd.DataFrame, documents: pd.DataFrame) -> pd.DataFrame:
    """A stored run's members, found by record, since a document's id changes if an earlier member is loaded later."""
    read = documents.filter(["source_ids", "text", "abstract", "load_ids", "weight"]).explode("source_ids")
    members = members.merge(read.drop_duplicates("source_ids"), left_on="source_id", right_on="source_ids")
    return members.sort_values("publication_date", kind="stable")


def _graded(
    context: Context,
    ranked: _Ranked,
    documents: pd.DataFrame,
    companies: Companies,
    day: pd.Timestamp,
) -> list[_Graded]:
    """One date's grades, or nothing if these companies' documents do not cover the three years after it."""
    trends, members, vectors = ranked
    later = _filed_by(documents[documents["publication_date"] > day], companies)
    if min(len(later), len(members)) < FEWEST_DOCUMENTS:
        return []
    if not grading.can_be_graded(day, data_end(later["publication_date"])):
        return []
    both = pd.concat([members, later[later["publication_date"] <= outcome_end(day)]], ignore_index=True)
    if any(abstracts_start_or_stop(both, Periods.of_years(WINDOW_YEARS, end)) for end in (day, outcome_end(day))):
        both["text"], vectors = both["text"].map(title_of), None
    # Apart, so that the later documents have no part in the earlier ones' vectors.
    vectors = read_vectors(context, both[: len(members)]) if vectors is None else vectors
    if len(both) > len(members):
        vectors = np.vstack([vectors, read_vectors(context, both[len(members) :])])
    labels, loads = pd.Index(trends["trend_id"]).get_indexer(both["trend_id"]), context.read("coverage")
    outcomes = grading.trend_outcomes(both, vectors, labels, trends["key_phrases"], loads.set_index("load_id"), day)
    graded = grading.callable_trends(trends[["name", "rank", "recent_documents", *COLUMNS]].join(outcomes))
    if graded.empty:
        return []
    known = Known(members, vectors[: len(members)], data_end(members["publication_date"]))
    rivals, graded = grading.rival_scores(known, labels[: len(members)], len(trends)), graded.assign(call_date=day)
    return [_Graded(graded, grading.top_calls(graded, rivals))]


def _filed_by(documents: pd.DataFrame, companies: Companies) -> pd.DataFrame:
    if companies is None:
        return documents
    return documents.loc[[not companies.isdisjoint(own) for own in documents["companies"]]]


def _record(step: Step, origin: str, graded: dict[tuple[str, str], list[_Graded]]) -> None:
    calls, scores = [], []
    for (subject, variant), by_date in graded.items():
        if by_date:
            made = pd.concat(one.calls for one in by_date)
            calls.append(TREND_CALLS.as_stored(grading.named_calls(made).assign(origin=origin, variant=variant)))
            scores.append(grading.hit_rates(made, subject))
    for table, parts in ((TREND_CALLS, calls), (SCORES, scores)):
        step.frames[table] = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=table.column_names)


def _record_documents(step: Step, subject: str, kind: DocumentKind, count: int) -> None:
    """A row of `scores` whose metric is the kind, by which a brief tells a record on papers from one on patents."""
    row = {"task": "trends", "subject": subject, "model": grading.OURS, "metric": kind.name, "value": float(count)}
    step.frames[SCORES] = pd.concat([step.frames[SCORES], pd.DataFrame([row | {"cases": count}])], ignore_index=True)


def _record_outcomes(step: Step, by_date: list[pd.DataFrame], kind: DocumentKind) -> None:
    """Every graded trend, and how well the ranges and chances held beside the base rate of other fields."""
    step.frames[TREND_OUTCOMES] = TREND_OUTCOMES.as_stored(pd.concat(by_date or [pd.DataFrame()], ignore_index=True))
    if len(graded := step.frames[TREND_OUTCOMES]):
        measures = {grading.OURS: grading.forecast_measures(graded, forecast_record(kind).random_rate)}
        rows = score_rows("trends", REPLAY, measures, graded["call_date"].dt.year)
        step.frames[SCORES] = pd.concat([step.frames[SCORES], rows], ignore_index=True)


def _gaps(graded: dict[str, list[_Graded]], kind: DocumentKind) -> Iterator[Notice]:
    if not graded[UNFILTERED]:
        needs = f"trends of ten {kind.many} before a year-end, and three years of {kind.name} after it"
        yield too_little(kind, f": a replay needs {needs}. Load a longer span with `techtrend ingest {kind.name}`.")
        return
    for variant, source in ((_NEWS, "news"), (_GATE, "prices")):
        if (dates := len(graded[variant])) < len(graded[UNFILTERED]):
            message = (
                f"With the {variant}, calls were made at {dates} of {len(graded[UNFILTERED])} dates. A date needs"
                f" {source} from that time, and enough {kind.name} of the companies that pass."
            )
            yield Notice("info", source, message)
