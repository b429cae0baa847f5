"""Papers, each once. Copies are those with one DOI or, where that does not settle it, one title and year."""

from techtrend.core.documents import PAPERS as KIND
from techtrend.core.documents import Outcome
from techtrend.storage.inputs.families import is_english

_TITLE_KEY = r"concat(regexp_replace(strip_accents(lower(title)), '[^\pL\pN]+', '', 'g'), ' ', year(published))"
# arXiv gives preprints DOIs of its own, which must not keep them apart from the journal's version.
_OWN_DOI = "if(doi ^@ '10.48550/', NULL, doi)"

# A paper stands for (papers found) / (papers drawn) of its sample, on any date: that is its chance of being drawn.
_WEIGHTS = """
    SELECT sample, greatest(arg_max(sampled_from, load_id) / count(DISTINCT paper_id), 1) AS weight
    FROM observed.papers WHERE sample IS NOT NULL GROUP BY sample
"""

_COPIES = f"""
    SELECT *, coalesce(
        {_OWN_DOI},
        CASE WHEN min({_OWN_DOI}) OVER same_title = max({_OWN_DOI}) OVER same_title
            THEN min({_OWN_DOI}) OVER same_title END,
        doi_of_preprint,
        title_key
    ) AS work
    FROM (
        SELECT *, min(doi) FILTER (doi ^@ '10.48550/') OVER (PARTITION BY title_key) AS doi_of_preprint
        FROM (SELECT *, {_TITLE_KEY} AS title_key FROM observed.papers WHERE known_from <= $as_of)
    )
    WINDOW same_title AS (PARTITION BY title_key)
"""

_WORKS = f"""
    SELECT work, min(load_id) AS first_load,
        coalesce(arg_min(paper_id, (load_id, paper_id)), min(doi), 'paper-' || left(md5(work), 12)) AS own_id,
        arg_max(title, (title <> upper(title), length(title), title)) AS title,
        min(published) AS published,
        arg_min(date_precision, (published, date_precision)) AS date_precision,
        arg_max(abstract, (length(abstract), abstract)) AS abstract,
        arg_max(venue, (venue <> 'arXiv', venue <> upper(venue), length(venue), venue)) AS venue,
        coalesce(arg_max(affiliations, (len(affiliations), length(affiliations::VARCHAR), affiliations)), [])
            AS affiliations,
        coalesce(min({_OWN_DOI}), min(doi)) AS doi,
        min(url) AS url,
        list_sort(list_distinct(flatten(list(categories)))) AS categories,
        max(cited_by) FILTER (loaded_at::DATE <= $as_of) AS cited_by,
        list_sort(list_distinct(flatten(list(company_affiliations)))) AS company_affiliations,
        coalesce(min(coalesce(weight, 1)) FILTER (usable), 1)::DOUBLE AS weight,
        bool_or(usable) AS usable,
        list_sort(list_distinct(list(coalesce(sample, harvest)))) AS found_by,
        list_sort(list_distinct(list(paper_id))) AS paper_ids,
        list_sort(list_distinct(list(load_id))) AS load_ids
    FROM (
        SELECT *, harvest IS NULL OR harvest IN (SELECT name FROM main.watermarks) AS usable
        FROM ({_COPIES}) LEFT JOIN ({_WEIGHTS}) USING (sample)
        LEFT JOIN (SELECT load_id, loaded_at FROM main.loads) USING (load_id)
    ) GROUP BY work
"""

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
