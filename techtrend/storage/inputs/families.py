"""Patent families, each once, and what each load covers."""

from techtrend.storage.inputs.patents import PATENTS

_ENGLISH_WORDS = "the|and|of|with|for|is|are|to|which|by|from|that"
_FOREIGN_WORDS = (
    "und|für|zur|zum|von|mit|der|ein|eine[mnrs]?|verfahren|vorrichtung|et|pour|une?|du|des|les|dans|procédé|dispositif"
    "|de|del|para|por|una|uma|método|sistema|di|voor|een|het|werkwijze|och|för|og|ja|oraz|sposób|için|dan|untuk"
)
_LEGAL_FORMS = "inc|incorporated|corp|corporation|co|company|ltd|limited|llc|plc|gmbh|ag|sa|nv|bv|ab|oy|kk"
_PLACEHOLDER = r"(?i)^\W*(no abstract|abstract (is )?(not |un)available|not available)"
# These offices' abstracts are written in English. Most others' are machine translations.
_ENGLISH_OFFICES = "('US', 'EP', 'WO', 'GB', 'CA', 'AU')"


def _is_english(text: str) -> str:
    """SQL: Latin letters, and no more little words of other languages than of English."""

    def count(words: str) -> str:
        return f"len(regexp_extract_all(lower(left({text}, 300)), '(?:^| )(?:{words})\\b'))"

    # A letter outside ASCII takes at least one more byte, and a Chinese or Korean one two more.
    mostly_latin = f"strlen({text}) < 1.15 * length({text}) + 3 AND regexp_matches({text}, '[A-Za-z]{{3}}')"
    return f"coalesce({mostly_latin} AND {count(_FOREIGN_WORDS)} <= {count(_ENGLISH_WORDS)}, false)"


def _joined_by(key: str, members: str) -> str:
    """SQL: families that share a `key` take the lowest of their labels. One named by its source keeps its own."""
    return f"""
        SELECT * EXCLUDE (offered) REPLACE (
            CASE WHEN label ^@ '0' THEN label ELSE min(offered) OVER (PARTITION BY label) END AS label
        ) FROM (
            SELECT *, CASE WHEN {key} IS NULL THEN label ELSE min(label) OVER (PARTITION BY {key}) END AS offered
            FROM ({members})
        )
    """


# A label sorts a source's family id first, then the earliest document. The id is what follows its ninth character.
_KEYS = f"""
    SELECT patent_id,
        coalesce('0________' || family_id, '1' || strftime(publication_date, '%Y%m%d') || patent_id) AS label,
        regexp_replace(patent_id, '^([A-Z]{{2}}[A-Z]*\\d{{5,}})[A-Z]\\d?$', '\\1') AS number,
        nullif(array_to_string(list_sort(priority_numbers), ' '), '') AS priorities,
        CASE WHEN abstract IS NOT NULL THEN md5_number(concat(
            regexp_replace(lower(list_min(applicants)), '\\b({_LEGAL_FORMS})\\b|[^\\pL\\pN]', '', 'g'),
            regexp_replace(lower(abstract), '[[:punct:][:space:]]+', '', 'g')
        )) END AS wording
    FROM documents
"""

_MEMBERS = _joined_by("wording", _joined_by("priorities", _joined_by("number", _KEYS)))

FAMILIES = f"""
    WITH documents AS MATERIALIZED (
        SELECT * REPLACE (
            CASE WHEN length(abstract) >= 20 AND NOT regexp_matches(abstract, '{_PLACEHOLDER}')
            THEN abstract END AS abstract
        ) FROM ({PATENTS})
    ), members AS (
        SELECT documents.*, label, (publication_date, patent_id) AS age,
            {_is_english("abstract")} AS english_abstract, {_is_english("title")} AS english_title,
            (
                NOT english_abstract, -least(coalesce(length(abstract), 0), 300), NOT english_title,
                left(patent_id, 2) NOT IN {_ENGLISH_OFFICES}, age
            ) AS preference
        FROM documents JOIN ({_MEMBERS}) USING (patent_id)
    )
    SELECT substr(label, 10) AS family_id,
        arg_min(patent_id, preference) AS patent_id,
        arg_min(title, (NOT english_title, preference)) AS title,
        arg_min(abstract, preference) FILTER (english_abstract) AS abstract,
        min(publication_date) AS publication_date,
        min(priority_date) AS priority_date,
        coalesce(
            arg_min(applicants, (strlen(applicants[1]) > 1.5 * length(applicants[1]), age))
            FILTER (len(applicants) > 0), []
        ) AS applicants,
        list_sort(list_distinct(flatten(list(owners)))) AS owners,
        coalesce(arg_min(cpc, preference) FILTER (len(cpc) > 0), []) AS cpc,
        arg_min(url, preference) AS url,
        list_sort(list_distinct(flatten(list(load_ids)))) AS load_ids,
        list_sort(list(patent_id)) AS patent_ids,
        bool_or(english_title) AS english_title,
        bool_and(document_type IS NOT DISTINCT FROM 'design') AS design,
        bool_and(document_type IS NOT DISTINCT FROM 'grant') AS granted_only
    FROM members GROUP BY label ORDER BY publication_date, family_id
"""

COVERAGE = """
    WITH documents AS (SELECT * FROM observed.patents WHERE known_from <= $as_of),
    filers AS (
        SELECT load_id, list(applicant ORDER BY filed DESC, applicant)[:10] AS companies,
            list_sum(max(filed, 10)) / sum(filed) AS leading_share
        FROM (
            SELECT load_id, applicants[1] AS applicant, count(*) AS filed
            FROM documents WHERE len(applicants) > 0 GROUP BY ALL
        ) GROUP BY load_id
    ), spans AS (
        SELECT load_id, count(*) AS documents, min(publication_date) AS first_date, max(publication_date) AS last_date,
            bool_and(coalesce(document_type IN ('grant', 'design'), false)) AS grants_only
        FROM documents GROUP BY load_id
    )
    SELECT load_id, origin, layout, query, documents, first_date, last_date, companies, leading_share, grants_only
    FROM spans JOIN main.loads USING (load_id) LEFT JOIN filers USING (load_id) ORDER BY load_id
"""

VIEWS = {"families": FAMILIES, "coverage": COVERAGE}
