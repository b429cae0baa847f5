"""A run's scope and kind, a step's fingerprint and a notice's code become columns."""

import json
import re
from typing import Any

from duckdb import DuckDBPyConnection

from techtrend.core.fingerprint import fingerprint

_COLUMNS = """
    ALTER TABLE runs ADD COLUMN kind VARCHAR;
    ALTER TABLE runs ADD COLUMN field VARCHAR;
    ALTER TABLE runs ADD COLUMN companies VARCHAR[];
    ALTER TABLE runs ADD COLUMN everyone BOOLEAN;
    ALTER TABLE runs ADD COLUMN since DATE;
    ALTER TABLE runs ADD COLUMN added_companies VARCHAR[];
    ALTER TABLE runs ADD COLUMN data_set VARCHAR;
    ALTER TABLE runs ADD COLUMN document_kind VARCHAR;
    ALTER TABLE steps ADD COLUMN fingerprint VARCHAR;
    ALTER TABLE computed.notices ADD COLUMN code VARCHAR;
"""
_CODES = """
    UPDATE computed.notices SET code = 'too_little_evidence' WHERE message LIKE 'Too little evidence%';
    UPDATE computed.notices SET code = 'step_failed'
    WHERE (run_id, step) IN (SELECT (run_id, step) FROM steps WHERE failed)
"""
# What each run's label could be made of: its settings' fields, and the companies that it reported on.
_RUNS = """
    SELECT run_id, command, scope, settings,
        (SELECT list(company) FROM computed.company_patents AS own WHERE own.run_id = runs.run_id) AS reported,
        run_id IN (SELECT run_id FROM outputs WHERE table_name = 'trends') AS ranked,
        run_id IN (SELECT run_id FROM outputs WHERE table_name = 'field_edges') AS matched_field
    FROM runs ORDER BY ranked DESC, run_id
"""
_UPDATE = """
    UPDATE runs SET kind = $kind, field = $field, companies = $companies, everyone = $everyone, since = $since,
        added_companies = [], data_set = $data_set
    WHERE run_id = $run_id
"""


def migrate(connection: DuckDBPyConnection) -> None:
    connection.execute(_COLUMNS + _CODES)
    ranked_scopes: dict[str, dict[str, Any]] = {}
    updates = {}
    for run_id, command, label, settings_json, reported, ranked, matched_field in connection.execute(_RUNS).fetchall():
        settings = json.loads(settings_json) if (settings_json or "").startswith("{") else {}
        fields = list(settings.get("fields", ()))
        if ranked:
            # Only a run in a field recorded the field's edges, which tells "Quantum Machines" from field "Quantum".
            scope = ranked_scopes[label] = _scope(command, label, fields if matched_field else [], reported or [])
            _renew_method(connection, run_id, settings)
        elif command == "backtest trends" and label in ranked_scopes:
            scope = ranked_scopes[label]
        else:
            scope = _scope(command, label, fields, [])
        updates[run_id] = scope | {"run_id": run_id, "kind": _kind(command)}
    # DuckDB moves a row whose list is updated to the end, so this keeps the runs in order.
    for run_id in sorted(updates):
        connection.execute(_UPDATE, updates[run_id])


def _kind(command: str) -> str:
    if command.startswith("backtest"):
        return "backtest"
    return "chain" if command in ("run", "nightly", "monthly", "ad-hoc") else "step"


def _scope(command: str, label: str, fields: list[str], reported: list[str]) -> dict[str, Any]:
    """Format 1 joined the field, the companies or data set, and the first day with spaces."""
    field = max((name for name in fields if f"{label} ".startswith(f"{name} ")), key=len, default=None)
    rest = "" if label == "default" else label.removeprefix(field or "").strip()
    scope: dict[str, Any] = {"field": field, "companies": [], "everyone": False, "since": None, "data_set": None}
    if command.endswith("demand"):
        return scope | {"data_set": rest or None}
    if dated := re.fullmatch(r"(.*?) ?since (\d{4}-\d\d-\d\d)", rest):
        rest, scope["since"] = dated.groups()
    if rest == "all":
        return scope | {"everyone": True}
    # A name can hold a comma, as in "Acme, Inc.". The run reported on one company for each name.
    names = re.split(r", (?!(?i:inc|ltd|llc|corp|co|l\.?p|s\.?a)\b)", rest) if rest else []
    return scope | {"companies": [rest] if rest and len(reported) == 1 else names}


def _renew_method(connection: DuckDBPyConnection, run_id: int, settings: dict[str, Any]) -> None:
    """The hash by which the next run knows that it may carry on from this one's clusters, and so keep its ids."""
    if "patents" in settings:
        keys = ("phrase_rule", "phrases", "diversity", "clustering", "most_trends")
        method = fingerprint(settings["encoder"], settings["seed"], {key: settings["patents"][key] for key in keys})
        connection.execute("UPDATE computed.trend_windows SET method = ? WHERE run_id = ?", [method, run_id])
