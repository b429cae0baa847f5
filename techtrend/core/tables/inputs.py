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
        Column("title", "VARCHAR", "plain text", required=True),
        Column("abstract", "VARCHAR", "plain text"),
        Column("priority_date", "DATE", "the earliest priority claimed"),
        Column("publication_date", "DATE", "when this document became public", required=True),
        Column("applicants", "VARCHAR[]", "as the source spells them"),
        Column("cpc", "VARCHAR[]", "CPC symbols such as G06N3/08, in the source's order"),
        Column("owners", "VARCHAR[]", "as the source spells them"),
        Column("priority_numbers", "VARCHAR[]", "normalised and sorted"),
        Column("document_type", "VARCHAR", "application, grant, design or other"),
        Column("url", "VARCHAR", "the document's page at its source"),
        Column("filing_date", "DATE", "when this document's application was filed"),
    ),
    known_from="publication_date",
)
