"""Texts with their vectors in one file, which is read without a look-up for each text. Losing it costs only time."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from techtrend.core.files import replacing
from techtrend.core.interfaces import Vectors
from techtrend.core.progress import log

# The file is a key, a checksum and an Arrow stream. Arrow maps its arrays in place only from a multiple of 64 bytes.
_KEY_BYTES, _HEADER_BYTES = 56, 64


def write_index(path: Path, key: str, rows: pd.DataFrame, vectors: Vectors) -> None:
    table = pa.Table.from_pandas(rows, preserve_index=False)
    table = table.append_column("vector", pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table.combine_chunks())
    body = sink.getvalue()
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            file.writelines([key.encode().ljust(_KEY_BYTES), _checksum(body), body])
    except OSError as error:
        log.warning("The cache %s cannot be used (%s); going on without it.", path, error)


def holds_index(path: Path, key: str) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(_KEY_BYTES).rstrip() == key.encode()
    except OSError:
        return False


def read_index(path: Path, key: str) -> tuple[pd.DataFrame, Vectors] | None:
    """None if the file is missing or damaged, or was written under another key."""
    try:
        with pa.memory_map(str(path)) as file:
            header, body = file.read(_HEADER_BYTES), file.read_buffer()
    except OSError:
        return None
    if header[:_KEY_BYTES].rstrip() != key.encode() or header[_KEY_BYTES:] != _checksum(body):
        return None
    table = pa.ipc.open_stream(body).read_all()
    vectors = np.asarray(table["vector"].chunk(0).flatten()).reshape(len(table), -1)
    return table.drop_columns("vector").to_pandas(), vectors


def _checksum(body: pa.Buffer) -> bytes:
    return zlib.crc32(body).to_bytes(_HEADER_BYTES - _KEY_BYTES)
