"""Loading files."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.progress import track
from techtrend.sources.files.reader import Reading, find_kind, read_files
from techtrend.sources.files.sheet import Hints
from techtrend.storage.inputs.prices import read_seams
from techtrend.storage.loads import Load, SavedFile, apply_corrections, discard_loads, store_batch
from techtrend.storage.warehouse import Warehouse


@dataclass
class Ingested:
    loads: list[Load] = field(default_factory=list)
    failed: dict[Path, str] = field(default_factory=dict)
    """Each file that could not be read, and why."""
    companions: list[Path] = field(default_factory=list)
    """The files that only add columns to the rows of others."""
    fetch_notices: list[Notice] = field(default_factory=list)

    @property
    def notices(self) -> list[Notice]:
        return [*(unreadable(path, cause) for path, cause in self.failed.items()), *self.fetch_notices]


def unreadable(path: Path, cause: str) -> Notice:
    name = str(path).encode(errors="replace").decode()
    return Notice("error", name, f"{name} was not loaded. {cause}")


def load_files(
    warehouse: Warehouse, kind: str, paths: Sequence[Path], hints: Hints, *, asked_for: bool = True
) -> Ingested:
    """A file that cannot be read changes nothing, and spares the others. See `SavedFile` for `asked_for`."""
    done, waiting = Ingested(), dict.fromkeys(os.path.normpath(path) for path in paths)
    for reading in track(read_files(find_kind(kind), paths, hints), f"Loading {kind}", total=len(paths)):
        waiting.pop(os.path.normpath(reading.path), None)
        try:
            done.loads += _store(warehouse, reading, SavedFile(file_hash(reading.path), asked_for, list(waiting)))
        except InputError as error:
            done.failed[reading.path] = str(error)
        if reading.companion:
            done.companions.append(reading.path)
    if kind == "prices":
        done.loads = _with_seams(warehouse, done.loads)
    return done


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        # Reading it fails too, and says why.
        return ""


def _store(warehouse: Warehouse, reading: Reading, file: SavedFile) -> list[Load]:
    loads: list[Load] = []
    try:
        for batch in reading.batches:
            if batch.rows.empty and len(batch.rejected) and not loads:
                line, reason, content = batch.rejected.iloc[0]
                raise InputError(f"None of its rows can be used. Line {line}: {reason}: {content[:200]}")
            # One file has one origin, from whichever folder it is named.
            loads.append(store_batch(warehouse, replace(batch, origin=os.path.normpath(batch.origin)), file))
    except InputError:
        discard_loads(warehouse, loads)
        raise
    # A site's dump comes in many loads, which are parts of one version and do not correct each other.
    parts = Counter(load.origin for load in loads)
    return [apply_corrections(warehouse, load) if parts[load.origin] == 1 else load for load in loads]


def _with_seams(warehouse: Warehouse, loads: list[Load]) -> list[Load]:
    """Each seam of the shares just loaded is told once, under the last file that has the share."""
    last_load = {ticker: load.load_id for load in loads for ticker in load.tickers}
    notes: dict[int | None, list[str]] = {}
    if last_load:
        for ticker, day in read_seams(warehouse, list(last_load)):
            notes.setdefault(last_load[ticker], []).append(
                f"{ticker}: the downloads before and from {day} share too few days to show whether a split or dividend"
                " lies between them. The prices stay as the files give them, and the change on that day is kept out"
                " of the models. To join them, load a file that overlaps both by a week."
            )
    return [replace(load, notes=tuple(notes.pop(load.load_id, ()))) for load in loads]
