"""What the news step finds: bursts, their themes, and the companies behind them."""

from techtrend.core.tables import Column, Table

BURSTS = Table(
    "bursts",
    "computed",
    "one stretch of unusual attention to one term or company",
    (
        Column("burst_id", "INTEGER", "within the run; 1 is the heaviest", required=True),
        Column("term", "VARCHAR", "a word or phrase as headlines spell it, or a company's name", required=True),
        Column("method", "VARCHAR", "kleinberg or macd", required=True),
        Column("start_date", "DATE", "its first day", required=True),
        Column("end_date", "DATE", "its last day so far", required=True),
        Column("weight", "DOUBLE", "Kleinberg: log-likelihood ratio; MACD: summed burstiness", required=True),
        Column("theme_id", "INTEGER", "its theme, in `themes`"),
        Column("state", "VARCHAR", "under way, fading or over", required=True),
        Column("peak_date", "DATE", "the first day of its busiest period", required=True),
        Column("stories", "INTEGER", "stories that hold the term during the burst", required=True),
        Column("expected_stories", "DOUBLE", "how many the term's usual share would have given", required=True),
        Column("company", "VARCHAR", "set where the term is a known company, under any of its names"),
    ),
    key=("burst_id",),
)

THEMES = Table(
    "themes",
    "computed",
    "one group of bursts that tell the same story",
    (
        Column("theme_id", "INTEGER", "within the run; the same as its rank", required=True),
        Column("rank", "INTEGER", "by weight, among all themes", required=True),
        Column("technology_rank", "INTEGER", "by weight times `technology`; null where that is under 0.5"),
        Column("name", "VARCHAR", "its leading terms", required=True),
        Column("start_date", "DATE", "its first day", required=True),
        Column("end_date", "DATE", "its last day so far", required=True),
        Column("state", "VARCHAR", "under way, fading or over", required=True),
        Column("weight", "DOUBLE", "of its bursts; without --since, recent days count most", required=True),
        Column("technology", "DOUBLE", "0..1: how much its headlines concern a technology", required=True),
        Column("stories", "INTEGER", "stories behind its bursts, each once", required=True),
        Column("terms", "VARCHAR[]", "heaviest first", required=True),
        Column("companies", "VARCHAR[]", "those most often named in its stories", required=True),
        Column("headlines", "VARCHAR[]", "a few typical ones; `burst_headlines` has more, with links", required=True),
    ),
    key=("theme_id",),
)

WATCHED = "On your watchlist."
"""How the `reason` of a company on the watchlist begins."""

COMPANY_SIGNALS = Table(
    "company_signals",
    "computed",
    "one company that burst in the news or is followed",
    (
        Column("company", "VARCHAR", "its name in the company list", required=True),
        Column("ticker", "VARCHAR", "Yahoo's symbol; null for a private company"),
        Column("rank", "INTEGER", "by burst weight; followed companies with no burst come last", required=True),
        Column("burst_weight", "DOUBLE", "of its bursts; without --since, recent days count most", required=True),
        Column("outlook", "VARCHAR", "up, down, unclear or no price signal; null until prices are forecast"),
        Column("selected", "BOOLEAN", "whether its prices and patents are analysed", required=True),
        Column("reason", "VARCHAR", "why it is selected or left out", required=True),
        Column("state", "VARCHAR", "of its latest burst: under way, fading or over; null with no burst"),
        Column("burst_id", "INTEGER", "the burst that counts most toward its rank"),
        Column("stories", "INTEGER", "stories behind the bursts that count"),
        Column("headline", "VARCHAR", "a typical one from that burst; `burst_headlines` has more, with links"),
        Column("gated", "BOOLEAN", "whether the published method's price gate left it out; null as for `outlook`"),
    ),
    key=("company",),
)

BURST_HEADLINES = Table(
    "burst_headlines",
    "computed",
    "one story behind one burst",
    (
        Column("burst_id", "INTEGER", "the burst", required=True),
        Column("theme_id", "INTEGER", "the burst's theme"),
        Column("company", "VARCHAR", "the burst's company, if its term is one"),
        Column("rank", "INTEGER", "within the burst; 1 is the most typical", required=True),
        Column("published_at", "TIMESTAMP", "UTC", required=True),
        Column("title", "VARCHAR", "the headline", required=True),
        Column("url", "VARCHAR", "where the story is"),
        Column("source", "VARCHAR", "the feed or outlet"),
    ),
    key=("burst_id", "rank"),
)

COMPANY_ATTENTION = Table(
    "company_attention",
    "computed",
    "one week of news about one company in `company_signals`; a week with no news loaded has no row",
    (
        Column("company", "VARCHAR", "its name in the company list", required=True),
        Column("week_date", "DATE", "the week's Monday", required=True),
        Column("stories", "INTEGER", "stories that name it", required=True),
        Column("share", "DOUBLE", "of all that week's stories, 0..1", required=True),
        Column("bursting", "BOOLEAN", "whether one of its bursts touches the week", required=True),
    ),
    key=("company", "week_date"),
)

COMPANY_REVIEW = Table(
    "company_review",
    "computed",
    "one bursting organisation that matches no known company",
    (
        Column("name", "VARCHAR", "as headlines spell it", required=True),
        Column("rank", "INTEGER", "by burst weight", required=True),
        Column("burst_weight", "DOUBLE", "as in `company_signals`", required=True),
        Column("burst_id", "INTEGER", "the burst that counts most", required=True),
        Column("stories", "INTEGER", "stories behind that burst", required=True),
        Column("headline", "VARCHAR", "a typical one", required=True),
        Column("watchlist_entry", "VARCHAR", "the lines to paste into techtrend.toml to follow it", required=True),
    ),
    key=("name",),
)
