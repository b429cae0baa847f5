"""What a look-up needs to know of the loads."""

from datetime import date

import pandas as pd

from techtrend.storage.warehouse import Warehouse


def public_loads(warehouse: Warehouse, kind: str, as_of: date) -> pd.DataFrame:
    """Every load of a kind, with all else that decides its documents on a day. Equal rows mean equal documents.

    That is how many of its rows were public, whether its citation counts were known, and whether its fetch had ended.
    """
    harvests = "count(DISTINCT harvest) FILTER (harvest IN (SELECT name FROM watermarks))" if kind == "papers" else "0"
    query = f"""
        SELECT load_id, kind, layout, fingerprint, loaded_at, undone_at, loaded_at::DATE <= $as_of AS loaded_by_then,
            coalesce(rows_public, 0) AS rows_public, finished
        FROM loads LEFT JOIN (
            SELECT load_id, count(*) AS rows_public, {harvests} AS finished
            FROM observed.{kind} WHERE known_from <= $as_of GROUP BY load_id
        ) USING (load_id) WHERE kind = $kind ORDER BY load_id
    """
    return warehouse.frame(query, {"as_of": as_of, "kind": kind})
