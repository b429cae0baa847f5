"""Loading what was dropped into the inbox."""

from pathlib import Path

from techtrend.core.home import KINDS, Home
from techtrend.core.notice import Notice
from techtrend.sources.files.sheet import Hints
from techtrend.sources.files.source import files_under
from techtrend.storage.inbox import read_inbox_files, read_with_options, record_inbox_files, undone_origins
from techtrend.storage.loads import Load
from techtrend.tasks.ingest.files import file_hash, load_files, unreadable
from techtrend.tasks.runtime.context import Context


def load_inbox(context: Context) -> list[Load]:
    """Load the files that are new or changed. One that cannot be read is reported by every run until it is mended."""
    loads: list[Load] = []
    with context.step("inbox") as step:
        known = read_inbox_files(context.warehouse)
        for kind in KINDS:
            loads += _load_folder(context, kind, known, step.notices)
        step.notices += _misplaced(context.home)
        step.notices += [
            Notice(
                "warning",
                Path(load.origin).name,
                f"{load.rows_rejected:,} rows of {Path(load.origin).name} were rejected. See `rejected_rows`.",
            )
            for load in loads
            if load.rows_rejected
        ]
        step.notices += [Notice("warning", None, note) for load in loads for note in load.notes]
    return loads


def _misplaced(home: Home) -> list[Notice]:
    """A file's folder tells its kind, so one in the inbox itself, or in another folder there, cannot be loaded."""
    inbox = home.root / "inbox"
    if not inbox.is_dir():
        return []
    stray = (path for path in files_under(inbox) if not _has_kind(home, inbox / path.relative_to(inbox).parts[0]))
    advice = f"Move it into the inbox's folder for its kind: {', '.join(KINDS)}."
    return [unreadable(path.relative_to(home.root), advice) for path in stray]


def _has_kind(home: Home, folder: Path) -> bool:
    """Asks the disk, since some take "Patents" for "patents"."""
    return any(home.inbox(kind).exists() and home.inbox(kind).samefile(folder) for kind in KINDS)


def _load_folder(context: Context, kind: str, known: dict[str, tuple[str, bool]], notices: list[Notice]) -> list[Load]:
    folder, by_hand = context.home.inbox(kind), read_with_options(context.warehouse)
    names = {
        path: ascii(path.relative_to(context.home.root).as_posix())[1:-1]
        for path in files_under(folder)
        # Reading such a file again, without its options, would replace the right reading.
        if path.is_file() and not (str(path) in by_hand and by_hand[str(path)] == file_hash(path))
    }
    # Stamped before reading, so that a file that is still being copied in is read again by the next run.
    stamps = {path: _stamp(path) for path in names}
    changed = [path for path, name in names.items() if name not in known or known[name][0] != stamps[path]]
    if not changed:
        return []
    companions = [path for path, name in names.items() if path not in changed and known[name][1]]
    done = load_files(context.warehouse, kind, changed + companions, Hints(), asked_for=False)
    loads = done.loads
    if set(done.companions) & set(changed) and len(changed) + len(companions) < len(names):
        # A new companion may complete files that were loaded earlier.
        undone = undone_origins(context.warehouse)
        kept = [path for path in names if path in changed or str(path) not in undone]
        done = load_files(context.warehouse, kind, kept, Hints(), asked_for=False)
        loads += [load for load in done.loads if not load.repeated]
    # Notices go into the brief, which is sent on, so they name no folder outside the home.
    notices += [
        unreadable(path.relative_to(context.home.root), error) for path, error in done.failed.items() if path in changed
    ]
    if read := [path for path in changed if path not in done.failed]:
        record_inbox_files(context.warehouse, {names[path]: (stamps[path], path in done.companions) for path in read})
    return loads


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
