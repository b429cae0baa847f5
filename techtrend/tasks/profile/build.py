"""From the loaded patents to a profile's tables. Nothing is stored, so no brief or trend id changes."""

from collections.abc import Mapping, Sequence

import pandas as pd

from techtrend.analysis.organisations.countries import countries
from techtrend.analysis.profiles import novelty
from techtrend.analysis.profiles.comparison import technology_shares
from techtrend.analysis.profiles.coverage import filed_by, portfolio_coverage
from techtrend.analysis.profiles.direction import over_the_decade, plural_names
from techtrend.analysis.trends.pipeline import FEWEST_DOCUMENTS, Ranking
from techtrend.core.companies import known_companies
from techtrend.core.documents import PATENTS
from techtrend.core.edits import load_edits
from techtrend.core.errors import InputError
from techtrend.core.profile import Profile
from techtrend.core.step import Step
from techtrend.core.tables.fields import FILING_GAPS, NEW_ENTRANTS
from techtrend.core.tables.findings import FINDING_SERIES, FINDINGS
from techtrend.core.tables.organisations import COUNTRIES
from techtrend.core.tables.trends import COMPANY_TRENDS, TRENDS
from techtrend.tasks.documents.filers import add_rivals
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.trends.rank import rank_documents

_SHORTEST_OVERLAP = pd.Timedelta(days=180)
_NEWEST = 8
_WINDOW = ["period_before_start", "period_recent_start", "period_end"]
_WINDOW += ["documents_before", "documents_recent", "documents_needed"]
_TECHNOLOGIES = ["company", "trend_id", "name", "mixed", "key_phrases", "documents", "share", "rival_share", "position"]
_TECHNOLOGIES += ["documents_before", "documents_recent", "share_before", "share_recent"]
_DOCUMENTS = ["company", "document_id", "source_id", "title", "abstract", "publication_date", "companies", "classes"]
_DOCUMENTS += ["url", "cited_by", "family_size", "legal_status", "technology", "period"]


def build_profile(context: Context, names: Sequence[str]) -> Profile:
    """`names` are organisations as `companies` names them. Several are cut to the dates that all of them cover."""
    documents = select_documents(context, Selection(everyone=True))
    used, loads = documents[documents["used"]], context.read("coverage")
    for name in names:
        if filed_by(used, name).empty:
            why = filed_by(documents, name)["outcome"].mode()[0]
            raise InputError(f"None of the loaded patents of {name} can be analysed. The commonest reason: {why}.")
    covered = portfolio_coverage(documents, names, loads.set_index("load_id"))
    pooled = used[[not set(names).isdisjoint(own) for own in used["companies"]]]
    pooled = _in_common_years(pooled, covered) if len(names) > 1 else pooled
    own = {name: filed_by(pooled, name) for name in names}
    rankings = {name: ranking for name in names if (ranking := _ranked(context, own[name]))}
    shared = _ranked(context, pooled) if len(names) > 1 else rankings.get(names[0])
    # A company's periods are its own where it has enough documents for them.
    periods = {name: ranking.members.set_index("document_id")["period"] for name, ranking in rankings.items()}
    members = pd.concat(
        [
            rows.assign(subject_id=name, period=rows["document_id"].map(periods.get(name, {})))
            for name, rows in own.items()
        ],
        ignore_index=True,
    )

    def stacked(frames: Mapping[str, pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
        parts = [rows.assign(company=name) for name, rows in frames.items() if len(rows)] or [pd.DataFrame()]
        return pd.concat(parts, ignore_index=True).reindex(columns=["company", *columns])

    windows = stacked({name: ranking.windows for name, ranking in rankings.items()}, _WINDOW)
    dates = members.groupby("subject_id")["publication_date"].agg(documents="size", first_date="min", last_date="max")
    ours = {company.name for company in known_companies(context.settings) if company.ours}
    rivals = Step("profile", {table: pd.DataFrame(columns=table.column_names) for table in (FILING_GAPS, NEW_ENTRANTS)})
    if ours.intersection(names):
        _compare_with_rivals(context, rivals, *((pooled, shared) if len(names) > 1 else (used, _ranked(context, used))))
    new = {name: novelty.new_subjects(one.members, one.subtopics, one.trends) for name, one in rankings.items()}
    years = members.groupby(["subject_id", members["publication_date"].dt.year.rename("year")]).size()
    technologies = _technologies(members, shared, names)
    moves = stacked({name: one.findings for name, one in rankings.items()}, FINDINGS.column_names).drop(
        columns="novelty"
    )
    return Profile(
        context.run.as_of,
        context.settings.synthetic,
        context.field,
        covered.join(dates, on="company").merge(windows, how="left").assign(ours=covered["company"].isin(ours)),
        technologies.assign(plural=plural_names(technologies["name"], pooled["text"])),
        moves.assign(plural=plural_names(moves["name"], pooled["text"])),
        stacked({name: one.finding_series for name, one in rankings.items()}, FINDING_SERIES.analysed_names),
        stacked(new, novelty.COLUMNS),
        years.rename("documents").reset_index().rename(columns={"subject_id": "company"}),
        COUNTRIES.as_stored(countries(members)).drop(columns="subject").rename(columns={"subject_id": "company"}),
        stacked(
            {name: rows[::-1][:_NEWEST] for name, rows in own.items()},
            ["title", "publication_date", "url", "source_id"],
        ),
        rivals.frames[FILING_GAPS],
        rivals.frames[NEW_ENTRANTS],
        loads[loads["load_id"].isin(pooled["load_ids"].explode())][["load_id", "layout", "first_date", "last_date"]],
        _documents(members, shared),
    )


def _in_common_years(documents: pd.DataFrame, covered: pd.DataFrame) -> pd.DataFrame:
    first, last = covered["covered_from"].max(), covered["covered_to"].min()
    common = documents[documents["publication_date"].between(first, last)]
    if last - first < _SHORTEST_OVERLAP or any(filed_by(common, name).empty for name in covered["company"]):
        spans = (
            f"{row.company} from {row.covered_from:%b %Y} to {row.covered_to:%b %Y}" for row in covered.itertuples()
        )
        raise InputError(
            f"There is no half-year of loaded patents in which to compare all of them: {', '.join(spans)}."
            " Load the same years for each, or profile them one by one."
        )
    return common


def _ranked(context: Context, documents: pd.DataFrame) -> Ranking | None:
    if len(documents) < FEWEST_DOCUMENTS:
        return None
    edits = load_edits(context.home)
    corpus, ranking = rank_documents(context, PATENTS, documents, edits)
    return over_the_decade(ranking, corpus, edits, context.encoder)


def _technologies(members: pd.DataFrame, ranking: Ranking | None, names: Sequence[str]) -> pd.DataFrame:
    if ranking is None:
        return pd.DataFrame(columns=_TECHNOLOGIES)
    trend_ids = members["document_id"].map(ranking.members.set_index("document_id")["trend_id"])
    rows = technology_shares(members.assign(trend_id=trend_ids), ranking.trends, names)
    muted = ranking.trends["trend_id"][ranking.trends["status"] == "muted"]
    return rows.loc[~rows["trend_id"].isin(muted), _TECHNOLOGIES].reset_index(drop=True)


def _documents(members: pd.DataFrame, ranking: Ranking | None) -> pd.DataFrame:
    rows = members.assign(company=members["subject_id"]).sort_values("publication_date", ascending=False, kind="stable")
    if ranking:
        trend_ids = rows["document_id"].map(ranking.members.set_index("document_id")["trend_id"])
        rows["technology"] = trend_ids.map(ranking.trends.set_index("trend_id")["name"])
    return rows.reindex(columns=_DOCUMENTS).reset_index(drop=True)


def _compare_with_rivals(context: Context, step: Step, documents: pd.DataFrame, ranking: Ranking | None) -> None:
    if ranking:
        named = ranking.trends[~ranking.trends["mixed"]]
        step.frames |= {
            TRENDS: TRENDS.as_stored(named),
            COMPANY_TRENDS: COMPANY_TRENDS.as_stored(ranking.company_trends),
        }
        add_rivals(context, step, documents)
