"""What is remembered of the files in the inbox."""

from collections.abc import Mapping

import pandas as pd

from techtrend.core.tables.loads import INBOX_FILES
from techtrend.storage.warehouse import Warehouse
from techtrend.storage.writes import append


def read_inbox_files(warehouse: Warehouse) -> dict[str, tuple[str, bool]]:
    """Each file's stamp, and whether it is a companion."""
    rows = warehouse.frame(f"SELECT path, stamp, companion FROM {INBOX_FILES.name}").itertuples(index=False)
    return {path: (stamp, companion) for path, stamp, companion in rows}


def record_inbox_files(warehouse: Warehouse, files: Mapping[str, tuple[str, bool]]) -> None:
    rows = pd.DataFrame([(path, *state) for path, state in files.items()], columns=INBOX_FILES.column_names)
    with warehouse.transaction() as connection:
        connection.execute(f"DELETE FROM {INBOX_FILES.name} WHERE path IN (SELECT unnest(?))", [list(files)])
        append(connection, INBOX_FILES, rows)


def undone_origins(warehouse: Warehouse) -> set[str]:
    """The files whose newest load was undone."""
    query = "SELECT origin FROM loads GROUP BY origin HAVING arg_max(undone_at IS NOT NULL, load_id)"
    return set(warehouse.frame(query)["origin"])


def read_with_options(warehouse: Warehouse) -> dict[str, str]:
    """The hash of each file whose newest load was made by hand, with options that a run would not give."""
    query = """
        SELECT origin, arg_max(file_hash, load_id) FROM loads WHERE undone_at IS NULL
        GROUP BY origin HAVING arg_max(coalesce(options, ''), load_id) <> ''
    """
    return dict(warehouse.frame(query).itertuples(index=False))
