"""What a run leaves to be read in Prefect's UI, which shows a table's cells as plain text."""

import json
import re

from prefect.artifacts import create_markdown_artifact, create_table_artifact

from techtrend.core.scope import Scope
from techtrend.tasks.brief.page import brief_text
from techtrend.tasks.brief.summary import freshness, ranked_trends, rows_loaded, source_states, trend_changes
from techtrend.tasks.runtime.context import Context

_TABLES = {
    "ranked-trends": (ranked_trends, "Growth is the expected change of share, with its 90% interval; 0.25 is +25%."),
    "what-changed": (trend_changes, "Changes since the trends were last ranked. Empty if this run did not rank them."),
    "rows-loaded": (rows_loaded, "Rows that this run loaded and rejected. The view rejected_rows has the reasons."),
    "freshness": (freshness, "The newest row of each kind of input."),
    "sources": (source_states, "How each service and feed last answered, and the quota that it said was left."),
}


def publish_artifacts(context: Context) -> None:
    when = f"As of {context.run.as_of}."
    for name, (table_of, meaning) in _TABLES.items():
        records = json.loads(table_of(context).to_json(orient="records", double_precision=3))
        create_table_artifact(records, _key(context, name), f"{when} {meaning}")
    create_markdown_artifact(brief_text(context), _key(context, "brief"), f"{when} The first screen of the brief.")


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
