"""What a file's new version takes back from its earlier ones.

People save corrections, next month's export and rolling windows all under one name. So a row is never taken back just
because the file has changed, but only where the new version shows that it corrects that row. Such rows move to
`replaced_rows`, from where `undo` brings them back.
"""

import json
from typing import NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

from techtrend.core.tables import Table
from techtrend.core.tables.loads import REPLACED_ROWS
from techtrend.storage.identities import Identity, identity_of

# A file that lost more of its rows than this, and gained none, is a narrower export and not an edited one.
_MOST_DELETED = 0.1


class Correction(NamedTuple):
    mended: int = 0
    """Rows that the new version has under another key, such as a story with its title mended."""
    withdrawn: int = 0
    """Rows that it no longer has at all."""


def correct_earlier_versions(connection: DuckDBPyConnection, table: Table, load_id: int) -> Correction:
    earlier = connection.execute(
        """SELECT old.load_id, old.file_hash = new.file_hash FROM loads AS old JOIN loads AS new USING (kind, origin)
        WHERE new.load_id = ? AND old.load_id < new.load_id AND old.undone_at IS NULL ORDER BY old.load_id""",
        [load_id],
    ).fetchall()
    if not earlier:
        return Correction()
    identity, (previous, same_bytes) = identity_of(table), earlier[-1]
    versions = f"load_id IN ({', '.join(str(number) for number, _ in earlier)})"
    old, new = (_keys(connection, table, identity, number) for number in (previous, load_id))
    gone, added = old[~old["key"].isin(new["key"])], new[~new["key"].isin(old["key"])]
    if same_bytes:
        # The very same file was read another way, so nothing of the first reading stands.
        wrong, mended = gone, min(len(gone), len(added))
    else:
        wrong, mended = _edited(old, new, gone, added)
    connection.register("wrong", wrong[["content"]])
    among = f"load_id IN ({', '.join(str(number) for number, same in earlier if same)})" if same_bytes else versions
    _replace(connection, table, load_id, f"{among} AND {_content(table)} IN (FROM wrong)")
    connection.unregister("wrong")
    if not identity.corrected_in_view:
        key, values = f"hash({identity.key})", given_values(connection, table, load_id)
        own = f"FROM {table.qualified} WHERE load_id = {load_id}"
        differs = f"{key} IN (SELECT {key} {own}) AND {values} NOT IN (SELECT {values} {own})"
        _replace(connection, table, load_id, f"{versions} AND {differs}")
    connection.execute("UPDATE loads SET follows_load_id = ? WHERE load_id = ?", [previous, load_id])
    return Correction(mended, len(wrong) - mended)


def take_back_corrections(connection: DuckDBPyConnection, table: Table, load_id: int) -> None:
    """For a load that is undone: what it replaced returns, unless a still later version corrects that too."""
    types = {column.name: column.type for column in table.columns} | {"load_id": "INTEGER", "known_from": "DATE"}
    connection.execute(
        f"""INSERT INTO {table.qualified} BY NAME SELECT unnest(from_json(content, '{json.dumps(types)}'))
        FROM {REPLACED_ROWS.name} WHERE replaced_by = ?""",
        [load_id],
    )
    connection.execute(f"DELETE FROM {REPLACED_ROWS.name} WHERE ? IN (load_id, replaced_by)", [load_id])
    later = "SELECT load_id FROM loads WHERE follows_load_id = ? AND undone_at IS NULL"
    for (number,) in connection.execute(later, [load_id]).fetchall():
        correct_earlier_versions(connection, table, number)


def given_values(connection: DuckDBPyConnection, table: Table, load_id: int) -> str:
    """SQL: a hash of the columns that this load fills. A column that a file lacks says nothing against any value."""
    names = [f'"{name}"' for name in table.column_names]
    filled = ", ".join(f"bool_or({name}::VARCHAR <> '[]')" for name in names)
    [found] = connection.execute(f"SELECT {filled} FROM {table.qualified} WHERE load_id = ?", [load_id]).fetchall()
    return f"hash({', '.join(['0', *(name for name, given in zip(names, found, strict=True) if given)])})"


def _edited(old: pd.DataFrame, new: pd.DataFrame, gone: pd.DataFrame, added: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The old rows that were mended or deleted by hand, and how many of them were mended."""
    kept, none = len(old) - len(gone), gone.iloc[:0]
    if gone.empty:
        return none, 0
    clues = list(old.filter(like="unmended"))
    weak = list(old.filter(["weak"])) if len(gone) <= max(1, kept) else []
    # A row that leaves a rolling window and comes back at its other end, such as a weekly column, was not mended.
    rolled_off, rolled_on = gone[gone["day"] < new["day"].min()], added[added["day"] > old["day"].max()]
    recurs = kept and len(_unpaired(rolled_off, rolled_on, clues + weak)[0]) < len(rolled_off)
    deleted, new_rows = _unpaired(gone, added, clues + weak)
    # A window that rolls on over a quiet spell also only loses rows, but those are its oldest.
    few_deleted = new_rows.empty and len(deleted) <= max(1, _MOST_DELETED * len(old))
    if not recurs and (deleted.empty or (kept and few_deleted and deleted["day"].min() > new["day"].min())):
        return gone, len(gone) - len(deleted)
    # A new export may mend rows too, on the days that it covers again, if it repeats most of their rows.
    covered = gone[gone["day"].between(new["day"].min(), new["day"].max())]
    if len(covered) > kept:
        return none, 0
    mended = covered.drop(_unpaired(covered, added[added["day"] <= old["day"].max()], clues)[0].index)
    return mended, len(mended)


def _unpaired(gone: pd.DataFrame, added: pd.DataFrame, clues: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What is left of each side once rows that agree in one of the columns `clues` are paired off."""
    for clue in clues:
        before, after = _numbered(gone[clue]), _numbered(added[clue])
        gone, added = gone[~before.isin(after)], added[~after.isin(before)]
    return gone, added


def _numbered(values: pd.Series) -> pd.MultiIndex:
    """Each value with the number of its occurrence, so that one row is paired with one other at most."""
    return pd.MultiIndex.from_arrays([values, values.groupby(values).cumcount()])


def _keys(connection: DuckDBPyConnection, table: Table, identity: Identity, load_id: int) -> pd.DataFrame:
    keys = {"key": identity.key, "weak": identity.weak} | {f"unmended_{n}": k for n, k in enumerate(identity.unmended)}
    hashes = ", ".join(f"hash({key}) AS {name}" for name, key in keys.items() if key)
    query = f"SELECT {hashes}, {_content(table)} AS content, known_from AS day FROM {table.qualified} WHERE load_id = ?"
    return connection.execute(query, [load_id]).df()


def _content(table: Table) -> str:
    return f"""hash({", ".join(f'"{name}"' for name in table.column_names)})"""


def _replace(connection: DuckDBPyConnection, table: Table, load_id: int, condition: str) -> None:
    connection.execute(f"""
        INSERT INTO {REPLACED_ROWS.name}
        SELECT load_id, {load_id}, to_json(stored) FROM {table.qualified} AS stored WHERE {condition};
        DELETE FROM {table.qualified} WHERE {condition}
    """)
