"""Scientific papers, as they were observed."""

from techtrend.core.tables import Column, Table

PAPERS = Table(
    "papers",
    "observed",
    "one record of a scientific paper; authors are never stored",
    (
        Column("paper_id", "VARCHAR", "the source's id"),
        Column("title", "VARCHAR", "plain text", required=True),
        Column("published", "DATE", "the day, or the last day of the month or year that is known", required=True),
        Column("date_precision", "VARCHAR", "day, month or year"),
        Column("abstract", "VARCHAR", "plain text, without its copyright line"),
        Column("venue", "VARCHAR", "the journal or conference"),
        Column("affiliations", "VARCHAR[]", "the authors' organisations, without departments or addresses"),
        Column("doi", "VARCHAR", "in lower case, such as 10.1000/abc"),
        Column("url", "VARCHAR", "the paper's page at its source"),
        Column("categories", "VARCHAR[]", "arXiv's, such as cs.LG"),
        Column("cited_by", "INTEGER", "citing works, on the day of the export"),
        Column("company_affiliations", "VARCHAR[]", "those of the affiliations that the source lists as companies"),
        Column("sample", "VARCHAR", "the search and span of dates from which it was drawn at random"),
        Column("sampled_from", "INTEGER", "how many papers that search found in that span"),
        Column("harvest", "VARCHAR", "the bulk download that it is part of; it is analysed once that is complete"),
    ),
    known_from="published",
)
