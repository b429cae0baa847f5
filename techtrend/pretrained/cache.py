"""What a model made of each text, kept on disk. Losing it costs only time."""

import hashlib
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from techtrend.core.progress import log

_LOOKED_UP_AT_ONCE = 20_000
# Stored as the work goes, so that an interrupted run keeps most of it.
_STORED_AT_ONCE = 5_000


class TextCache:
    def __init__(self, folder: Path, name: str) -> None:
        """`name` must change whenever the value for a text would."""
        label = re.sub(r"[^\w.]+", "-", name)[-60:]
        self.path = folder / f"{label}-{_key(name).hex()[:8]}.sqlite"

    def get_or_compute(self, texts: Sequence[str], compute: Callable[[list[str]], Iterable[bytes]]) -> list[bytes]:
        """`compute` is called at most once, with the distinct texts that are missing. It may be a generator."""
        keys = {text: _key(text) for text in dict.fromkeys(texts)}
        found = self._look_up(list(keys.values()))
        if missing := [text for text, key in keys.items() if key not in found]:
            computed = zip((keys[text] for text in missing), compute(missing), strict=True)
            while fresh := dict(islice(computed, _STORED_AT_ONCE)):
                found |= fresh
                self._store(fresh)
        return [found[keys[text]] for text in texts]

    def _look_up(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        try:
            with self._database() as database:
                for start in range(0, len(keys), _LOOKED_UP_AT_ONCE):
                    wanted = keys[start : start + _LOOKED_UP_AT_ONCE]
                    rows = database.execute(f"SELECT * FROM items WHERE key IN ({','.join('?' * len(wanted))})", wanted)
                    found |= {key: value for key, value, checksum in rows if zlib.crc32(value) == checksum}
        except (sqlite3.Error, OSError, TypeError) as error:
            self._give_up(error)
        return found

    def _store(self, items: dict[bytes, bytes]) -> None:
        rows = ((key, value, zlib.crc32(value)) for key, value in items.items())
        try:
            with self._database() as database:
                database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", rows)
        except (sqlite3.Error, OSError) as error:
            self._give_up(error)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS items (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)")
            yield database

    def _give_up(self, error: Exception) -> None:
        log.warning("The cache %s cannot be used (%s); going on without it.", self.path, error)
        # A full disk or a busy file passes. Anything else is damage, and the next write starts a new file.
        if not isinstance(error, sqlite3.OperationalError | OSError):
            self.path.unlink(missing_ok=True)


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
