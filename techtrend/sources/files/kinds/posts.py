"""Posts and counts of them: plain tables, and Stack Exchange's query exports, data dump and saved API replies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import InputError
from techtrend.core.tables.posts import ALL_POSTS, POST_COUNTS, POSTS
from techtrend.sources.files.dates import is_dated
from techtrend.sources.files.documents import dig
from techtrend.sources.files.headings import column_advice
from techtrend.sources.files.layout import Layout, fold
from techtrend.sources.files.post_values import as_tags, counted_spans, site_names, sites_in
from techtrend.sources.files.replies.stack_exchange import api_questions, dump_questions
from techtrend.sources.files.rows import cells_of, check_rows
from techtrend.sources.files.sheet import Hints, Kind, Sheet
from techtrend.sources.files.source import Source
from techtrend.sources.files.values import as_text, as_value, gather, holds, items_of, replace

API, DUMP, QUERY_TOOL = "stack-exchange-api", "stack-exchange-dump", "stack-exchange-query"
_TAG = ("tag", "tag name", "technology", "language", "label", "topic")
_POST = {
    "created_at": ("creation date", "created", "created utc", "published at", "timestamp", "datetime", "date", "time"),
    "title": ("question title", "question", "text"),
    "tags": _TAG,
    "post_id": ("question id", "id"),
    "post_type": ("post type id",),
    "url": ("link",),
}
_DATE = ("day", "week", "month", "m", "year month", "period", "creation date", "created at")
_COUNT = (
    *("count", "counts", "questions", "n", "total", "cnt", "question count", "post count", "tag count"),
    *(f"{many} {what}" for many in ("n", "num", "number of", "total") for what in ("posts", "questions")),
)
_COUNTS = {"date": _DATE, "technology": (*_TAG, "tags"), "posts": _COUNT, "year": ()}
_NAMES_OF_TOTAL = ("all", "total", "all posts", "all questions", "*")
_NO_TECHNOLOGIES = ("id", "note", "notes", "remark", "remarks", "comment", "comments")
_WHOLE_NUMBER = r"^(\d[\d, ]*(\.0+)?|\d{1,3}([.'\pZ]\d{3})+)$"

_WIDE = Layout("table", POST_COUNTS, {"date": _DATE}, needs=("date",), whole=True)
_LAYOUTS = [
    Layout("table", POSTS, needs=(), marks=("patent_id",), refusal="It holds patents, not posts. Check the kind."),
    Layout(QUERY_TOOL, POSTS, _POST, needs=("title",), marks=("CreationDate",)),
    Layout("table", POSTS, _POST, needs=("title",)),
    # The query tool gives a COUNT(*) no heading.
    Layout(QUERY_TOOL, POST_COUNTS, _COUNTS | {"posts": (*_COUNT, "")}, marks=("TagName",)),
    Layout("table", POST_COUNTS, _COUNTS),
    Layout(QUERY_TOOL, POSTS, _POST, needs=("tags",), marks=("CreationDate",)),
    Layout("table", POSTS, _POST, needs=("created_at", "tags")),
    _WIDE,
]


def question_batch(items: Sequence[Any], origin: str, site: str | None = None) -> Batch:
    return check_rows(KIND, Layout(API, POSTS, constants={"site": site} if site else {}), api_questions(items), origin)


def count_batch(counts: Sequence[Mapping[str, Any]], origin: str) -> Batch:
    return check_rows(KIND, Layout(API, POST_COUNTS), counts, origin)


def _saved_reply(source: Source, hints: Hints) -> list[Batch] | None:
    items = dig(source.json, "items")
    if isinstance(items, list) and (dig(items, 0, "question_id") or "quota_max" in source.json):
        return [question_batch(items, source.origin)]
    return None


def _dump(source: Source, hints: Hints) -> Iterator[Batch] | None:
    if not source.opening.startswith("<") or "<posts" not in source.opening:
        return None
    # A dump names its site only in its folder or archive.
    sites = sites_in(pd.Series([source.origin])).dropna()
    layout = Layout(DUMP, POSTS, constants={"site": sites.iloc[0]} if len(sites) else {})
    return (check_rows(KIND, layout, block, source.origin) for block in dump_questions(source.chunks()))


def _prepare(sheet: Sheet) -> None:
    if sheet.layout == _WIDE:
        sheet.cells = _stacked(sheet)
    if sheet.layout.table is POSTS:
        # Answers and tag wikis are no fault of the file, and no demand either.
        sheet.cells = sheet.cells[
            as_value(cells_of(sheet, "post_type")).str.lower().fillna("1").isin(["1", "question"])
        ]
        # pandas writes the id 5 as 5.0 once one is missing, and a post is known again by its id.
        ids = replace(as_value(cells_of(sheet, "post_id")), r"^(\d+)\.0+$", r"\1")
        sheet.cells = sheet.cells.assign(tags=as_tags(cells_of(sheet, "tags")), post_id=ids)
    elif "year" in sheet.cells and holds(months := as_text(sheet.cells["date"]), r"^\d\d?$").all():
        sheet.cells["date"] = as_text(sheet.cells["year"]) + "-" + months.str.zfill(2) + "-01"
    elif not is_dated(sheet.cells["date"]):
        sheet.cells["date"] = replace(as_text(sheet.cells["date"]), r"^(\d{4})[-/](\d\d?)$", r"\1-\2-01")
    sheet.cells["site"] = site_names(as_value(cells_of(sheet, "site")).fillna(sites_in(cells_of(sheet, "url"))))


def _stacked(sheet: Sheet) -> pd.DataFrame:
    """From a column of dates and a column for each technology, or for the total, to a row for each count."""
    assert sheet.grid is not None
    places = sheet.layout.positions(sheet.headings)
    others = {places["date"], places.get("site")}
    columns = {name: as_value(sheet.grid[at]) for at, name in enumerate(sheet.headings) if name and at not in others}
    columns = {name: cells for name, cells in columns.items() if fold(name) not in _NO_TECHNOLOGIES}
    whole = [holds(cells.dropna(), _WHOLE_NUMBER).mean() for cells in columns.values()]
    if not columns or any(share < 0.5 for share in whole):
        raise InputError(
            "It has no column for title or tags, nor for technology and posts. "
            + column_advice("title", sheet.headings)
        )
    sheet.used |= {sheet.headings.index(name) for name in columns}
    total = Layout("table", POST_COUNTS, _COUNTS).positions(sheet.headings).get("posts")
    names = {name: ALL_POSTS if sheet.headings.index(name) == total else name for name in columns}
    parts = [
        sheet.cells.assign(technology=names[name], posts=cells)[cells.notna() | (names[name] == ALL_POSTS)]
        for name, cells in columns.items()
    ]
    return pd.concat(parts, ignore_index=True)


def _check(sheet: Sheet) -> None:
    if sheet.layout.table is POSTS:
        _check_posts(sheet)
    else:
        _check_counts(sheet)


def _check_posts(sheet: Sheet) -> None:
    sheet.reject(sheet.cells["title"].isna() & sheet.cells["tags"].isna(), "no title or tags")
    sheet.reject(sheet.cells["title"].isna() & sheet.cells["created_at"].isna(), "no title or created_at")
    cells = sheet.cells
    identity = ["post_id", "created_at", "title", "site"]
    repeated = cells.duplicated(identity) & cells["post_id"].notna()
    if repeated.any():
        # A query that joins posts to their tags has a row for each tag.
        first = cells.index.to_series().groupby([cells[name] for name in identity], dropna=False).transform("min")
        first = first.where(cells["post_id"].notna(), cells.index.to_series())
        tags = items_of(cells["tags"])
        sheet.cells = cells[~repeated].assign(tags=gather(tags.set_axis(first[tags.index]), cells.index[~repeated]))


def _check_counts(sheet: Sheet) -> None:
    sheet.reject((sheet.cells["posts"] % 1 != 0) | ~sheet.cells["posts"].between(0, 1e12), "posts is not a count")
    technology = sheet.cells["technology"].str.lower().str.strip("<>|")
    first, last = counted_spans(sheet.cells["date"])
    stated = sheet.cells["last_date"].notna()
    sheet.cells = sheet.cells.assign(
        technology=technology.mask(technology.isin(_NAMES_OF_TOTAL), ALL_POSTS),
        date=sheet.cells["date"].where(stated, first),
        last_date=sheet.cells["last_date"].fillna(last),
    )
    days = (sheet.cells["last_date"] - sheet.cells["date"]).dt.days + 1
    sheet.reject(~days.isin([1, 7, 28, 29, 30, 31]), "it counts no day, week or month")
    key = ["date", "technology", "site"]
    sheet.cells = sheet.cells.drop_duplicates([*key, "posts"])
    sheet.reject(sheet.cells.duplicated(key), "a second, different count of that technology and date")


KIND = Kind(_LAYOUTS, formats=[_dump, _saved_reply], prepare=_prepare, check=_check)
