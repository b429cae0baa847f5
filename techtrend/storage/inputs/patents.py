"""Patent documents, each once. Copies are merged field by field, so a poorer one never hides a richer one."""


def _best_text(column: str, then: str) -> str:
    """Text in Latin letters before any other, since the analysis reads English."""
    latin = f"strlen({column}::VARCHAR) < 1.2 * length({column}::VARCHAR)"
    return f"arg_max({column}, ({latin}, {then}, {column})) AS {column}"


_ENGLISH = r"regexp_matches(abstract, '(?i)\b(the|and|with)\b')"

PATENTS = rf"""
    WITH seen AS NOT MATERIALIZED (SELECT * FROM observed.patents WHERE known_from <= $as_of),
    numbered AS (
        SELECT DISTINCT patent_id, publication_date, regexp_replace(patent_id, '(\d[A-Z]??)[A-Z]\d?$', '\1') AS number
        FROM seen
    ),
    -- A number without a kind code is the document of that number and date. In the US, of any date.
    completed AS (
        SELECT bare.patent_id, bare.publication_date, min(whole.patent_id) AS whole_id
        FROM numbered AS bare JOIN numbered AS whole ON whole.number = bare.patent_id
        WHERE whole.number <> whole.patent_id
            AND (whole.publication_date = bare.publication_date OR bare.patent_id LIKE 'US%')
        GROUP BY ALL
    ),
    copies AS NOT MATERIALIZED (
        SELECT seen.* REPLACE (coalesce(whole_id, patent_id) AS patent_id)
        FROM seen LEFT JOIN completed USING (patent_id, publication_date)
    ),
    copied AS (SELECT patent_id FROM copies GROUP BY patent_id HAVING count(*) > 1)
    SELECT * EXCLUDE (load_id, known_from), [load_id] AS load_ids FROM copies ANTI JOIN copied USING (patent_id)
    UNION ALL BY NAME
    SELECT
        patent_id,
        min(family_id) AS family_id,
        {_best_text("title", "title <> upper(title), length(title)")},
        {_best_text("abstract", f"{_ENGLISH}, length(abstract)")},
        min(priority_date) AS priority_date,
        min(publication_date) AS publication_date,
        {_best_text("applicants", "len(applicants)")},
        arg_max(cpc, (len(cpc), cpc)) AS cpc,
        {_best_text("owners", "len(owners)")},
        arg_max(priority_numbers, (len(priority_numbers), priority_numbers)) AS priority_numbers,
        min(document_type) AS document_type,
        min(url) AS url,
        min(filing_date) AS filing_date,
        list_sort(list(DISTINCT load_id)) AS load_ids
    FROM copies SEMI JOIN copied USING (patent_id) GROUP BY patent_id
    ORDER BY patent_id
"""

VIEWS = {"patents": PATENTS}
