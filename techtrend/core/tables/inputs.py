"""The three inputs of the main chain, as they were observed."""

from techtrend.core.tables import Column, Table

NEWS = Table(
    "news",
    "observed",
    "one story",
    (
        Column("published_at", "TIMESTAMP", "UTC", required=True),
        Column("title", "VARCHAR", "the headline", required=True),
        Column("url", "VARCHAR", "where the story is"),
        Column("summary", "VARCHAR", "plain text"),
        Column("source", "VARCHAR", "the feed or outlet"),
        Column("title_key", "UBIGINT", "a hash of the title's letters and digits, by which copies are found"),
        Column("url_key", "UBIGINT", "a hash of the address without its tracking; null for a site's front page"),
    ),
    known_from="published_at::DATE",
)

PRICES = Table(
    "prices",
    "observed",
    "one share's trading day",
    (
        Column("ticker", "VARCHAR", "Yahoo's symbol", required=True),
        Column("date", "DATE", "in the exchange's time zone", required=True),
        Column("open", "DOUBLE", "in the listing's currency"),
        Column("high", "DOUBLE", "in the listing's currency"),
        Column("low", "DOUBLE", "in the listing's currency"),
        Column("close", "DOUBLE", "in the listing's currency", required=True),
        Column("adj_close", "DOUBLE", "the close adjusted for dividends too"),
        Column("volume", "DOUBLE", "shares traded"),
        Column("split_ratio", "DOUBLE", "new shares for an old one from this day: 1 if no split, null if not stated"),
    ),
    known_from="date",
)

PATENTS = Table(
    "patents",
    "observed",
    "one published patent document",
    (
        Column("patent_id", "VARCHAR", "country, number and kind code, without separators", required=True),
        Column("family_id", "VARCHAR", "the source's simple-family id"),
        Column("title", "VARCHAR", "plain text; for want of one, the abstract's first words and …", required=True),
        Column("abstract", "VARCHAR", "plain text"),
        Column("priority_date", "DATE", "the earliest priority claimed"),
        Column("publication_date", "DATE", "when this document became public", required=True),
        Column("applicants", "VARCHAR[]", "as the source spells them"),
        Column("cpc", "VARCHAR[]", "symbols such as G06N3/08, in the source's order; IPC if it has no CPC"),
        Column("owners", "VARCHAR[]", "as the source spells them"),
        Column("priority_numbers", "VARCHAR[]", "normalised and sorted"),
        Column("document_type", "VARCHAR", "application, grant, design or other"),
        Column("url", "VARCHAR", "the document's page at its source"),
        Column("filing_date", "DATE", "when this document's application was filed"),
        Column("cited_by", "INTEGER", "patents that cited it, on the day of the export"),
        Column("family_size", "INTEGER", "documents in its family, on the day of the export"),
        Column("legal_status", "VARCHAR", "the source's word in lower case, on the day of the export"),
        Column("priority_country", "VARCHAR", "the office of the earliest priority, in two letters"),
        Column("family_countries", "VARCHAR[]", "the offices of its family's members, on the day of the export"),
        Column("inventor_applicants", "VARCHAR[]", "applicants and owners who are inventors too; null if not known"),
    ),
    known_from="publication_date",
)
