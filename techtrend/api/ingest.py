"""Loading inputs, and withdrawing a load."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from techtrend.core.documents import PATENTS
from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.scope import document_scope
from techtrend.sources.files.reader import find_kind
from techtrend.sources.files.sheet import Hints
from techtrend.sources.files.source import files_under
from techtrend.storage.loads import Load, undo_load
from techtrend.storage.publish import writing
from techtrend.tasks.ingest.files import Ingested, load_files
from techtrend.tasks.runtime.locks import taking_turn


def ingest(
    kind: str,
    *paths: str | Path,
    ticker: str | None = None,
    day_first: bool | None = None,
    decimal_comma: bool | None = None,
    columns: Mapping[str, str] | None = None,
    field: str | None = None,
    companies: Sequence[str] | str = (),
    offline: bool | None = None,
    home: str | Path | None = None,
) -> Ingested:
    """Load files and folders of one kind or, with no path, fetch that kind from its services.

    `columns` gives a file's own heading for any of our columns, as in {"title": "Story name"}.
    Of files of patents, `companies` keeps only theirs, and `field` keeps only its part of the USPTO's weekly files.
    A file that cannot be read becomes an error among the notices. If none can be read, that is an InputError.
    """
    find_kind(kind)
    names = document_scope(companies, everyone=False).companies if companies else ()
    if names and not (paths and kind == PATENTS.name):
        raise InputError("--company narrows files of patents: `ingest patents PATH --company NAME`.")
    if not paths:
        if columns:
            raise InputError(f"--column names a heading in a file. Name the files to load: `ingest {kind} PATH`.")
        if ticker:
            raise InputError(
                f"--ticker names the share in a file. To fetch {ticker}, add its company to the watchlist."
            )
        from techtrend.tasks.chain import notices_of
        from techtrend.tasks.ingest.fetch import fetch
        from techtrend.tasks.runtime.context import open_run

        # In turn with the runs, or both would spend the same quota and the same allowance for X.
        with taking_turn(Home.locate(home)), open_run("ingest", offline=offline, home=home, field=field) as context:
            if context.settings.offline:
                raise InputError(f"Offline, nothing can be fetched. Name the files to load: `ingest {kind} PATH`.")
            return Ingested(fetch(context, kind), fetch_notices=notices_of(context))
    files = list(dict.fromkeys(file for path in paths for file in _files(Path(path).expanduser())))
    hints = Hints(ticker, day_first, decimal_comma, dict(columns or {}))
    if kind == PATENTS.name and (field or names):
        from techtrend.tasks.ingest.narrowing import narrowing
        from techtrend.tasks.runtime.context import reading

        settings = reading(even_if_empty=True, home=home, field=field).settings
        hints = replace(hints, narrow=narrowing(settings, field, names))
    with writing(Home.locate(home)) as warehouse:
        done = load_files(warehouse, kind, files, hints)
    if done.notices and not done.loads:
        raise InputError("\n".join(notice.message for notice in done.notices))
    return done


def undo(load_id: int, *, home: str | Path | None = None) -> Load:
    """Withdraw the rows of one load. Results that rested on them are marked as outdated until the next run."""
    with writing(Home.locate(home)) as warehouse:
        return undo_load(warehouse, load_id)


def _files(path: Path) -> list[Path]:
    if not path.is_file() and not path.is_dir():
        raise InputError(f"There is no file or folder {path}. Check the name; a pipe must be saved to a file first.")
    if not (files := files_under(path.absolute())):
        raise InputError(f"{path} holds no data files, such as .csv, .xlsx, .parquet, .json or .xml.")
    return files
