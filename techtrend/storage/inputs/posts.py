"""Posts and counts, each once.

Posts are copies if they have the same site, id and day; a copy that names no site matches any. Without an id they are
copies only if they are alike in everything and came in different loads: one file may well hold two posts with the same
day and tags. A post belongs to the largest load that has it, so that a sample takes nothing from a full export.
"""

POSTS = """
    WITH keyed AS (
        SELECT *, if(post_id IS NULL, hash(created_at, title, tags), hash(post_id, known_from)) AS post
        FROM observed.posts WHERE known_from <= $as_of
    ),
    seen AS (SELECT *, hash(post, coalesce(site, min(site) OVER (PARTITION BY post))) AS identity FROM keyed),
    numbered AS (
        SELECT *, count(*) OVER (PARTITION BY load_id) AS load_size,
            if(post_id IS NULL, row_number() OVER (PARTITION BY load_id, identity), 1) AS occurrence
        FROM seen
    )
    SELECT created_at, title, tags, post_id, site, load_id FROM numbered
    QUALIFY row_number() OVER (
        PARTITION BY identity, occurrence ORDER BY tags IS NULL, load_size DESC, load_id DESC, title, tags
    ) = 1
    ORDER BY created_at, post_id, title, tags, load_id, site
"""

# A count that was loaded before its period ended stays a count of part of it, however much later it is read.
_COUNTS = """
    SELECT date, technology, posts, last_date, site, load_id, last_date < loaded_at::DATE AS finished
    FROM observed.post_counts JOIN main.loads USING (load_id) WHERE known_from <= $as_of
"""

POST_COUNTS = f"""
    {_COUNTS} QUALIFY row_number() OVER (PARTITION BY date, last_date, technology, site ORDER BY load_id DESC) = 1
    ORDER BY date, technology, last_date, site
"""

VIEWS = {
    "posts": POSTS,
    "post_counts": POST_COUNTS,
    "post_counts_by_load": f"{_COUNTS} ORDER BY load_id, date, technology, site",
}
