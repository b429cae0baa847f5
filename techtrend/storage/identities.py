"""For each kind of input, what makes two stored rows the same row."""

from dataclasses import dataclass

from techtrend.core.tables import Table


@dataclass(frozen=True)
class Identity:
    """Each key is a list of SQL expressions over the table's columns."""

    key: str
    unmended: tuple[str, ...] = ()
    """What stays when someone mends a part of the key, such as a story's address when its title is mended."""
    weak: str | None = None
    """The same, but shared by unrelated rows, so it counts only where most of the file is unchanged."""
    later_wins: bool = True
    """Of two sources that differ, the view shows the later load. Otherwise it merges the best of both."""
    corrected_in_view: bool = False
    """The view chooses between a file's versions of a row, since it has a use for the older one too."""


_IDENTITIES = {
    "news": Identity(
        "title_key, known_from",
        ("coalesce(url_key, title_key)",),
        weak="published_at, url_key",
        later_wins=False,
    ),
    "prices": Identity(
        "ticker, date",
        ("ticker, open, close, volume", "date, open, close, volume"),
        corrected_in_view=True,
    ),
    "patents": Identity(
        "patent_id",
        ("title, abstract, publication_date, applicants",),
        later_wins=False,
        corrected_in_view=True,
    ),
    # Not by id, since any table may number its rows from 1.
    "papers": Identity(
        "title, published, doi",
        ("coalesce(doi, title)", "title, abstract", "coalesce(abstract, title), published"),
        weak="paper_id, published",
        later_wins=False,
    ),
    "earnings": Identity(
        "ticker, last_day(period_end_date - 15)",
        ("period_end_date, reported_date, eps",),
        weak="ticker, eps",
        corrected_in_view=True,
    ),
    "macro": Identity("series, date, release_date", weak="series, value", corrected_in_view=True),
    "tweets": Identity("created_at, ticker, text", ("text",), weak="created_at, ticker"),
    "posts": Identity(
        "site, known_from, coalesce(post_id, concat(created_at, title, tags::VARCHAR))",
        ("coalesce(title, post_id, created_at::VARCHAR)",),
        weak="site, coalesce(post_id, created_at::VARCHAR)",
    ),
    # The count is part of the key, since files that name no site may be of different ones.
    "post_counts": Identity("site, date, technology, posts", weak="site, date, technology", corrected_in_view=True),
}


def identity_of(table: Table) -> Identity:
    """A kind that is not listed is known by its required columns."""
    required = ", ".join(f'"{column.name}"' for column in table.columns if column.required)
    return _IDENTITIES.get(table.name) or Identity(required, later_wins=False)
