"""Writing the brief from stored results."""

import re
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from techtrend.core.files import replacing
from techtrend.core.home import Home
from techtrend.core.scope import Scope
from techtrend.core.settings import load_settings
from techtrend.report.render import render_html, render_markdown
from techtrend.report.results import Results
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.brief.results import gather_results, newest_run
from techtrend.tasks.runtime.context import Context


class WrittenBrief(NamedTuple):
    path: Path
    results: Results
    """What it shows, so that its summary needs no second reading of the warehouse."""

    def summary(self) -> str:
        return render_markdown(self.results)


def write_brief(context: Context) -> WrittenBrief:
    with context.step("brief"):
        return save_page(context, newest=True)


def brief_text(context: Context) -> str:
    """The first screen as Markdown, with outside text escaped."""
    return render_markdown(gather_results(context))


def stored_context(home: Home, *, as_of: date | None, preset: str | None, scope: Scope) -> Context:
    """The context of a run that has ended, for showing its results again. No new run is recorded."""
    run = newest_run(home, as_of=as_of, preset=preset, scope=scope)
    return Context(home, load_settings(home).under(run.preset), Warehouse(home), run)


def save_page(context: Context, *, newest: bool) -> WrittenBrief:
    """`newest` is false for a page of a day that was asked for by date, which must not displace today's."""
    run, folder, results = context.run, context.home.reports, gather_results(context)
    page = render_html(results).encode()
    path = _keep_brief(context, page, ".html")
    latest = folder / f"{file_stem('latest', context.field or '')}.html"
    # Someone who only ever ranks `--all` has no default brief, and would be left with their first for good.
    stands_in = not context.field and not any(folder.glob("brief-????-??-??-run*.html"))
    if not latest.exists() or (
        newest and run.live and run.preset == "default" and (run.scope.is_standing or stands_in)
    ):
        _write(latest, page)
    return WrittenBrief(path, results)


def save_workbook(context: Context) -> Path:
    from techtrend.report.office.workbook import render_workbook

    results = gather_results(context)
    return _keep_brief(context, render_workbook(results, context.documents(results.kind)), ".xlsx")


def save_slides(context: Context) -> Path:
    from techtrend.report.office.slides import render_slides

    return _keep_brief(context, render_slides(gather_results(context)), ".pptx")


def _keep_brief(context: Context, content: bytes, suffix: str) -> Path:
    run = context.run
    marks = [mark for mark in (run.scope.label, run.preset) if mark != "default"]
    return keep_file(
        context.home.reports, file_stem("brief", f"{run.as_of}", *marks, f"run{run.run_id}"), content, suffix
    )


def file_stem(*parts: str) -> str:
    return "-".join(re.sub(r"\W+", "-", part)[:40].strip("-") for part in parts if part)


def keep_file(folder: Path, stem: str, page: bytes, suffix: str = ".html") -> Path:
    """The same page again is the same file. A different one, as after an upgrade, gets a new name."""
    paths = (folder / f"{stem}{f'-{copy}' if copy > 1 else ''}{suffix}" for copy in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == page)
    if not path.exists():
        _write(path, page)
    return path


def _write(path: Path, page: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(page)
