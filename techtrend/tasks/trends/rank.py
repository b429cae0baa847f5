"""The trends step: patent families to ranked technologies, with the news beside them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from techtrend.analysis.trends.attention import NEWS_YEARS, news_beside_trends, news_only_themes
from techtrend.analysis.trends.corpus import Corpus, assemble
from techtrend.analysis.trends.lineage import list_changes
from techtrend.analysis.trends.pipeline import FEWEST_FAMILIES, Digest, Parent, digest_patents
from techtrend.analysis.trends.ranking import FEWEST_TO_CALL, TOO_LITTLE
from techtrend.core.companies import known_companies
from techtrend.core.edits import Edits, load_edits
from techtrend.core.links import lens_search_link
from techtrend.core.notice import Notice
from techtrend.core.run import DEFAULT_SCOPE
from techtrend.core.step import Step
from techtrend.core.tables import trends as tables
from techtrend.core.tables.news import BURSTS, COMPANY_SIGNALS, THEMES
from techtrend.storage.trend_history import bursts_are_current
from techtrend.tasks.documents import selection as fates
from techtrend.tasks.documents.field import news_in_scope
from techtrend.tasks.documents.filers import add_rivals
from techtrend.tasks.documents.selection import Selection, read_records, select, sort_families
from techtrend.tasks.runtime.context import Context

_STALE_DAYS = 90
_NEXT_STEPS = {
    fates.OTHER_COMPANY: "Run `techtrend trends --all` or `--company NAME`, or add the companies to the watchlist.",
    fates.OUTSIDE_FIELD: "Widen the field's keywords or CPC classes, or run `techtrend trends --all`.",
    fates.TOO_OLD: "Give an earlier --since, or raise patents.priority_years.",
    fates.NO_TEXT: "Export them again with abstracts, and with their English family members.",
    fates.BY_TITLE: "Export them again with abstracts, for better clusters.",
}


def rank_trends(
    context: Context, companies: Sequence[str] = (), *, everyone: bool = False, since: date | None = None
) -> Step:
    """Of the named companies, or of everyone; by default, of the companies that the news selected and the watchlist."""
    if not (companies or everyone):
        _select_companies(context)
    with context.step("trends") as step:
        step.frames |= {table: pd.DataFrame(columns=table.column_names) for table in tables.TREND_TABLES}
        edits, selection = load_edits(context.home), select(context, companies, everyone, since)
        families = sort_families(context, selection, step)
        used, corpus = families[families["used"]], None
        step.frames[tables.FAMILY_ACCOUNTING] = _accounting(families)
        step.frames[tables.COMPANY_PATENTS] = _company_counts(families, selection)

        settings = context.settings
        shaping = settings.patents.model_dump(exclude={"rank_by", "by_owner", "priority_years"})
        method = _hash(settings.encoder, settings.seed, shaping)
        choices = _hash(settings.patents, edits, since, settings.watchlist, settings.fields.get(context.field or ""))
        before = context.results(tables.TREND_WINDOWS, earlier=True)
        members = context.results(tables.TREND_PATENTS, earlier=True)
        if len(used) >= FEWEST_FAMILIES:
            corpus = assemble(used, read_records(context, used["text"].tolist()), edits.stop_phrases)
            clusters = context.results(tables.TREND_CLUSTERS, earlier=True)
            parent = Parent(members, clusters, before["method"][0] == method) if len(before) else None
            digest = digest_corpus(context, corpus, edits, parent)
            digest.frames[tables.TREND_WINDOWS] = digest.frames[tables.TREND_WINDOWS].assign(
                method=method, choices=choices
            )
            step.frames |= digest.frames
            step.notices += digest.notices
        if len(before):
            earlier = context.results(tables.TRENDS, earlier=True)
            changes = list_changes(step.frames[tables.TRENDS], step.frames[tables.TREND_PATENTS], earlier, members)
            cause = "data" if (before["method"][0], before["choices"][0]) == (method, choices) else "settings"
            step.frames[tables.TREND_CHANGES] = changes.assign(cause=cause, since_date=before["as_of_date"][0])
        _add_news(context, step, corpus, families)
        step.notices += _notices(context, step, families, selection)
        add_rivals(context, step, families)
    return step


def digest_corpus(context: Context, corpus: Corpus, edits: Edits, parent: Parent | None = None) -> Digest:
    settings, coverage = context.settings, context.read("coverage")
    return digest_patents(
        corpus, coverage, settings.patents, settings.seed, context.encoder, edits, parent, in_field=bool(context.field)
    )


def _select_companies(context: Context) -> None:
    """Run the steps that choose the companies, unless they have run for this date and these loads."""
    if bursts_are_current(context.warehouse, context.run):
        needs_gate = context.results(COMPANY_SIGNALS)["outlook"].isna().any()
    else:
        from techtrend.tasks.news.bursts import find_bursts

        needs_gate = len(find_bursts(context).frames[COMPANY_SIGNALS]) > 0
    if needs_gate and context.settings.prices.method == "paper":
        from techtrend.tasks.prices.outlook import forecast_prices

        forecast_prices(context)


def _add_news(context: Context, step: Step, corpus: Corpus | None, families: pd.DataFrame) -> None:
    first = context.run.as_of - timedelta(days=365 * NEWS_YEARS)
    columns = "*" if context.field else "published_at, title, url"
    stories = context.read("news", columns=columns, where="published_at >= $first", first=first)
    stories = news_in_scope(context, stories)
    if stories.empty:
        return
    if context.results(THEMES).empty:
        # Naming companies changes whose patents count, not the news.
        context = replace(context, run=replace(context.run, scope=context.field or DEFAULT_SCOPE))
    themes, bursts, trends = context.results(THEMES), context.results(BURSTS), step.frames[tables.TRENDS]
    if corpus:
        technical = bursts["theme_id"].isin(themes["theme_id"][themes["technology_rank"].notna()])
        terms = bursts["term"][technical & bursts["company"].isna()].tolist()
        step.frames |= news_beside_trends(trends, stories, corpus.glossary.acronyms, terms, context.encoder)
    texts, companies = families["text"][families["used"]], known_companies(context.settings)
    step.frames[tables.NEWS_ONLY_THEMES] = news_only_themes(
        themes, stories, texts, trends["name"].tolist(), companies, context.encoder
    )


def _accounting(families: pd.DataFrame) -> pd.DataFrame:
    counts = families["outcome"].value_counts().rename("families").reset_index()
    return counts.assign(next_step=counts["outcome"].map(_NEXT_STEPS))


def _company_counts(families: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    filings = families.loc[~families["design"], ["companies", "used", "publication_date"]].explode("companies")
    counts = filings.groupby("companies").agg(
        families=("used", "size"), families_in_trends=("used", "sum"), last_publication=("publication_date", "max")
    )
    counts = counts.reindex(selection.companies).fillna({"families": 0, "families_in_trends": 0})
    return counts.astype({"families": int, "families_in_trends": int}).reset_index(names="company")


def _notices(context: Context, step: Step, families: pd.DataFrame, selection: Selection) -> Iterator[Notice]:
    as_of, trends = context.run.as_of, step.frames[tables.TRENDS]
    if families.empty:
        link = f" Export them from {lens_search_link(applicants=selection.companies[:5])}" * bool(selection.companies)
        message = f"no patents public by {as_of} are loaded. Load some with `techtrend ingest patents`.{link}"
        yield Notice("warning", "patents", f"Too little evidence: {message}")
    elif trends.empty:
        message = f"{families['used'].sum()} of {len(families):,} patent families are in scope and usable"
        yield Notice("warning", "patents", f"Too little evidence: {message}, and trends need {FEWEST_FAMILIES}.")
    elif trends["status"].isin([TOO_LITTLE, "muted"]).all():
        message = f"a trend needs {FEWEST_TO_CALL} recent families, and the patents must span a year"
        yield Notice("warning", "patents", f"Too little evidence to say what is rising: {message}.")
    for fate in step.frames[tables.FAMILY_ACCOUNTING].itertuples():
        if fate.outcome in (fates.OTHER_COMPANY, fates.NO_TEXT):
            yield Notice("info", "patents", f"{fate.families:,} families left out: {fate.outcome}. {fate.next_step}")
    for window in step.frames[tables.TREND_WINDOWS].itertuples():
        if window.grants_only:
            message = "Only granted patents are loaded, and a grant comes years after its filing. Add applications."
            yield Notice("warning", "patents", message)
        if (as_of - window.data_end.date()).days > _STALE_DAYS:
            message = f"The patents end on {window.data_end:%Y-%m-%d}, so the trends are as of then. Load newer ones."
            yield Notice("warning", "patents", message)


def _hash(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
