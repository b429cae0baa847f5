"""Stories, each once."""

VIEWS = {
    "news": """
        SELECT DISTINCT ON (published_at, title) published_at, title, url, summary, source
        FROM observed.news WHERE known_from <= $as_of ORDER BY published_at, title, url, summary, source
    """
}
