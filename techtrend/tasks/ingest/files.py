"""Loading files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.progress import track
from techtrend.sources.files.reader import Reading, find_kind, read_files
from techtrend.sources.files.sheet import Hints
from techtrend.storage.loads import Load, discard_loads, store_batch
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
    warehouse: Warehouse, kind: str, paths: Sequence[Path], hints: Hints, *, revive: bool = True
) -> Ingested:
    """A file that cannot be read changes nothing, and spares the others."""
    done = Ingested()
    for reading in track(read_files(find_kind(kind), paths, hints), f"Loading {kind}", total=len(paths)):
        try:
            done.loads += _store(warehouse, reading, revive)
        except InputError as error:
            done.failed[reading.path] = str(error)
        if reading.companion:
            done.companions.append(reading.path)
    return done


def _store(warehouse: Warehouse, reading: Reading, revive: bool) -> list[Load]:
    loads: list[Load] = []
    try:
        for batch in reading.batches:
            if batch.rows.empty and len(batch.rejected) and not loads:
                line, reason, content = batch.rejected.iloc[0]
                raise InputError(f"None of its rows can be used. Line {line}: {reason}: {content[:200]}")
            loads.append(store_batch(warehouse, batch, revive=revive))
    except InputError:
        discard_loads(warehouse, loads)
        raise
    return loads
