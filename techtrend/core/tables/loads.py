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
        Column("query", "VARCHAR", "the search behind it, where known"),
        Column("fingerprint", "VARCHAR", "a hash of its rows, whatever their order", required=True),
        Column("rows_loaded", "INTEGER", "rows stored", required=True),
        Column("rows_rejected", "INTEGER", "rows listed in `rejected_rows`", required=True),
        Column("undone_at", "TIMESTAMP", "UTC; when its rows were withdrawn"),
    ),
    key=("load_id",),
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
