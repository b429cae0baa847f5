"""How large an input may be. Each limit is far above real use, and input past it is refused before it is parsed."""

MIB = 2**20

MAX_FILE_BYTES = 2048 * MIB
"""A file that is read whole, after decompression."""
MAX_EXPANSION = 200
"""Times its own size that a compressed file may grow. Real tables grow 3 to 30 times."""
EXPANSION_ALLOWANCE_BYTES = 32 * MIB
"""Up to this size, any expansion is accepted."""
MAX_ARCHIVE_MEMBERS = 10_000
MAX_SHEET_CELLS = 50_000_000
"""Rows times columns of a worksheet, empty cells included."""
MAX_COLUMNS = 16_384
MAX_FIELD_CHARACTERS = 4_000_000
MAX_NESTING = 100
"""Levels of JSON or XML. XML may declare no entities at all."""
MAX_REPLY_BYTES = 64 * MIB
"""One reply of a data service, after decompression."""
MAX_PAGES_PER_FETCH = 10_000
