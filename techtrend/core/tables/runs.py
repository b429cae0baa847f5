"""What ran, what it wrote, and what it wants the reader to know."""

from techtrend.core.tables import Column, Table

RUNS = Table(
    "runs",
    "main",
    "one analysing command or flow",
    (
        Column("run_id", "INTEGER", "rises with time", required=True),
        Column("started_at", "TIMESTAMP", "UTC", required=True),
        Column("command", "VARCHAR", "what was asked for", required=True),
        Column("as_of_date", "DATE", "nothing that became public later was used", required=True),
        Column("preset", "VARCHAR", "default or paper", required=True),
        Column("scope", "VARCHAR", "its label: default, a field's name, or what was named", required=True),
        Column("live", "BOOLEAN", "false for a replay of an earlier date", required=True),
        Column("settings", "VARCHAR", "JSON: every setting in force, the seed and model names included"),
        Column("versions", "VARCHAR", "JSON: techtrend's and its main libraries' versions"),
        Column("last_load_id", "INTEGER", "the newest load when the run began; `loads` has the fingerprints"),
        Column("kind", "VARCHAR", "step, chain or backtest"),
        Column("field", "VARCHAR", "the scope's field. This and the next six columns are the scope"),
        Column("companies", "VARCHAR[]", "the only companies or shares that count, if any were named"),
        Column("everyone", "BOOLEAN", "true under `--all`"),
        Column("since", "DATE", "the first day of publication that counts, under `--since`"),
        Column("added_companies", "VARCHAR[]", "followed in this run alone, under `run --company`"),
        Column("data_set", "VARCHAR", "the one set of posts that was asked for"),
        Column("document_kind", "VARCHAR", "the kind of document that was asked for"),
    ),
    key=("run_id",),
)

STEPS = Table(
    "steps",
    "main",
    "one step of a run that ended",
    (
        Column("run_id", "INTEGER", "the run", required=True),
        Column("step", "VARCHAR", "such as bursts, outlook or trends", required=True),
        Column("finished_at", "TIMESTAMP", "UTC", required=True),
        Column("seconds", "DOUBLE", "wall-clock time", required=True),
        Column("failed", "BOOLEAN", "if so it wrote no result, and `notices` says why", required=True),
        Column("fingerprint", "VARCHAR", "a hash of its settings, arguments, inputs and code, if it can be reused"),
    ),
)

OUTPUTS = Table(
    "outputs",
    "main",
    "one result table, or one part of it, written by a run, even if it had no rows",
    (
        Column("run_id", "INTEGER", "the run", required=True),
        Column("table_name", "VARCHAR", "the result table", required=True),
        Column("part", "VARCHAR", "such as the ticker; empty for a whole table", required=True),
    ),
)

NOTICES = Table(
    "notices",
    "computed",
    "one thing that the reader of a step's results should know",
    (
        Column("step", "VARCHAR", "the step that raised it", required=True),
        Column("level", "VARCHAR", "info, warning, or error where work was left undone", required=True),
        Column("subject", "VARCHAR", "the company, ticker, file or source that it concerns"),
        Column("message", "VARCHAR", "a plain sentence", required=True),
        Column("code", "VARCHAR", "too_little_evidence, step_failed or the like, where programs may want to act on it"),
    ),
    newest_by=("step",),
)

SCORES = Table(
    "scores",
    "computed",
    "one measure of one model or baseline, out of sample",
    (
        Column("task", "VARCHAR", "what was predicted", required=True),
        Column("subject", "VARCHAR", "the ticker, horizon or set that was scored", required=True),
        Column("model", "VARCHAR", "the model or baseline", required=True),
        Column("metric", "VARCHAR", "the measure", required=True),
        Column("value", "DOUBLE", "in the metric's own unit"),
        Column("cases", "INTEGER", "how many predictions were scored"),
        Column("value_low", "DOUBLE", "lower end of the 90% interval, where there is one"),
        Column("value_high", "DOUBLE", "upper end of that interval"),
    ),
    key=("task", "subject", "model", "metric"),
    newest_by=("task", "subject"),
)
