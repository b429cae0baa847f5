"""A short dossier on each finding, by the code that `topic` uses."""

import pandas as pd

from techtrend.analysis.dossier.hype import news_sentence
from techtrend.analysis.dossier.reading import SHOWN, choose_reading
from techtrend.analysis.dossier.stage import measure_courses, verdict
from techtrend.analysis.dossier.subtopics import find_subtopics
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.pipeline import Ranking
from techtrend.core.run import RunKind
from techtrend.core.step import Step
from techtrend.core.tables.attention import FINDING_NEWS
from techtrend.core.tables.dossiers import DOSSIER_TABLES, FINDING_READING, FINDING_SUBTOPICS, FINDING_VERDICTS
from techtrend.core.tables.trends import TREND_NEWS
from techtrend.tasks.documents.index import keep_index
from techtrend.tasks.runtime.context import Context

_READ = [*SHOWN, "english_title", "text", "company", "companies", "period"]
_NEARLY_ALL = 0.9
# A larger index would double the run's memory.
_MOST_INDEXED = 200_000


def add_dossiers(
    context: Context, step: Step, documents: pd.DataFrame, corpus: Corpus | None, ranking: Ranking | None
) -> None:
    """Adds to a trends step that has its news. `documents` are `select_documents`'; the others, what came of them."""
    step.frames |= {table: pd.DataFrame(columns=table.column_names) for table in DOSSIER_TABLES}
    if corpus is None or ranking is None:
        return
    # Only in a whole run, which is mostly unattended. Otherwise the first look-up builds it, from cached vectors.
    embedded = context.field or documents["used"].mean() >= _NEARLY_ALL
    if context.run.live and context.run.kind is RunKind.CHAIN and embedded and len(documents) <= _MOST_INDEXED:
        keep_index(context, corpus.kind)
    if ranking.findings.empty:
        return
    members, groups = ranking.members.filter(_READ), ranking.finding_groups
    news = step.frames[FINDING_NEWS].set_index("finding_id")
    courses = measure_courses(ranking.members, groups, ranking.comparison)
    verdicts, reading, parts = [], [], []
    for finding, course, inside in zip(ranking.findings.itertuples(), courses, groups.tolil().rows, strict=True):
        said = verdict(finding.name, course, corpus.kind, possible=finding.confidence == "possible")
        if finding.finding_id in news.index:
            headlines, growth = news.loc[finding.finding_id, ["headlines", "news_growth"]]
            apart = step.frames[TREND_NEWS]["period_start"].max() - ranking.comparison.periods.end
            said["news_sentence"] = news_sentence(int(headlines), float(growth), str(said["stage"]), corpus.kind, apart)
        own, key = members.iloc[inside], {"finding_id": finding.finding_id}
        subtopics, named = find_subtopics(own, [finding.name]), holds(own["title"], [finding.name]).to_numpy()
        verdicts.append(pd.DataFrame([said | key]))
        parts.append(subtopics.assign(**key))
        today = pd.Timestamp(context.run.as_of)
        reading.append(choose_reading(own, corpus.vectors[inside], named, subtopics, today).assign(**key))
    for table, frames in ((FINDING_VERDICTS, verdicts), (FINDING_READING, reading), (FINDING_SUBTOPICS, parts)):
        step.frames[table] = table.as_stored(pd.concat(frames, ignore_index=True))
