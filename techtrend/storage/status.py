"""Queries on how fresh a home is and how its runs went. `status` starts here, so imports stay light."""

from techtrend.core.run import utc_now
from techtrend.core.scope import SCOPE_COLUMNS
from techtrend.core.tables import declared_tables
from techtrend.storage.outdated import outdated_results

LAST_RUNS = """
    SELECT run_id AS run, started_at AS started_utc, command, as_of_date AS as_of, preset, scope,
        round(steps.seconds, 1) AS seconds,
        CASE WHEN bad_settings THEN 'did not start'
            WHEN steps.seconds IS NULL OR (kind = 'chain' AND NOT briefed) THEN 'unfinished'
            WHEN errors > 0 THEN errors || if(errors = 1, ' error', ' errors') ELSE 'clean' END AS outcome
    FROM runs
    LEFT JOIN (
        SELECT run_id, sum(seconds) AS seconds, bool_or(step = 'brief') AS briefed,
            bool_or(step = 'settings' AND failed) AS bad_settings
        FROM steps GROUP BY ALL
    ) AS steps USING (run_id)
    LEFT JOIN (SELECT run_id, count(*) AS errors FROM computed.notices WHERE level = 'error' GROUP BY ALL)
        USING (run_id)
    ORDER BY run_id DESC LIMIT 8
"""

SOURCES = """
    SELECT kind, source, state, strftime(fresh_at, '%Y-%m-%d %H:%M') AS last_success_utc, quota_left,
        strftime(paused_until, '%Y-%m-%d %H:%M') AS paused_until_utc, problem
    FROM sources ORDER BY state = 'fresh', kind, source
"""

_NEWEST_RUNS = "FROM main.runs WHERE live AND kind <> 'backtest' OR run_id = (SELECT max(run_id) FROM main.runs)"
OUTDATED = f"""
    SELECT load_id AS undone_load, kind, origin, strftime(undone_at, '%Y-%m-%d %H:%M') AS undone_utc,
        array_to_string(tables[:4], ', ') || if(len(tables) > 4, ' and more', '') AS outdated_until_the_next_run
    FROM ({outdated_results(_NEWEST_RUNS, "run_id DESC", per=("preset", *SCOPE_COLUMNS))}) ORDER BY load_id
"""

_STANDING = """
    NOT everyone AND len(companies) + len(added_companies) = 0
    AND since IS NULL AND data_set IS NULL AND document_kind IS NULL
"""
RUN_SCOPES = f"SELECT run_id, field, live AND preset = 'default' AND {_STANDING} AS current FROM main.runs"

# Nothing repeats a one-off run, so its errors would stand for ever. They go with the next run of the whole chain.
OPEN_ERRORS = f"""
    SELECT run_id AS run, notices.scope, step, subject, message, field
    FROM latest.notices JOIN main.runs USING (run_id)
    WHERE level = 'error'
        AND ({_STANDING} OR run_id >= (SELECT coalesce(max(run_id), 0) FROM main.runs WHERE kind = 'chain'))
    ORDER BY run_id DESC
"""

LOADED_IN_RUN = """
    SELECT kind, origin, sum(rows_new)::BIGINT AS new, sum(rows_changed)::BIGINT AS changed,
        sum(rows_already_there)::BIGINT AS already_there, sum(rows_rejected)::BIGINT AS rejected
    FROM loads
    WHERE load_id > (SELECT coalesce(last_load_id, 0) FROM runs WHERE run_id = $run) GROUP BY ALL ORDER BY ALL
"""


def freshness_query() -> str:
    """One row for each kind of input that is loaded. It reads the same on the warehouse and on the snapshot."""
    newest = " UNION ALL ".join(
        f"SELECT load_id, max(known_from) AS newest FROM {table.qualified} GROUP BY load_id"
        for table in declared_tables()
        if table.schema == "observed"
    )
    return f"""
        SELECT kind, max(newest)::VARCHAR AS newest_row, DATE '{utc_now().date()}' - max(newest) AS days_old,
            strftime(max(loaded_at), '%Y-%m-%d %H:%M') AS last_load_utc,
            sum(rows_loaded)::BIGINT AS rows_loaded, sum(rows_rejected)::BIGINT AS rows_rejected
        FROM loads LEFT JOIN ({newest}) USING (load_id) WHERE undone_at IS NULL GROUP BY kind ORDER BY kind
    """
