"""What the next-day models read besides prices, as it was observed."""

from techtrend.core.tables import Column, Table

LABELS = ("negative", "neutral", "positive")

TWEETS = Table(
    "tweets",
    "observed",
    "one post about one share",
    (
        Column("created_at", "TIMESTAMP", "UTC; null in a file of examples"),
        Column("ticker", "VARCHAR", "Yahoo's symbol; where it is null, the $cashtags in the text count"),
        Column("text", "VARCHAR", "plain text", required=True),
        Column("label", "VARCHAR", "negative, neutral or positive, where someone has judged it"),
    ),
    known_from="coalesce(created_at::DATE, DATE '0001-01-01')",
)

MACRO = Table(
    "macro",
    "observed",
    "one release of one period of an economic series",
    (
        Column("series", "VARCHAR", "FRED's id, or ISM_MAN_PMI or ISM_NONMAN_NMI", required=True),
        Column("date", "DATE", "the period, as the source dates it: FRED gives its first day", required=True),
        Column("value", "DOUBLE", "in the series' own unit", required=True),
        Column("release_date", "DATE", "when this value became public"),
        Column("release_basis", "VARCHAR", "stated by the source, or assumed from the series' usual delay"),
    ),
    known_from="release_date",
)

EARNINGS = Table(
    "earnings",
    "observed",
    "one company's earnings per share in one quarter",
    (
        Column("ticker", "VARCHAR", "Yahoo's symbol", required=True),
        Column("period_end_date", "DATE", "the quarter's last day", required=True),
        Column("reported_date", "DATE", "when it was announced or filed"),
        Column("eps", "DOUBLE", "diluted, and restated for the splits that the source knew of", required=True),
        Column("estimated_eps", "DOUBLE", "what analysts expected"),
    ),
    # No quarter is reported before it is over. An annual report is due within 90 days.
    known_from="if(reported_date > period_end_date, reported_date, period_end_date + 90)",
)
