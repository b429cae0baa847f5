"""What was loaded, what was turned away, and where each fetch resumes."""

from techtrend.core.tables import Column, Table

LOADS = Table(
    "loads",
    "main",
    "one stored file or fetched page",
    (
        Column("load_id", "INTEGER", "rises with time", required=True),
        Column("loaded_at", "TIMESTAMP", "UTC", required=True),
        Column("kind", "VARCHAR", "the input table", required=True),
        Column("origin", "VARCHAR", "the file or service", required=True),
        Column("layout", "VARCHAR", "the vendor's format", required=True),
        Column("query", "VARCHAR", "the search behind it, where known, or the feed's name"),
        Column("fingerprint", "VARCHAR", "a hash of its rows, whatever their order", required=True),
        Column("rows_loaded", "INTEGER", "rows stored", required=True),
        Column("rows_rejected", "INTEGER", "rows listed in `rejected_rows`", required=True),
        Column("undone_at", "TIMESTAMP", "UTC; when its rows were withdrawn"),
        Column("rows_new", "INTEGER", "of its rows, those that no earlier load had; null if loaded under format 1"),
        Column("rows_changed", "INTEGER", "those that an earlier load had with other values"),
        Column("rows_already_there", "INTEGER", "those that an earlier load had just so"),
        Column("file_hash", "VARCHAR", "of the file's bytes; empty if loaded under format 1, and null if fetched"),
        Column("options", "VARCHAR", "the options that the file was read with"),
        Column("follows_load_id", "INTEGER", "the version of the same file that it was compared with"),
    ),
    key=("load_id",),
)

REPLACED_ROWS = Table(
    "replaced_rows",
    "main",
    "one input row that a later version of its file took back",
    (
        Column("load_id", "INTEGER", "the load that it came in", required=True),
        Column("replaced_by", "INTEGER", "the correcting load; undoing that brings the row back", required=True),
        Column("content", "VARCHAR", "JSON: the row as it was stored", required=True),
    ),
)

REJECTED_ROWS = Table(
    "rejected_rows",
    "main",
    "one row that could not be loaded",
    (
        Column("load_id", "INTEGER", "the load", required=True),
        Column("line", "INTEGER", "its place in the file or page"),
        Column("reason", "VARCHAR", "what is wrong with it", required=True),
        Column("content", "VARCHAR", "the row as it was read"),
    ),
)

WATERMARKS = Table(
    "watermarks",
    "main",
    "one position from which a fetch resumes",
    (
        Column("name", "VARCHAR", "the source and what is fetched from it", required=True),
        Column("value", "VARCHAR", "a date, id or validator, as the source needs it", required=True),
        Column("moved_at", "TIMESTAMP", "UTC", required=True),
    ),
    key=("name",),
)

INBOX_FILES = Table(
    "inbox_files",
    "main",
    "one file of the inbox that has been read",
    (
        Column("path", "VARCHAR", "relative to the home folder", required=True),
        Column("stamp", "VARCHAR", "its size and time of change when it was read", required=True),
        Column("companion", "BOOLEAN", "it only adds columns to the rows of other files", required=True),
    ),
    key=("path",),
)
