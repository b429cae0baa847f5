"""Showing stored results as the brief."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Literal

from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.core.scope import document_scope
from techtrend.tasks.brief.page import brief_text, save_page, save_slides, save_workbook, stored_context
from techtrend.tasks.runtime.context import parse_date


def brief(
    *,
    format: Literal["html", "md", "xlsx", "pptx"] = "html",
    home: str | Path | None = None,
    as_of: date | str | None = None,
    preset: str | None = None,
    field: str | None = None,
    companies: Sequence[str] | str = (),
    all: bool = False,
    documents: str | None = None,
) -> Path | str:
    """The newest stored results that match: the path of their page, workbook or slides or, for "md", text.

    Nothing is computed. `companies`, `all` and `documents` pick the results of `trends` with the same arguments.
    """
    if format not in ("html", "md", "xlsx", "pptx"):
        raise InputError(f"There is no format '{format}'. Choose html, md, xlsx or pptx.")
    scope = replace(document_scope(companies, all, documents=documents), field=field or None)
    context = stored_context(Home.locate(home), as_of=parse_date(as_of), preset=preset, scope=scope)
    if format in ("xlsx", "pptx"):
        return save_workbook(context) if format == "xlsx" else save_slides(context)
    return brief_text(context) if format == "md" else save_page(context, newest=as_of is None).path
