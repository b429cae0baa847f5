"""What a run leaves to be read in Prefect's UI, which shows a table's cells as plain text."""

import json
import re
from pathlib import Path
from urllib.parse import quote

from prefect.artifacts import create_markdown_artifact, create_table_artifact

from techtrend.core.scope import Scope
from techtrend.flows.briefs import BRIEFS
from techtrend.report.wording import markdown_text
from techtrend.tasks.brief import summary
from techtrend.tasks.brief.page import WrittenBrief
from techtrend.tasks.runtime.context import Context
from techtrend.tasks.runtime.locks import has_own_server

_TABLES = {
    "findings": (summary.findings, "What gained or lost share: the recent period against the one before."),
    "ranked-trends": (summary.ranked_trends, "Growth is the expected change of share, with its 90% interval."),
    "what-changed": (summary.trend_changes, "Changes since the last ranking. Empty if this run ranked no trends."),
    "rows-loaded": (summary.rows_loaded, "Rows that this run read. The view rejected_rows says why any were rejected."),
    "freshness": (summary.freshness, "The newest row of each kind of input."),
    "sources": (summary.source_states, "How each service and feed last answered, and the quota that it said was left."),
}


def publish_artifacts(context: Context, brief: WrittenBrief | None) -> None:
    """`brief` is None if that step failed."""
    when = f"As of {context.run.as_of}."
    for name, (table_of, meaning) in _TABLES.items():
        records = json.loads(table_of(context).to_json(orient="records"))
        create_table_artifact(records, _key(context, name), f"{when} {meaning}")
    if brief:
        where = _where_to_read(context, brief.path)
        create_markdown_artifact(f"{where}\n\n{brief.summary()}", _key(context, "brief"), f"{when} {where}")


def _where_to_read(context: Context, brief: Path) -> str:
    """As Markdown. The links name no host, so that they also work through a tunnel."""
    if has_own_server(context.home):
        return f"[Open the full brief]({BRIEFS}/{quote(brief.name)}) or see [all briefs]({BRIEFS}/)."
    return f"The full brief is at {markdown_text(brief)}"


def _key(context: Context, name: str) -> str:
    """The UI keeps one history per key, so a replay or a preset never poses as the newest live answer."""
    run = context.run
    marks = [
        run.scope.label if run.scope != Scope() else "",
        run.preset if run.preset != "default" else "",
        "" if run.live else "replay",
        "synthetic" if context.settings.synthetic else "",
    ]
    return re.sub("[^a-z0-9]+", "-", " ".join([name, *marks]).strip().lower())
