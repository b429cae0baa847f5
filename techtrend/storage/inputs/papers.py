"""Papers, each once. Copies are those with one DOI or, where that does not settle it, one title and year."""

from techtrend.core.documents import PAPERS as KIND
from techtrend.core.documents import Outcome
from techtrend.storage.inputs.families import is_english
from techtrend.storage.inputs.merging import Merge, merged

_TITLE_KEY = r"concat(regexp_replace(strip_accents(lower(title)), '[^\pL\pN]+', '', 'g'), ' ', year(published))"
# arXiv gives preprints DOIs of its own, which must not keep them apart from the journal's version.
_OWN_DOI = "if(doi ^@ '10.48550/', NULL, doi)"

# A paper stands for (papers found) / (papers drawn) of its sample, on any date: that is its chance of being drawn.
_WEIGHTS = """
    SELECT sample, greatest(arg_max(sampled_from, load_id) / count(DISTINCT paper_id), 1) AS weight
    FROM observed.papers WHERE sample IS NOT NULL GROUP BY sample
"""

# Worked out on the few columns that it needs, since a window copies every column of its rows.
_WORK_OF_ROW = f"""
    SELECT place, work, count(*) OVER (PARTITION BY work) = 1 AS alone FROM (
        SELECT place, coalesce(
            {_OWN_DOI},
            CASE WHEN min({_OWN_DOI}) OVER same_title = max({_OWN_DOI}) OVER same_title
                THEN min({_OWN_DOI}) OVER same_title END,
            min(doi) FILTER (doi ^@ '10.48550/') OVER same_title,
            title_key
        ) AS work
        FROM (SELECT rowid AS place, doi, {_TITLE_KEY} AS title_key FROM observed.papers WHERE known_from <= $as_of)
        WINDOW same_title AS (PARTITION BY title_key)
    )
"""

_COPIES = f"""
    SELECT *, harvest IS NULL OR harvest IN (SELECT name FROM main.watermarks) AS usable
    FROM observed.papers AS stored JOIN works ON stored.rowid = place LEFT JOIN ({_WEIGHTS}) USING (sample)
    LEFT JOIN (SELECT load_id, loaded_at FROM main.loads) USING (load_id)
"""


def _work(merge: Merge) -> str:
    by, united = merge.by, merge.united
    fullest = "len(affiliations), length(affiliations::VARCHAR), affiliations"
    return f"""
        work, {by("min", "load_id")} AS first_load,
        coalesce({by("arg_min", "paper_id", "load_id, paper_id")}, {by("min", "doi")}, 'paper-' || left(md5(work), 12))
            AS own_id,
        {by("arg_max", "title", "title <> upper(title), length(title), title")} AS title,
        {by("min", "published")} AS published,
        {by("arg_min", "date_precision", "published, date_precision")} AS date_precision,
        {by("arg_max", "abstract", "length(abstract), abstract")} AS abstract,
        {by("arg_max", "venue", "venue <> 'arXiv', venue <> upper(venue), length(venue), venue")} AS venue,
        coalesce({by("arg_max", "affiliations", fullest)}, []) AS affiliations,
        coalesce({by("min", _OWN_DOI)}, {by("min", "doi")}) AS doi,
        {by("min", "url")} AS url,
        {united("categories")} AS categories,
        {by("max", "cited_by", where="loaded_at::DATE <= $as_of")} AS cited_by,
        {united("company_affiliations")} AS company_affiliations,
        coalesce({by("min", "coalesce(weight, 1)", where="usable")}, 1)::DOUBLE AS weight,
        {by("bool_or", "usable")} AS usable,
        {merge.distinct("coalesce(sample, harvest)")} AS found_by,
        {merge.distinct("paper_id")} AS paper_ids,
        {merge.distinct("load_id")} AS load_ids
    """


_WORKS = f"WITH works AS MATERIALIZED ({_WORK_OF_ROW}) {merged(_work, _COPIES, 'work')}"

# Two tables may both number their rows from 1. The paper that was loaded first keeps the id.
_IDENTIFIED = f"""
    SELECT if(
        row_number() OVER (PARTITION BY own_id ORDER BY first_load, work) = 1,
        own_id, own_id || '-' || left(md5(work), 8)
    ) AS paper_id, * EXCLUDE (work, first_load, own_id)
    FROM ({_WORKS})
"""

VIEWS = {"papers": f"SELECT * EXCLUDE (usable) FROM ({_IDENTIFIED}) ORDER BY published, paper_id"}

DOCUMENTS = {
    KIND: f"""
        SELECT paper_id AS document_id, paper_id AS source_id, list_sort(list_distinct([paper_id] || paper_ids))
            AS source_ids, title, {is_english("title")} AS english_title,
            if(length(abstract) >= 20 AND {is_english("abstract")}, abstract, NULL) AS abstract,
            published AS publication_date, NULL::DATE AS priority_date,
            date_precision = 'year' AS dated_by_year, weight,
            affiliations AS filers, company_affiliations AS company_filers, []::VARCHAR[] AS owners,
            categories AS classes, coalesce('https://doi.org/' || doi, url) AS url, load_ids, venue, cited_by, found_by,
            if(usable, NULL, '{Outcome.UNFINISHED}') AS left_out
        FROM ({_IDENTIFIED}) ORDER BY publication_date, document_id
    """
}

LOAD_COVERAGE = {
    KIND: """
        SELECT load_id, origin, layout, query, count(*) AS documents, min(published) AS first_date,
            max(published) AS last_date, false AS grants_only
        FROM observed.papers JOIN main.loads USING (load_id) WHERE known_from <= $as_of GROUP BY ALL
    """
}
