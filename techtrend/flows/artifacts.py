"""What a run leaves to be read in Prefect's UI. All are tables, whose cells the UI shows as plain text."""

import json
import re

import pandas as pd
from prefect.artifacts import create_table_artifact

from techtrend.core.run import DEFAULT_SCOPE
from techtrend.tasks.context import Context
from techtrend.tasks.summary import freshness, ranked_trends, rows_loaded, trend_changes


def publish_artifacts(context: Context) -> None:
    tables = {
        "ranked-trends": ranked_trends(context),
        "what-changed": trend_changes(context),
        "rows-loaded": rows_loaded(context),
        "freshness": freshness(context),
    }
    run = context.run
    # The UI keeps one history per key, so a replay or a preset never poses as the newest live answer.
    marks = [
        run.scope if run.scope != DEFAULT_SCOPE else "",
        run.preset if run.preset != "default" else "",
        "" if run.live else "replay",
        "synthetic" if context.settings.synthetic else "",
    ]
    for name, table in tables.items():
        key = re.sub("[^a-z0-9]+", "-", " ".join([name, *marks]).strip().lower())
        count = "Nothing to show" if table.empty else f"{len(table)} rows"
        create_table_artifact(_records(table), key, f"{count}, as of {run.as_of}.")


def _records(table: pd.DataFrame) -> list[dict[str, object]]:
    return list(json.loads(table.to_json(orient="records", double_precision=3)))
