"""Patent families as rows of the `documents` view."""

from techtrend.core.documents import PATENTS, Outcome
from techtrend.storage.inputs.families import COVERAGE, FAMILIES

DOCUMENTS = {
    PATENTS: f"""
        SELECT family_id AS document_id, patent_id AS source_id, patent_ids AS source_ids, cpc AS classes,
            applicants AS filers, if(design, '{Outcome.DESIGN}', NULL) AS left_out,
            false AS dated_by_year, 1::DOUBLE AS weight,
            * EXCLUDE (family_id, patent_id, patent_ids, cpc, applicants, design)
        FROM ({FAMILIES}) ORDER BY publication_date, document_id
    """
}

LOAD_COVERAGE = {PATENTS: COVERAGE}
