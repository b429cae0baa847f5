"""Grading trend calls: those of earlier live runs, and those of replays at past year-ends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from techtrend.analysis.trends.corpus import assemble, record_vectors
from techtrend.analysis.trends.grading import can_be_graded, grade_calls, hit_rates, named_calls, outcome_end
from techtrend.analysis.trends.growth import WINDOW_YEARS
from techtrend.analysis.trends.pipeline import FEWEST_FAMILIES
from techtrend.analysis.trends.ranking import data_end
from techtrend.core.companies import known_companies
from techtrend.core.edits import Edits
from techtrend.core.notice import Notice
from techtrend.core.progress import track
from techtrend.core.step import Step
from techtrend.core.tables.runs import SCORES
from techtrend.core.tables.trends import COMPANY_PATENTS, TREND_CALLS, TREND_PATENTS, TRENDS
from techtrend.storage.trend_history import live_calls, rows_of_run
from techtrend.tasks.documents.field import news_in_scope
from techtrend.tasks.documents.selection import Selection, read_records, select, sort_families
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.trends.rank import digest_corpus

UNFILTERED = "all in scope"
_NEWS, _GATE, _BOTH = "news filter", "price gate", "news filter and price gate"
_REPLAYED_YEARS = 10


def grade_past_calls(context: Context, *, everyone: bool = False) -> Step:
    """Grade the earlier live runs of this scope whose three years are over."""
    with context.step("grading") as step:
        graded, warehouse = [], context.warehouse
        old_enough = (pd.Timestamp(context.run.as_of) - pd.DateOffset(years=WINDOW_YEARS)).date()
        past = live_calls(warehouse, context.run, old_enough) if context.run.live else pd.DataFrame()
        if len(past):
            companies = {run: set(rows_of_run(warehouse, COMPANY_PATENTS, run)["company"]) for run in past["run_id"]}
            families = _candidates(context, Selection(tuple(sorted(set().union(*companies.values()))), everyone=True))
            for run, day in past.itertuples(index=False):
                trends, members = (rows_of_run(warehouse, table, run) for table in (TRENDS, TREND_PATENTS))
                followed = None if everyone or context.field else companies[run]
                graded += _graded(context, trends, members, families, followed, day)
        step.parts |= {TREND_CALLS: ["live"], SCORES: ["trends|live calls"]}
        _record(step, "live", {("live calls", UNFILTERED): graded})
    return step


def replay_trends(
    context: Context, companies: Sequence[str] = (), *, since: int | None = None, until: int | None = None
) -> Step:
    """Rank the trends at each year-end from what was public then: of the named companies, or else of everyone."""
    with context.step("backtest trends") as step:
        selection = select(context, companies, everyone=not companies)
        families = _candidates(context, selection)
        dates = _year_ends(families["publication_date"], since, until)
        graded: dict[str, list[pd.DataFrame]] = {variant: [] for variant in (UNFILTERED, _NEWS, _GATE, _BOTH)}
        for day in track(dates, "Replaying"):
            then = replace(context, run=replace(context.run, as_of=day.date(), live=False))
            known = sort_families(then, selection).query("used")
            filers = set(selection.companies or known["companies"].explode().dropna())
            by_companies: dict[frozenset[str] | None, list[pd.DataFrame]] = {}
            for variant, kept in _variants(then, filers):
                key = None if kept == filers else kept
                if key not in by_companies:
                    by_companies[key] = _replayed(then, _filed_by(known, key), families, key)
                graded[variant] += by_companies[key]
        subjects = {variant: "replay" if variant == UNFILTERED else f"replay, {variant}" for variant in graded}
        step.parts |= {TREND_CALLS: ["replay"], SCORES: [f"trends|{subject}" for subject in subjects.values()]}
        _record(step, "replay", {(subjects[variant], variant): calls for variant, calls in graded.items()})
        step.notices += _gaps(graded)
    return step


def _candidates(context: Context, selection: Selection) -> pd.DataFrame:
    """The families that may count toward an outcome, however old their priority dates are by now."""
    patents = context.settings.patents.model_copy(update={"priority_years": None})
    unlimited = replace(context, settings=context.settings.model_copy(update={"patents": patents}))
    return sort_families(unlimited, selection).query("used")


def _year_ends(published: pd.Series, since: int | None, until: int | None) -> list[pd.Timestamp]:
    if published.empty:
        return []
    end = data_end(published)
    days = (pd.Timestamp(date(year, 12, 31)) for year in range(published.min().year + 1, end.year))
    days_asked = [day for day in days if (since or 0) <= day.year <= (until or end.year) and can_be_graded(day, end)]
    return days_asked if since else days_asked[-_REPLAYED_YEARS:]


def _variants(then: Context, filers: set[str]) -> Iterator[tuple[str, frozenset[str]]]:
    """The companies that each variant keeps. One whose input is missing at this date is passed over."""
    from techtrend.analysis.news.pipeline import bursting_companies
    from techtrend.analysis.prices.paper_call import elastic_net_call

    yield UNFILTERED, frozenset(filers)
    companies, kept = known_companies(then.settings), {}
    month_ago = pd.Timestamp(then.run.as_of) - pd.Timedelta(days=31)
    stories = news_in_scope(then, then.read("news"))
    if (stories["published_at"] > month_ago).any():
        signals = bursting_companies(stories, companies, then.settings.news)
        kept[_NEWS] = filers & set(signals["company"][signals["selected"]])
    prices = dict(list(then.read("prices").groupby("ticker")))
    listed = {c.name: prices[c.ticker] for c in companies if c.name in filers and c.ticker in prices}
    calls = {name: elastic_net_call(rows) for name, rows in listed.items() if rows["date"].max() > month_ago}
    if any(calls.values()):
        kept[_GATE] = {name for name, call in calls.items() if call == "up"}
    if len(kept) == 2:
        kept[_BOTH] = kept[_NEWS] & kept[_GATE]
    yield from ((variant, frozenset(names)) for variant, names in kept.items())


def _replayed(
    then: Context, known: pd.DataFrame, families: pd.DataFrame, companies: frozenset[str] | None
) -> list[pd.DataFrame]:
    if len(known) < FEWEST_FAMILIES:
        return []
    found = digest_corpus(then, assemble(known, read_records(then, known["text"].tolist())), Edits()).frames
    # The members are placed by the texts that they had then, not by a later member's.
    as_they_were = pd.concat([known, families[families["publication_date"] > pd.Timestamp(then.run.as_of)]])
    return _graded(then, found[TRENDS], found[TREND_PATENTS], as_they_were, companies, pd.Timestamp(then.run.as_of))


def _graded(
    context: Context,
    trends: pd.DataFrame,
    members: pd.DataFrame,
    families: pd.DataFrame,
    companies: set[str] | frozenset[str] | None,
    day: pd.Timestamp,
) -> list[pd.DataFrame]:
    """The calls of one date, or nothing if these companies' patents do not cover the three years after it."""
    later = _filed_by(families[families["publication_date"] > day], companies)
    if len(later) < FEWEST_FAMILIES or not can_be_graded(day, data_end(later["publication_date"])):
        return []
    # By document, since a family's id changes if an earlier member is loaded later.
    documents = families[["patent_ids", "text"]].explode("patent_ids").drop_duplicates("patent_ids")
    members = members.merge(documents, left_on="patent_id", right_on="patent_ids")
    if len(members) < FEWEST_FAMILIES:
        return []
    later = later[later["publication_date"] <= outcome_end(day)]
    vectors, later_vectors = (record_vectors(read_records(context, rows["text"].tolist())) for rows in (members, later))
    calls = grade_calls(trends, members, vectors, later_vectors, day)
    return [calls] if len(calls) else []


def _filed_by(families: pd.DataFrame, companies: set[str] | frozenset[str] | None) -> pd.DataFrame:
    if companies is None:
        return families
    return families.loc[[not companies.isdisjoint(own) for own in families["companies"]]]


def _record(step: Step, origin: str, graded: dict[tuple[str, str], list[pd.DataFrame]]) -> None:
    calls, scores = [], []
    for (subject, variant), by_date in graded.items():
        if by_date:
            calls.append(named_calls(pd.concat(by_date)).assign(origin=origin, variant=variant))
            scores.append(hit_rates(pd.concat(by_date), subject))
    for table, parts in ((TREND_CALLS, calls), (SCORES, scores)):
        step.frames[table] = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=table.column_names)


def _gaps(graded: dict[str, list[pd.DataFrame]]) -> Iterator[Notice]:
    if not graded[UNFILTERED]:
        yield Notice(
            "warning",
            "patents",
            "Too little evidence: a replay needs trends of ten families before a year-end, and three years of patents"
            " after it. Load a longer span with `techtrend ingest patents`.",
        )
        return
    for variant, needs in ((_NEWS, "news"), (_GATE, "prices")):
        if (dates := len(graded[variant])) < len(graded[UNFILTERED]):
            message = (
                f"With the {variant}, calls were made at {dates} of {len(graded[UNFILTERED])} dates. A date needs"
                f" {needs} from that time, and enough patents of the companies that pass."
            )
            yield Notice("info", needs, message)
