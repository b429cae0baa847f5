"""Telling stored results apart by the kind of document that they were made from."""

from collections.abc import Sequence
from dataclasses import replace

from techtrend.core.documents import PAPERS, PATENTS
from techtrend.core.run import Run
from techtrend.core.tables.trends import TREND_WINDOWS
from techtrend.storage.results import read_results
from techtrend.storage.warehouse import Warehouse


def runs_on(warehouse: Warehouse, runs: Sequence[Run], kind: str | None) -> list[Run]:
    """Those of `runs`, oldest first, whose trends are of this kind, whether it was asked for or chosen by the run.

    With no kind, all of them, except that a scope's patents go before papers that were asked for by name.
    """
    if kind:
        newest = {_page_of(run): run for run in runs}
        pages = {page for page, run in newest.items() if _analysed(warehouse, run) == kind}
        return [run for run in runs if _page_of(run) in pages]
    if runs and runs[-1].scope.document_kind == PAPERS.name:
        twins = [run for run in runs if _page_of(_of_any_kind(run)) == _page_of(_of_any_kind(runs[-1]))]
        return runs_on(warehouse, twins, PATENTS.name) or list(runs)
    return list(runs)


def _page_of(run: Run) -> tuple[object, ...]:
    """Runs that are alike in this see the same results."""
    return run.scope, run.preset, run.live or run.as_of


def _of_any_kind(run: Run) -> Run:
    return replace(run, scope=replace(run.scope, document_kind=None))


def _analysed(warehouse: Warehouse, run: Run) -> str | None:
    windows = read_results(warehouse, TREND_WINDOWS, run)
    # A run with too few documents has no window.
    return next(iter(windows["document_kind"].fillna(PATENTS.name)), run.scope.document_kind)
