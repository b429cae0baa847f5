"""Files of one kind, to batches."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.home import KINDS
from techtrend.sources.files.headings import column_advice
from techtrend.sources.files.rows import finish, prepare
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import sources_in
from techtrend.sources.files.table import read_sheets
from techtrend.sources.files.tickers import OneShare


@dataclass(frozen=True)
class Reading:
    path: Path
    batches: Iterable[Batch]
    """May be lazy. Going through it raises InputError if the file cannot be used."""
    companion: bool = False
    """The file has no batches of its own: its columns went into those of the others."""


def find_kind(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(f"There is no kind '{name}'. Choose one of: {', '.join(KINDS)}.")
    kind: Kind = importlib.import_module(f"techtrend.sources.files.kinds.{name}").KIND
    return kind


def read_files(kind: Kind, paths: Sequence[Path], hints: Hints) -> Iterator[Reading]:
    """One reading for each path. Go through its batches before asking for the next."""
    names = dict.fromkeys(name for layout in kind.layouts if not layout.refusal for name in layout.names)
    if unknown := [name for name in hints.columns if name not in names]:
        raise InputError(
            f"This kind has no column '{unknown[0]}'. In --column NAME=HEADING, NAME is one of: {', '.join(names)}."
        )
    hints = replace(hints, among_others=len(paths) > 1)
    if kind.join is None:
        readings: Iterator[Reading] = (Reading(path, _finished(kind, _contents(kind, path, hints))) for path in paths)
    else:
        readings = _read_together(kind, kind.join, paths, hints)
    share = OneShare(hints.ticker)

    def stamped(batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            share.check(batch)
            yield replace(hints.narrow(batch) if hints.narrow else batch, options=hints.text)

    return (replace(reading, batches=stamped(reading.batches)) for reading in readings)


def _contents(kind: Kind, path: Path, hints: Hints) -> Iterator[Batch | Sheet]:
    sources = sources_in(path)
    hints = replace(hints, among_others=hints.among_others or len(sources) > 1)
    for source in sources:
        try:
            found = next((batches for read in kind.formats if (batches := read(source, hints)) is not None), None)
            if found is None:
                yield from (prepare(kind, sheet) for sheet in read_sheets(source, kind.layouts, hints))
            else:
                yield from found
        except InputError as error:
            raise InputError(f"{source.member}: {error}") if source.member else error from None


def _finished(kind: Kind, contents: Iterable[Batch | Sheet]) -> Iterator[Batch]:
    return (content if isinstance(content, Batch) else finish(kind, content) for content in contents)


def _read_together(
    kind: Kind, join: Callable[[Sheet, Sheet], bool], paths: Sequence[Path], hints: Hints
) -> Iterator[Reading]:
    """Every file is opened before any row is checked, since a companion may come after the file that it completes."""
    mains: dict[Path, list[Batch | Sheet]] = {}
    companions: list[tuple[Path, Sheet]] = []
    for path in paths:
        try:
            for content in list(_contents(kind, path, hints)):
                if isinstance(content, Sheet) and content.layout.companion:
                    companions.append((path, content))
                else:
                    mains.setdefault(path, []).append(content)
        except InputError as error:
            yield Reading(path, _failing(error))
        # No companion adds to a finished batch, and years of weekly files would not fit in memory together.
        if path in mains and all(isinstance(content, Batch) for content in mains[path]):
            yield Reading(path, _finished(kind, mains.pop(path)))
    used: set[Path] = set()

    def completed(contents: Iterable[Batch | Sheet]) -> Iterator[Batch | Sheet]:
        for content in contents:
            for path, companion in companions:
                if isinstance(content, Sheet) and join(content, companion):
                    used.add(path)
                    content.rejected += [
                        (line, f"in {companion.name}: {why}", row) for line, why, row in companion.rejected
                    ]
                    companion.rejected.clear()
            yield content

    for path, contents in mains.items():
        yield Reading(path, _finished(kind, completed(contents)))
    for path, companion in dict(companions).items():
        if path not in mains:
            yield Reading(path, () if path in used else _failing(_alone(companion)), companion=True)


def _alone(companion: Sheet) -> InputError:
    required = [column.name for column in companion.layout.table.columns if column.required]
    missing = [name for name in required if name not in companion.cells]
    return InputError(
        f"It has no column for {' or '.join(missing)}. Add that, or load it in one command with the file that it"
        f" completes. {column_advice(missing[0], companion.headings)}"
    )


def _failing(error: InputError) -> Iterator[Batch]:
    """Raises only when it is gone through, as a file that fails halfway does."""
    yield from ()
    raise error
