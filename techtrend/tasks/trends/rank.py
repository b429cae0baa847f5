"""The trends step: from the documents in scope to ranked technologies, with the news beside them."""

from collections.abc import Sequence
from datetime import timedelta

import pandas as pd
import pyarrow as pa

from techtrend.analysis.findings.novelty import novelty
from techtrend.analysis.trends.attention import NEWS_YEARS, news_beside, news_only_themes
from techtrend.analysis.trends.clusters import OTHER_SEEDS
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.grouping import Grouping, group_documents
from techtrend.analysis.trends.lineage import list_changes
from techtrend.analysis.trends.pipeline import FEWEST_DOCUMENTS, Ranking, find_trends
from techtrend.analysis.trends.refresh import Parent
from techtrend.core.companies import known_companies
from techtrend.core.documents import PAPERS, DocumentKind
from techtrend.core.edits import Edits, load_edits
from techtrend.core.fingerprint import code_fingerprint, fingerprint
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.core.tables import trends as tables
from techtrend.core.tables.attention import ATTENTION_TABLES
from techtrend.core.tables.findings import FINDING_DOCUMENTS, FINDING_SERIES, FINDING_TABLES, FINDINGS, SUBTOPICS
from techtrend.core.tables.news import BURSTS, COMPANY_SIGNALS, THEMES
from techtrend.tasks.documents.field import news_in_scope
from techtrend.tasks.documents.filers import add_rivals
from techtrend.tasks.documents.organisations import add_organisations
from techtrend.tasks.documents.reading import read_corpus
from techtrend.tasks.documents.selection import select_with_filers, selection_of
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.trends.accounting import company_counts, outcome_counts, trend_notices
from techtrend.tasks.trends.dossiers import add_dossiers
from techtrend.tasks.trends.research import add_research

_SHAPING_SETTINGS = {"phrase_rule", "phrases", "diversity", "clustering", "most_trends"}
_CLUSTERING_CODE = ("analysis/phrases", "analysis/trends")
_OF_MEMBERS = ("family_id", "trend_id", "cluster_id", "subtopic_id", "closeness", "publication_date")
_NEARLY_ALL = 0.95


def rank_trends(context: Context) -> Step:
    """Of the run's scope. Unless that names companies or takes everyone, the news chooses them first."""
    if not (context.run.scope.companies or context.run.scope.everyone):
        _select_companies(context)
    with context.step("trends") as step:
        edits, selection = load_edits(context.home), selection_of(context)
        documents, filers = select_with_filers(context, selection, step)
        # From here on it only matters whether there is an abstract, and a million of them fill a gigabyte.
        documents["abstract"] = documents["abstract"].astype("str").str[:0]
        used, corpus, ranking = documents[documents["used"]], None, None
        del documents["text"]
        pa.default_memory_pool().release_unused()
        found = {table: pd.DataFrame(columns=table.analysed_names) for table in (*tables.TREND_TABLES, *FINDING_TABLES)}
        found[tables.FAMILY_ACCOUNTING] = outcome_counts(documents, selection.kind)
        found[tables.COMPANY_PATENTS] = company_counts(documents, selection)
        method, choices = _fingerprints(context, edits)
        before = context.results(tables.TREND_WINDOWS, earlier=True)
        # A scope that turns from papers to patents starts afresh.
        before = before[before["document_kind"] == selection.kind.name]
        clustered_with = fingerprint(method, choices, code_fingerprint(*_CLUSTERING_CODE))
        parent = _parent(context, before.iloc[0], method, clustered_with) if len(before) else None
        if len(used) >= FEWEST_DOCUMENTS:
            corpus, ranking = rank_documents(context, selection.kind, used, edits, parent)
            grants_only = "granted_only" in used and used["granted_only"].mean() >= _NEARLY_ALL
            found |= _by_table(ranking)
            found[tables.TREND_WINDOWS] = ranking.windows.assign(
                method=method,
                choices=choices,
                clustered_with=clustered_with,
                grants_only=grants_only,
                document_kind=selection.kind.name,
            )
            step.notices += ranking.notices
        if parent:
            now = found[tables.TRENDS], found[tables.TREND_PATENTS]
            changes = list_changes(*now, parent.trends, parent.members, selection.kind)
            cause = "data" if (before["method"][0], before["choices"][0]) == (method, choices) else "settings"
            found[tables.TREND_CHANGES] = changes.assign(cause=cause, since_date=before["as_of_date"][0])
            # Results that were stored before there were findings are nothing to compare with.
            if before["period_end"].notna().all():
                earlier = (_earlier(context, table) for table in (FINDINGS, FINDING_DOCUMENTS))
                found[FINDINGS]["novelty"] = novelty(found[FINDINGS], found[FINDING_DOCUMENTS], *earlier)
        found |= _news_beside(context, found, corpus, used)
        step.frames |= {table: table.as_stored(rows) for table, rows in found.items()}
        step.notices += trend_notices(context, step, documents, selection)
        add_rivals(context, step, documents)
        add_dossiers(context, step, documents, corpus, ranking)
        # Their vectors are the largest thing in memory, and are not needed again.
        del corpus, ranking
        add_organisations(context, step, documents, filers, selection.kind)
        add_research(context, step, selection, used, lambda papers: rank_documents(context, PAPERS, papers, edits)[1])
    return step


def rank_documents(
    context: Context, kind: DocumentKind, documents: pd.DataFrame, edits: Edits, parent: Parent | None = None
) -> tuple[Corpus, Ranking]:
    """`documents` are the used ones."""
    settings, grouping = context.settings, group(context, kind, documents, edits, parent)
    coverage = context.read("coverage")
    return grouping.corpus, find_trends(grouping, coverage, settings.patents, settings.seed, context.encoder, edits)


def group(
    context: Context,
    kind: DocumentKind,
    documents: pd.DataFrame,
    edits: Edits,
    parent: Parent | None = None,
    other_seeds: int = OTHER_SEEDS,
) -> Grouping:
    """The part of the step that its backtest repeats at past dates."""
    corpus, settings = read_corpus(context, kind, documents, edits.stop_phrases), context.settings
    inputs = corpus, context.read("coverage"), settings.patents, settings.seed, context.encoder, edits, parent
    return group_documents(*inputs, in_field=bool(context.field), other_seeds=other_seeds, map=context.map)


def _select_companies(context: Context) -> None:
    """Run the steps that choose the companies, unless their stored results still hold."""
    from techtrend.tasks.news.bursts import bursts_are_current, find_bursts

    if not bursts_are_current(context):
        find_bursts(context)
    if context.settings.prices.gates and context.results(COMPANY_SIGNALS)["outlook"].isna().any():
        from techtrend.tasks.prices.outlook import forecast_prices

        forecast_prices(context)


def _fingerprints(context: Context, edits: Edits) -> tuple[str, str]:
    """Of the settings that shape the clusters, and of the user's other choices that bear on the trends."""
    settings = context.settings
    method = fingerprint(settings.encoder, settings.seed, settings.patents.model_dump(include=_SHAPING_SETTINGS))
    return method, fingerprint(settings.patents, edits, settings.watchlist, settings.fields.get(context.field or ""))


def _parent(context: Context, window: pd.Series, method: str, clustered_with: str) -> Parent:
    members = _earlier(context, tables.TREND_PATENTS, _OF_MEMBERS)
    clusters, trends, subtopics = (_earlier(context, own) for own in (tables.TREND_CLUSTERS, tables.TRENDS, SUBTOPICS))
    changed = int(window["changed_since_clustered"]) if window["clustered_with"] == clustered_with else None
    return Parent(members, clusters, trends, subtopics, window["method"] == method, changed)


def _earlier(context: Context, table: Table, columns: Sequence[str] = ()) -> pd.DataFrame:
    return table.as_analysed(context.results(table, earlier=True, columns=columns))


def _by_table(ranking: Ranking) -> dict[Table, pd.DataFrame]:
    return {
        tables.TRENDS: ranking.trends,
        tables.TREND_CLUSTERS: ranking.clusters,
        tables.TREND_PATENTS: ranking.members,
        tables.TREND_SERIES: ranking.series,
        tables.COMPANY_TRENDS: ranking.company_trends,
        tables.PATENT_PHRASES: ranking.phrases,
        tables.PHRASE_MAP: ranking.phrase_map,
        tables.TOP_CPC: ranking.top_classes,
        tables.CLUSTER_SWEEP: ranking.cluster_sweep,
        SUBTOPICS: ranking.subtopics,
        FINDINGS: ranking.findings,
        FINDING_DOCUMENTS: ranking.finding_documents,
        FINDING_SERIES: ranking.finding_series,
    }


def _news_beside(
    context: Context, found: dict[Table, pd.DataFrame], corpus: Corpus | None, documents: pd.DataFrame
) -> dict[Table, pd.DataFrame]:
    first = context.run.as_of - timedelta(days=365 * NEWS_YEARS)
    columns = () if context.field else ("published_at", "title", "url")
    stories = news_in_scope(context, context.read("news", columns, since={"published_at": first}))
    beside = {table: pd.DataFrame(columns=table.column_names) for table in ATTENTION_TABLES}
    if stories.empty:
        return beside
    themes, bursts = context.results(THEMES), context.results(BURSTS)
    if corpus:
        technical = bursts["theme_id"].isin(themes["theme_id"][themes["technology_rank"].notna()])
        terms = bursts["term"][technical & bursts["company"].isna()].tolist()
        beside = news_beside(found, stories, corpus.glossary.acronyms, terms, context.encoder)
    beside[tables.NEWS_ONLY_THEMES] = news_only_themes(
        themes, stories, documents["text"], found, known_companies(context.settings), context.encoder
    )
    return beside
