"""A field's query for Google Patents Public Data on BigQuery. The user runs it there, and loads its export."""

import re
from collections.abc import Sequence
from datetime import date

_QUERY = """\
-- Google Patents Public Data, by IFI CLAIMS Patent Services and Google (CC BY 4.0).
-- Run this at https://console.cloud.google.com/bigquery and save the results as CSV or JSON.
-- It scans about 211 GiB, of the 1 TiB a month that is free.
WITH patents AS (
  SELECT publication_number, NULLIF(family_id, '-1') AS family_id, publication_date,
    NULLIF(filing_date, 0) AS filing_date, NULLIF(priority_date, 0) AS priority_date,
    (SELECT t.text FROM UNNEST(title_localized) AS t WHERE t.language = 'en' LIMIT 1) AS title,
    (SELECT t.text FROM UNNEST(abstract_localized) AS t WHERE t.language = 'en' LIMIT 1) AS abstract,
    (SELECT STRING_AGG(a.name, ';') FROM UNNEST(assignee_harmonized) AS a) AS applicants,
    (SELECT STRING_AGG(DISTINCT c.code, ';') FROM UNNEST(cpc) AS c) AS cpc_codes
  FROM `patents-public-data.patents.publications`
  WHERE country_code IN ('US', 'EP', 'WO') AND publication_date >= {since:%Y%m%d}
)
SELECT * FROM patents
WHERE abstract IS NOT NULL AND (
  {conditions}
)
"""


def field_query(groups: Sequence[Sequence[str]], keywords: Sequence[str], cpc: Sequence[str], since: date) -> str:
    """For one word of every group, any keyword, or any CPC symbol that starts as one of `cpc` does."""
    conditions = ["({})".format("\n    AND ".join(map(_holds_any, groups)))]
    conditions += [_holds_any(keywords)] if keywords else []
    conditions += [f"REGEXP_CONTAINS(cpc_codes, r'(^|;)({'|'.join(cpc)})')"] if cpc else []
    return _QUERY.format(since=since, conditions="\n  OR ".join(conditions))


def _holds_any(phrases: Sequence[str]) -> str:
    """Only letters and digits reach the query. RE2's word boundaries know only ASCII."""
    patterns = ("[^a-z0-9]?".join(re.findall(r"[^\W_]+", phrase.lower())) for phrase in phrases)
    any_of = "|".join(re.sub(r"y$", "(y|ie)", pattern) for pattern in patterns if pattern) or "$^"
    return f"REGEXP_CONTAINS(LOWER(CONCAT(title, ' ', abstract)), r'(^|[^a-z0-9])({any_of})s?([^a-z0-9]|$)')"
