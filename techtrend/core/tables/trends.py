"""Patent trends, the evidence behind each, and the record of past calls."""

from techtrend.core.tables import Column, Table
from techtrend.core.tables.findings import COUNTS, FORECAST, SHARES

_TREND_ID = Column("trend_id", "VARCHAR", "lasts from one live run to the next", required=True)
_FAMILY_ID = Column("family_id", "VARCHAR", "a row of `families`", required=True, analysed_as="document_id")
_P_NEW_HIGH, *_GROWTH = FORECAST

TRENDS = Table(
    "trends",
    "computed",
    "one technology: a cluster of patent families and their key phrases",
    (
        _TREND_ID,
        Column("rank", "INTEGER", "1 has the highest chance of a new high; null if muted"),
        Column("name", "VARCHAR", "from its phrases, or from edits.toml", required=True),
        Column("families", "INTEGER", "all its families, of any date", required=True, analysed_as="documents"),
        Column("share", "DOUBLE", "of the families in scope published in the recent window; 0.08 is 8%"),
        *_GROWTH,
        Column("status", "VARCHAR", "rising, fading, steady, unclear, too little evidence, or muted", required=True),
        Column(
            "recent_families", "INTEGER", "its families published in the recent window", analysed_as="recent_documents"
        ),
        Column("past_growth", "DOUBLE", "measured: its share in the last year over the two before, less 1"),
        Column("seed_agreement", "DOUBLE", "the fraction of other seeds' clusterings in which it moves the same way"),
        Column("evidence", "VARCHAR", "strong, moderate or weak"),
        Column("caveat", "VARCHAR", "plain sentences on what limits the evidence, such as resting on one load"),
        Column("first_seen", "DATE", "the first publication among its core families"),
        Column("filers", "INTEGER", "how many different companies have a family in it"),
        Column("companies", "VARCHAR[]", "its leading filers, the largest first"),
        Column("key_phrases", "VARCHAR[]", "the most telling first"),
        Column(
            "top_cpc", "VARCHAR[]", "its commonest CPC main groups; evidence, never an input", analysed_as="top_classes"
        ),
        Column("headlines", "INTEGER", "headlines on it in the last year"),
        Column("news_growth", "DOUBLE", "its share of headlines in the last year over the year before, less 1"),
        Column("reading", "VARCHAR", "both rising, talk only, quiet building, both fading, or no clear signal"),
        *COUNTS,
        *SHARES,
        Column("mixed", "BOOLEAN", "true if no name fits most of its recent documents"),
        Column("sentence", "VARCHAR", "the measured change that `status` describes, in counts and shares"),
        _P_NEW_HIGH,
    ),
    key=("trend_id",),
)

TREND_WINDOWS = Table(
    "trend_windows",
    "computed",
    "the one set of dates and counts on which a run's trends rest",
    (
        Column("first_date", "DATE", "the earliest publication in scope"),
        Column("recent_start", "DATE", "the first day of the recent window"),
        Column("data_end", "DATE", "the last publication in scope; windows end here, not on the as-of date"),
        Column("families", "INTEGER", "families in trends", analysed_as="documents"),
        Column("recent_families", "INTEGER", "those published in the recent window", analysed_as="recent_documents"),
        Column("grants_only", "BOOLEAN", "true if no application is loaded, so that filings show years late"),
        Column("method", "VARCHAR", "a hash of the settings that shape the clusters"),
        Column("choices", "VARCHAR", "a hash of the other settings that bear on trends, and of the edits"),
        Column("document_kind", "VARCHAR", "patents or papers: what was analysed"),
        Column("period_before_start", "DATE", "the first day of the earlier of the two periods that are compared"),
        Column("period_recent_start", "DATE", "the first day of the recent period"),
        Column("period_end", "DATE", "the last day of the recent period"),
        Column("documents_before", "INTEGER", "documents of the earlier period, in loads that cover both"),
        Column("documents_recent", "INTEGER", "the same for the recent period"),
        Column(
            "overall_growth", "DOUBLE", "of all documents from one period to the next; null where coverage hides it"
        ),
        Column("documents_needed", "INTEGER", "where it is too thin to judge, about how many to export; else null"),
        Column("titles_only", "BOOLEAN", "true if abstracts start or stop, so that only titles were read"),
        Column("clustered_with", "VARCHAR", "a hash of the settings, edits and code that made the clusters and names"),
        Column("changed_since_clustered", "INTEGER", "documents added, removed or changed since; a stray counts 5"),
    ),
)

TREND_PATENTS = Table(
    "trend_patents",
    "computed",
    "one patent family, in its one trend",
    (
        _TREND_ID,
        _FAMILY_ID,
        Column("company", "VARCHAR", "its first applicant, rolled up to a company"),
        Column("closeness", "DOUBLE", "cosine to the trend's centre; the highest are its representative patents"),
        Column("title", "VARCHAR", "as it stood on the as-of date"),
        Column("publication_date", "DATE", "the family's first publication"),
        Column("url", "VARCHAR", "its page at the source"),
        Column("patent_id", "VARCHAR", "the member whose text was read", analysed_as="source_id"),
        Column("cpc", "VARCHAR[]", "its CPC symbols", analysed_as="classes"),
        Column("companies", "VARCHAR[]", "every co-applicant, rolled up"),
        Column("cluster_id", "VARCHAR", "its row of `trend_clusters`"),
        Column("subtopic_id", "VARCHAR", "its row of `subtopics`, if its trend has parts"),
        Column("period", "VARCHAR", "before or recent, if it is among the compared documents"),
    ),
    key=("family_id",),
)

TREND_CLUSTERS = Table(
    "trend_clusters",
    "computed",
    "one cluster as it was found, before it was merged or renamed",
    (
        Column("cluster_id", "VARCHAR", "the same as its trend's id unless it was merged", required=True),
        _TREND_ID,
        Column("name", "VARCHAR", "from its phrases", required=True),
        Column("twin_id", "VARCHAR", "the near-twin cluster whose trend it joined, with no edit"),
        Column("key_phrases", "VARCHAR[]", "its own, the best first"),
    ),
    key=("cluster_id",),
)

PATENT_PHRASES = Table(
    "patent_phrases",
    "computed",
    "one key phrase of one family",
    (
        _FAMILY_ID,
        Column("phrase", "VARCHAR", "singular, with the acronyms that the patents define spelled out", required=True),
        Column("rank", "INTEGER", "1 is the best", required=True),
    ),
    key=("family_id", "rank"),
)

TREND_SERIES = Table(
    "trend_series",
    "computed",
    "one trend in one calendar year",
    (
        _TREND_ID,
        Column("period_start", "DATE", "the first day", required=True),
        Column("period_end", "DATE", "the last day", required=True),
        Column("families", "INTEGER", "its families first published then", required=True, analysed_as="documents"),
        Column(
            "all_families",
            "INTEGER",
            "all families in scope first published then",
            required=True,
            analysed_as="all_documents",
        ),
        Column("share", "DOUBLE", "with the mix of loads held fixed, so not always families / all_families"),
        Column("complete", "BOOLEAN", "false if the period is not yet fully published or loaded", required=True),
    ),
    key=("trend_id", "period_start"),
)

TREND_NEWS = Table(
    "trend_news",
    "computed",
    "the news on one trend in one quarter, counted back from the last headline",
    (
        _TREND_ID,
        Column("period_start", "DATE", "the first day", required=True),
        Column("headlines", "INTEGER", "headlines that hold one of its key phrases", required=True),
        Column("all_headlines", "INTEGER", "all headlines in scope; 0 means that the period is missing", required=True),
    ),
    key=("trend_id", "period_start"),
)

TREND_HEADLINES = Table(
    "trend_headlines",
    "computed",
    "one headline of the last year on one trend",
    (
        _TREND_ID,
        Column("published_at", "TIMESTAMP", "UTC", required=True),
        Column("title", "VARCHAR", "the headline", required=True),
        Column("url", "VARCHAR", "where the story is"),
        Column("phrase", "VARCHAR", "the key phrase that it holds"),
    ),
)

COMPANY_TRENDS = Table(
    "company_trends",
    "computed",
    "one company in one trend in which it has a family",
    (
        Column("company", "VARCHAR", "subsidiaries and spellings rolled up; every co-applicant counts", required=True),
        _TREND_ID,
        Column("families", "INTEGER", "its families in the trend, of any date", required=True, analysed_as="documents"),
        Column(
            "recent_families",
            "INTEGER",
            "those published in the recent window",
            required=True,
            analysed_as="recent_documents",
        ),
        Column("portfolio_share", "DOUBLE", "their share of the company's families in the recent window"),
        Column("share_change", "DOUBLE", "that share less the window before's; null if it had no families in either"),
        Column("first_seen", "DATE", "its first publication in the trend"),
    ),
    key=("company", "trend_id"),
)

COMPANY_PATENTS = Table(
    "company_patents",
    "computed",
    "one company that was selected, named or on the watchlist",
    (
        Column("company", "VARCHAR", "as in `company_signals`", required=True),
        Column(
            "families",
            "INTEGER",
            "its families that are public and loaded; 0 is 'no patents loaded'",
            required=True,
            analysed_as="documents",
        ),
        Column(
            "families_in_trends", "INTEGER", "those that were used", required=True, analysed_as="documents_in_trends"
        ),
        Column("last_publication", "DATE", "its newest family"),
    ),
    key=("company",),
)

TREND_CHANGES = Table(
    "trend_changes",
    "computed",
    "one change since the previous live run; a first run and a replay have none",
    (
        _TREND_ID,
        Column("name", "VARCHAR", "its name now, or its last one", required=True),
        Column("change", "VARCHAR", "new, rising, fading, merged, split or gone", required=True),
        Column("other_trend_id", "VARCHAR", "the trend that it merged into or split from"),
        Column("detail", "VARCHAR", "a plain sentence"),
        Column("cause", "VARCHAR", "data, or settings if those or the edits differ from the previous run's"),
        Column("since_date", "DATE", "the previous run's as-of date"),
    ),
)

PHRASE_MAP = Table(
    "phrase_map",
    "computed",
    "one key phrase, placed near its trend; under the paper preset, by its first two principal components",
    (
        Column("phrase", "VARCHAR", "as in `patent_phrases`", required=True),
        _TREND_ID,
        Column(
            "families", "INTEGER", "how many of the trend's families have it", required=True, analysed_as="documents"
        ),
        Column("x", "DOUBLE", "in no unit", required=True),
        Column("y", "DOUBLE", "in no unit", required=True),
    ),
)

CLUSTER_SWEEP = Table(
    "cluster_sweep",
    "computed",
    "one number of clusters tried by the paper preset",
    (
        Column("clusters", "INTEGER", "k", required=True),
        Column("silhouette", "DOUBLE", "the mean silhouette of the phrases", required=True),
        Column("chosen", "BOOLEAN", "true for the best", required=True),
    ),
    key=("clusters",),
)

TOP_CPC = Table(
    "top_cpc",
    "computed",
    "one of the commonest CPC codes among the families in scope",
    (
        Column("cpc", "VARCHAR", "the full symbol", required=True, analysed_as="class"),
        Column("families", "INTEGER", "how many have it", required=True, analysed_as="documents"),
    ),
    key=("cpc",),
)

NEWS_ONLY_THEMES = Table(
    "news_only_themes",
    "computed",
    "one technology that is bursting in the news and has almost no patents in scope",
    (
        Column("rank", "INTEGER", "1 is the heaviest burst", required=True),
        Column("theme_id", "INTEGER", "as in `themes`"),
        Column("name", "VARCHAR", "its leading term", required=True),
        Column("terms", "VARCHAR[]", "the terms that were looked for"),
        Column("weight", "DOUBLE", "the burst's weight"),
        Column("headlines", "INTEGER", "headlines in the last year", required=True),
        Column(
            "families",
            "INTEGER",
            "families in scope whose text holds one of the terms",
            required=True,
            analysed_as="documents",
        ),
        Column("example", "VARCHAR", "a recent headline"),
        Column("url", "VARCHAR", "where that story is"),
    ),
    key=("rank",),
)

FAMILY_ACCOUNTING = Table(
    "family_accounting",
    "computed",
    "one outcome of the patent families public by the as-of date; the rows add up to all of them",
    (
        Column("outcome", "VARCHAR", "'in trends', or why not, such as 'no English text'", required=True),
        Column("families", "INTEGER", "how many", required=True, analysed_as="documents"),
        Column("next_step", "VARCHAR", "the command or change that would bring them in"),
    ),
    key=("outcome",),
)

REPLAY, LIVE_CALLS = "replay", "live calls"
"""The subjects in `scores` of the calls made with no news filter or price gate."""

_SHARE_EARLIER = Column("share_earlier", "DOUBLE", "its share of the three years before `share_before`'s, if any")
_GRADED = (
    Column("share_before", "DOUBLE", "its share of the three years up to the call, each document in its nearest trend"),
    Column("share_after", "DOUBLE", "its share of the three years after"),
    Column("hit", "BOOLEAN", "a new high: true if that is at least 1.25 times the higher of the two earlier shares"),
)
_PHRASE_HIT = Column("phrase_hit", "BOOLEAN", "the same for the documents that hold one of its first four key phrases")

TREND_CALLS = Table(
    "trend_calls",
    "computed",
    "one top-five call made at a past date, and how it turned out",
    (
        Column("origin", "VARCHAR", "replay (`backtest trends`) or live (an earlier run's own call)", required=True),
        Column("call_date", "DATE", "the as-of date of the call", required=True),
        Column("variant", "VARCHAR", "which companies counted: all in scope, news filter, price gate, or both"),
        Column("model", "VARCHAR", "techtrend, or the baseline that made the call", required=True),
        Column("rank", "INTEGER", "its place among that date's calls", required=True),
        Column("name", "VARCHAR", "the trend's name then"),
        Column("families_before", "INTEGER", "its families in the three years before", analysed_as="documents_before"),
        *_GRADED,
        _SHARE_EARLIER,
        _PHRASE_HIT,
    ),
    newest_by=("origin",),
)

TREND_OUTCOMES = Table(
    "trend_outcomes",
    "computed",
    "one trend that `backtest trends` graded at one date, with no news filter or price gate",
    (
        Column("call_date", "DATE", "the as-of date of the forecast", required=True),
        Column("name", "VARCHAR", "the trend's name then", required=True),
        Column("rank", "INTEGER", "its place among that date's graded trends; the first five are calls", required=True),
        *FORECAST,
        Column("documents_before", "INTEGER", "its documents in the three years up to the call"),
        _SHARE_EARLIER,
        *_GRADED,
        _PHRASE_HIT,
    ),
    key=("call_date", "rank"),
)

TREND_TABLES = (
    *(TRENDS, TREND_WINDOWS, TREND_PATENTS, TREND_CLUSTERS, PATENT_PHRASES, TREND_SERIES, TREND_NEWS, TREND_HEADLINES),
    *(COMPANY_TRENDS, COMPANY_PATENTS, TREND_CHANGES, PHRASE_MAP, CLUSTER_SWEEP, TOP_CPC, NEWS_ONLY_THEMES),
    FAMILY_ACCOUNTING,
)
"""What the trends step writes, even where it has no rows, so that no older result shows through."""
