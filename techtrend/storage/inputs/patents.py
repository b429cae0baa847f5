"""Patent documents, each once.

A file's later version corrects its earlier one in every column that it has. Copies from different sources are then
merged field by field, so a poorer one never hides a richer one.
"""

from techtrend.core.tables.inputs import PATENTS as TABLE

_ENGLISH = r"regexp_matches(abstract, '(?i)\b(the|and|with)\b')"
# An export gives these as of its own day, so they are known only from the day of the load.
_PRESENT_DAY = ("owners", "cited_by", "family_size", "legal_status", "family_countries")
_CORRECTABLE = [name for name in TABLE.column_names if name not in ("patent_id", "publication_date")]


def _best_text(column: str, then: str) -> str:
    """Text in Latin letters before any other, since the analysis reads English."""
    latin = f"strlen({column}::VARCHAR) < 1.2 * length({column}::VARCHAR)"
    return f"arg_max({column}, ({latin}, {then}, {column})) AS {column}"


def _united(column: str, order: str) -> str:
    """SQL: the items of all the group's lists, each once, in the order in which they first come."""
    items = f"flatten(list({column} ORDER BY {order}) FILTER ({column} IS NOT NULL))"
    # A lambda may hold no aggregate, so the list is handed to it as the one element of another.
    once = "list_filter(items, lambda item, number: list_position(items, item) = number)"
    return f"list_transform([{items}], lambda items: {once})[1] AS {column}"


def _filled(column: str) -> str:
    return f"{column}::VARCHAR <> '[]'"


# An empty cell corrects too, but not in a column that the file lacks, nor where the same bytes were only read again,
# perhaps without their companion files. Corrections hold on every date: a replay must not see the wrong row.
_CORRECTED = f"""
    WITH files AS (
        SELECT load_id, origin, load_id = min(load_id) OVER (PARTITION BY origin, file_hash) AS changed
        FROM main.loads WHERE kind = 'patents' AND file_hash IS NOT NULL AND undone_at IS NULL
        QUALIFY count(*) OVER (PARTITION BY origin) > 1
    ),
    versions AS (
        SELECT
            load_id, origin, {", ".join(f"bool_or(changed AND {_filled(name)}) AS has_{name}" for name in _CORRECTABLE)}
        FROM observed.patents JOIN files USING (load_id) GROUP BY load_id, origin
    ),
    last_words AS (
        SELECT patent_id, origin, arg_min(publication_date, (-load_id, publication_date)) AS published,
            {", ".join(f"max(load_id) FILTER (has_{name} OR {_filled(name)}) AS last_{name}" for name in _CORRECTABLE)}
        FROM observed.patents JOIN versions USING (load_id)
        GROUP BY patent_id, origin HAVING min(load_id) < max(load_id)
    )
    SELECT patent_id, load_id, stored.rowid AS place, coalesce(published, publication_date) AS publication_date,
        {", ".join(f"if(load_id < last_{name}, NULL, {name}) AS {name}" for name in _CORRECTABLE)}
    FROM observed.patents AS stored LEFT JOIN files USING (load_id) LEFT JOIN last_words USING (patent_id, origin)
"""

PATENTS = rf"""
    WITH seen AS NOT MATERIALIZED (
        SELECT * EXCLUDE (loaded_on) REPLACE (
            {", ".join(f"if(loaded_on <= $as_of, {name}, NULL) AS {name}" for name in _PRESENT_DAY)}
        )
        FROM ({_CORRECTED}) LEFT JOIN (SELECT load_id, loaded_at::DATE AS loaded_on FROM main.loads) USING (load_id)
        WHERE publication_date <= $as_of
    ),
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
    copies AS MATERIALIZED (
        SELECT seen.* REPLACE (coalesce(whole_id, patent_id) AS patent_id)
        FROM seen LEFT JOIN completed USING (patent_id, publication_date)
    ),
    copied AS (SELECT patent_id FROM copies GROUP BY patent_id HAVING count(*) > 1),
    -- One file's rows add up. Two sources spell a name differently, so of theirs the better list is taken.
    repeated AS (
        SELECT patent_id, load_id, {_united("applicants", "place")}, {_united("owners", "place")}
        FROM copies SEMI JOIN copied USING (patent_id) GROUP BY patent_id, load_id
    ),
    merged AS (
        SELECT copies.* REPLACE (repeated.applicants AS applicants, repeated.owners AS owners)
        FROM copies JOIN repeated USING (patent_id, load_id)
    )
    SELECT {", ".join(TABLE.column_names)}, [load_id] AS load_ids, list_distinct([family_id]) AS family_ids
    FROM copies ANTI JOIN copied USING (patent_id)
    UNION ALL BY NAME
    SELECT
        patent_id,
        min(family_id) AS family_id,
        {_best_text("title", "title NOT LIKE '%…', title <> upper(title), length(title)")},
        {_best_text("abstract", f"{_ENGLISH}, length(abstract)")},
        min(priority_date) AS priority_date,
        min(publication_date) AS publication_date,
        {_best_text("applicants", "len(applicants)")},
        {_united("cpc", "len(cpc) DESC, cpc DESC")},
        {_best_text("owners", "len(owners)")},
        arg_max(priority_numbers, (len(priority_numbers), priority_numbers)) AS priority_numbers,
        min(document_type) AS document_type,
        min(url) AS url,
        min(filing_date) AS filing_date,
        max(cited_by) AS cited_by,
        max(family_size) AS family_size,
        arg_max(legal_status, (load_id, legal_status)) AS legal_status,
        min(priority_country) AS priority_country,
        {_united("family_countries", "family_countries")},
        {_united("inventor_applicants", "inventor_applicants")},
        list_sort(list_distinct(list(load_id))) AS load_ids,
        list_sort(list_distinct(list(merged.family_id))) AS family_ids
    FROM merged GROUP BY patent_id
"""

VIEWS = {"patents": f"FROM ({PATENTS}) ORDER BY patent_id"}
