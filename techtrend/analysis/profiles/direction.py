"""A portfolio's direction, which shows over longer periods than a brief compares."""

from dataclasses import replace
from functools import partial

import pandas as pd

from techtrend.analysis.findings.change import compare
from techtrend.analysis.findings.periods import FEWEST_PER_PERIOD, Periods
from techtrend.analysis.findings.pipeline import MEASURED, find_changes
from techtrend.analysis.phrases.plurals import singular_and_plural
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.editing import edit_findings
from techtrend.analysis.trends.pipeline import Ranking
from techtrend.core.edits import Edits
from techtrend.core.interfaces import Encoder

_YEARS = 5
_OFTEN_PLURAL = 0.05


def over_the_decade(ranking: Ranking, corpus: Corpus, edits: Edits, encoder: Encoder) -> Ranking:
    """With the findings and periods of the last five years against the five before, if the documents reach so far."""
    periods = Periods.of_years(_YEARS, pd.Timestamp(ranking.windows["period_end"][0]))
    trends = ranking.trends.assign(muted=ranking.trends["status"] == "muted")[["trend_id", "name", "mixed", "muted"]]
    members = ranking.members.assign(label=pd.Index(trends["trend_id"]).get_indexer(ranking.members["trend_id"]))
    comparison = compare(members, corpus.vectors, periods)
    reaches = (members["publication_date"] < periods.before_start + pd.DateOffset(years=1)) & comparison.before
    if not reaches.any() or comparison.before.sum() < FEWEST_PER_PERIOD:
        return ranking
    subtopics = ranking.subtopics.drop(columns=MEASURED)
    edit = partial(edit_findings, clusters=ranking.clusters, edits=edits)
    changes = find_changes(corpus, members, trends, subtopics, comparison, encoder, edit)
    return replace(
        ranking,
        members=ranking.members.assign(period=comparison.period),
        windows=ranking.windows.assign(**changes.window),
        findings=changes.findings,
        finding_documents=changes.documents,
        finding_series=changes.series,
        finding_groups=changes.groups,
        comparison=comparison,
    )


def plural_names(names: pd.Series, texts: pd.Series) -> list[str]:
    """Each name in the plural if the texts often use it so: "neural networks", but "ray tracing"."""
    everything, plurals = " ".join(texts).lower(), []
    for name in names:
        start, space, last = name.rpartition(" ")
        forms = [form for form in singular_and_plural(last.lower()) if len(form) > len(last) and last[1:].islower()]
        uses = {start + space + last[0] + form[1:]: everything.count(f"{start}{space}{form}".lower()) for form in forms}
        often = [plural for plural, count in uses.items() if count > _OFTEN_PLURAL * everything.count(name.lower())]
        plurals.append(often[0] if often else name)
    return plurals
