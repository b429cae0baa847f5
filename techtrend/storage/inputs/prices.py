"""Trading days, each once."""

VIEWS = {
    "prices": """
        SELECT DISTINCT ON (ticker, date) * EXCLUDE (load_id, known_from)
        FROM observed.prices WHERE known_from <= $as_of ORDER BY ticker, date, load_id DESC
    """
}
