"""Which feed each fetched story came from."""

VIEWS = {
    "feed_stories": """
        SELECT DISTINCT query AS feed, title FROM observed.news JOIN main.loads USING (load_id)
        WHERE known_from <= $as_of AND query IS NOT NULL ORDER BY feed, title
    """
}
