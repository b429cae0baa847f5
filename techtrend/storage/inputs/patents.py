"""Patent documents, each once."""

PATENTS = """
    SELECT DISTINCT ON (patent_id) * EXCLUDE (load_id, known_from),
        list_sort(list(load_id) OVER (PARTITION BY patent_id)) AS load_ids
    FROM observed.patents WHERE known_from <= $as_of ORDER BY patent_id, length(abstract) DESC, load_id
"""

VIEWS = {"patents": PATENTS}
