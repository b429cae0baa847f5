"""Patent families, each once, and what each load covers."""

from techtrend.core.legal_forms import LEGAL_FORM_PATTERN
from techtrend.storage.inputs.merging import Merge, merged
from techtrend.storage.inputs.patents import PATENTS

_ENGLISH_WORDS = "the|and|of|with|for|is|are|to|which|by|from|that"
_FOREIGN_WORDS = (
    "und|für|zur|zum|von|mit|der|ein|eine[mnrs]?|verfahren|vorrichtung|et|pour|une?|du|des|les|dans|procédé|dispositif"
    "|de|del|para|por|una|uma|método|sistema|di|voor|een|het|werkwijze|och|för|og|ja|oraz|sposób|için|dan|untuk"
)
_PLACEHOLDER = r"(?i)^\W*(no abstract|abstract (is )?(not |un)available|not available)"
# These offices' abstracts are written in English. Most others' are machine translations.
_ENGLISH_OFFICES = "('US', 'EP', 'WO', 'GB', 'CA', 'AU')"
# A family is alive while any member is.
_IN_FORCE = "('active', 'alive', 'granted', 'patented', 'pending')"


def is_english(text: str) -> str:
    """SQL: Latin letters, and no more little words of other languages than of English."""

    foreign, english = (
        f"lower(left({text}, 300)), '(?:^| )(?:{words})\\b'" for words in (_FOREIGN_WORDS, _ENGLISH_WORDS)
    )
    # A letter outside ASCII takes at least one more byte, and a Chinese or Korean one two more.
    mostly_latin = f"strlen({text}) < 1.15 * length({text}) + 3 AND regexp_matches({text}, '[A-Za-z]{{3}}')"
    # Counting is slow, and most texts have no foreign word at all.
    counted = f"len(regexp_extract_all({foreign})) <= len(regexp_extract_all({english}))"
    return f"coalesce({mostly_latin} AND CASE WHEN regexp_matches({foreign}) THEN {counted} ELSE true END, false)"


def _letters(text: str) -> str:
    """SQL: in lower case, without spaces and punctuation. Taking the spaces out first spares the pattern most work."""
    return f"regexp_replace(lower(replace({text}, ' ', '')), '[[:punct:][:space:]]+', '', 'g')"


def _end(side: str) -> str:
    """SQL: the first or last twelve of an abstract's `_letters`, which nearly always lie within forty characters."""
    near, whole = (f"{side}({_letters(text)}, 12)" for text in (f"{side}(abstract, 40)", "abstract"))
    return f"coalesce(CASE WHEN length({near}) = 12 THEN {near} END, {whole})"


_FILER = f"regexp_replace(lower(list_min(applicants)), '\\b({LEGAL_FORM_PATTERN})\\b|[^\\pL\\pN]', '', 'g')"
# Reading every abstract through is slow. Only those that begin and end alike can have the same wording.
_ENDS = f"CASE WHEN abstract IS NOT NULL THEN hash(concat({_FILER}, {_end('left')}, {_end('right')})) END"

# A label sorts a source's family id first, then the earliest document. The id is what follows its ninth character.
_NAMED = "0________"
_KEYS = f"""
    SELECT patent_id, family_ids,
        coalesce('{_NAMED}' || family_id, '1' || strftime(publication_date, '%Y%m%d') || patent_id) AS label,
        regexp_replace(patent_id, '^([A-Z]{{2}}[A-Z]*\\d{{5,}})[A-Z]\\d?$', '\\1') AS number,
        nullif(array_to_string(list_sort(priority_numbers), ' '), '') AS priorities,
        CASE WHEN ends IN (SELECT ends FROM documents GROUP BY ends HAVING count(*) > 1)
            THEN md5_number(concat('w', {_FILER}, {_letters("abstract")})) END AS wording
    FROM documents
"""

# Documents that share a number, their priorities or their wording are linked, and a family is a connected component.
# Two families that a source has named stay apart, unless one document bears both names; unnamed ones join them.
_LABELS = f"""
    WITH RECURSIVE keyed AS MATERIALIZED ({_KEYS}),
    links AS MATERIALIZED (
        SELECT label, min(label) FILTER (label ^@ '0') OVER sharing AS named,
            min(label) FILTER (label ^@ '1') OVER sharing AS unnamed
        FROM (
            SELECT label, unnest([md5_number('n' || number), md5_number('p' || priorities), wording]) AS shared
            FROM keyed
        ) WHERE shared IS NOT NULL WINDOW sharing AS (PARTITION BY shared)
    ),
    pairs AS (
        SELECT label AS one, unnamed AS other FROM links WHERE label ^@ '1'
        UNION SELECT label, '{_NAMED}' || unnest(family_ids) FROM keyed WHERE len(family_ids) > 1
    ),
    edges AS MATERIALIZED (FROM pairs WHERE one <> other UNION SELECT other, one FROM pairs WHERE one <> other),
    -- Only a label that is lower than all its neighbours spreads, and only to higher ones.
    reached(label, root) AS (
        SELECT one, one FROM edges GROUP BY one HAVING min(other) > one
        UNION SELECT other, root FROM reached JOIN edges ON one = label WHERE root < other
    ),
    components AS MATERIALIZED (SELECT label, min(root) AS root FROM reached GROUP BY label),
    adopted AS (
        SELECT coalesce(own.root, links.label) AS root, min(coalesce(other.root, named)) AS named
        FROM links LEFT JOIN components AS own USING (label) LEFT JOIN components AS other ON other.label = named
        WHERE links.label ^@ '1' AND named IS NOT NULL GROUP BY ALL
    )
    SELECT patent_id, coalesce(named, components.root, label) AS label
    FROM keyed LEFT JOIN components USING (label) LEFT JOIN adopted ON adopted.root = coalesce(components.root, label)
"""

_MEMBERS = f"""
    SELECT documents.*, label, alone, (publication_date, patent_id) AS age,
        nullif(regexp_extract(patent_id, '^[A-Z]{{2}}'), '') AS office,
        coalesce(list_has_all(inventor_applicants, applicants), false) AS by_inventors,
        {is_english("abstract")} AS english_abstract, {is_english("title")} AS english_title,
        (
            NOT english_abstract, -least(coalesce(length(abstract), 0), 300), NOT english_title,
            left(patent_id, 2) NOT IN {_ENGLISH_OFFICES}, age
        ) AS preference
    FROM documents JOIN labels USING (patent_id)
"""


def _family(merge: Merge) -> str:
    by, united = merge.by, merge.united
    filers_first = "by_inventors, strlen(applicants[1]) > 1.5 * length(applicants[1]), age"
    priority_country = by("arg_min", "member.priority_country", "priority_date, age")
    return f"""
        substr(label, 10) AS family_id,
        {by("arg_min", "patent_id", "preference")} AS patent_id,
        {by("arg_min", "title", "NOT english_title, title LIKE '%…', preference")} AS title,
        {by("arg_min", "abstract", "preference", where="english_abstract")} AS abstract,
        {by("min", "publication_date")} AS publication_date,
        {by("min", "priority_date")} AS priority_date,
        coalesce({by("arg_min", "applicants", filers_first, where="len(applicants) > 0")}, []) AS applicants,
        {united("owners")} AS owners,
        coalesce({by("arg_min", "cpc", "preference", where="len(cpc) > 0")}, []) AS cpc,
        {by("arg_min", "url", "preference")} AS url,
        {united("load_ids")} AS load_ids,
        list_sort({merge.all("patent_id")}) AS patent_ids,
        {by("bool_or", "english_title")} AS english_title,
        {by("bool_and", "document_type IS NOT DISTINCT FROM 'design'")} AS design,
        {by("bool_and", "document_type IS NOT DISTINCT FROM 'grant'")} AS granted_only,
        {by("max", "cited_by")} AS cited_by,
        {by("max", "family_size")} AS family_size,
        {by("arg_max", "legal_status", f"legal_status IN {_IN_FORCE}, age")} AS legal_status,
        {priority_country} AS priority_country,
        {united("family_countries")} AS family_countries,
        if({by("bool_or", "inventor_applicants IS NOT NULL")}, {united("inventor_applicants")}, NULL)
            AS inventor_applicants,
        coalesce({priority_country}, {by("arg_min", "office", "age")}) AS first_country,
        list_sort(list_distinct({merge.all("office")} || flatten({merge.all("member.family_countries")}))) AS countries,
        list_sort(list_distinct({merge.all("member.applicants", where="len(member.applicants) > 0")}))
            AS member_applicants
    """


FAMILIES = f"""
    WITH documents AS MATERIALIZED (
        SELECT *, {_ENDS} AS ends FROM (
            SELECT * REPLACE (
                CASE WHEN length(abstract) >= 20 AND NOT regexp_matches(abstract, '{_PLACEHOLDER}')
                THEN abstract END AS abstract
            ) FROM ({PATENTS})
        )
    ),
    labels AS MATERIALIZED (SELECT *, count(*) OVER (PARTITION BY label) = 1 AS alone FROM ({_LABELS}))
    {merged(_family, _MEMBERS, "label")}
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

VIEWS = {"families": f"FROM ({FAMILIES}) ORDER BY publication_date, family_id"}
