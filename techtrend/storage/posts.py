"""Posts as of a date, summed up in the warehouse: a large site's would not fit in memory."""

from collections.abc import Sequence
from datetime import date

import pandas as pd

from techtrend.core.tables.posts import ALL_POSTS
from techtrend.storage.inputs import input_query
from techtrend.storage.warehouse import Warehouse

PIECE = "load_id || ' ' || ifnull(site, '')"
"""One site's rows in one load: the unit from which data sets are put together."""
_MOST_TAGS = 5000
_NEARLY_ALL_TAGGED = 0.999
_QUANTILES = "[0.1, 0.3, 0.5, 0.7, 0.9]"


def has_posts(warehouse: Warehouse) -> bool:
    return not warehouse.frame("SELECT 1 FROM loads WHERE kind LIKE 'post%' AND undone_at IS NULL LIMIT 1").empty


def read_pieces(warehouse: Warehouse, as_of: date) -> pd.DataFrame:
    """What is known of each piece of dated posts."""
    return warehouse.frame(f"""
        SELECT {PIECE} AS piece, load_id, origin, layout, site, count(*) AS posts,
            min(created_at) AS first, max(created_at) AS last, bool_or(created_at <> created_at::DATE) AS timed,
            quantile_disc(epoch(created_at), {_QUANTILES}) AS times,
            quantile_disc(try_cast(post_id AS BIGINT), {_QUANTILES}) AS ids
        FROM ({input_query("posts", as_of)}) JOIN loads USING (load_id) WHERE created_at IS NOT NULL
        GROUP BY ALL ORDER BY first, piece
    """)


def count_tags(warehouse: Warehouse, as_of: date, period: str, wanted: Sequence[str]) -> pd.DataFrame:
    """Posts by piece, period and tag, with the total as one more tag. Only the `wanted` tags may be rare."""
    query = f"""
        WITH tagged AS (
            SELECT {PIECE} AS piece, date_trunc($period, created_at) AS date,
                unnest(list_append(ifnull(tags, []), '{ALL_POSTS}')) AS technology
            FROM ({input_query("posts", as_of)}) WHERE created_at IS NOT NULL
        ),
        counted AS (SELECT piece, date, technology, count(*) AS posts FROM tagged GROUP BY ALL)
        SELECT * FROM counted WHERE technology IN $wanted OR technology IN (
            SELECT technology FROM counted GROUP BY ALL ORDER BY sum(posts) DESC, technology LIMIT {_MOST_TAGS}
        )
    """
    return warehouse.frame(query, {"period": period, "wanted": [ALL_POSTS, *wanted]})


def read_counts(warehouse: Warehouse, as_of: date) -> pd.DataFrame:
    """Every load's counts: files that name no site may be of different ones, which only their numbers can tell."""
    return warehouse.frame(f"""
        SELECT {PIECE} AS piece, load_id, origin, layout, site, date, last_date, technology, posts, finished
        FROM ({input_query("post_counts_by_load", as_of)}) JOIN loads USING (load_id) ORDER BY load_id, date, technology
    """)


def read_untagged(warehouse: Warehouse, as_of: date) -> pd.DataFrame:
    """The posts to label. A few strays in a tagged export move no share, and are not worth minutes of training."""
    return warehouse.frame(f"""
        SELECT created_at, title, {PIECE} AS piece FROM ({input_query("posts", as_of)})
        WHERE tags IS NULL AND load_id IN (
            SELECT load_id FROM observed.posts WHERE known_from <= DATE '{as_of}'
            GROUP BY load_id HAVING count(tags) < {_NEARLY_ALL_TAGGED} * count(*)
        )
        ORDER BY created_at, title, piece
    """)


def read_tagged_titles(warehouse: Warehouse, as_of: date, most: int) -> pd.DataFrame:
    """The undated, which are there only to be learned from, and then the newest."""
    return warehouse.frame(f"""
        SELECT title, tags FROM ({input_query("posts", as_of)}) WHERE title IS NOT NULL AND tags IS NOT NULL
        ORDER BY created_at DESC NULLS FIRST, md5(title), tags LIMIT {most}
    """)
