"""Tweets, economic series and earnings, each once."""

# An undated example and the same text loaded to be scored stay apart: only the second gets a sentiment.
TWEETS = """
    SELECT created_at, ticker, text, arg_max(label, (load_id, label)) AS label
    FROM observed.tweets WHERE known_from <= $as_of
    GROUP BY created_at, ticker, text, created_at IS NULL AND observed.tweets.label IS NULL
    ORDER BY ALL
"""

# Every stated release is kept, since a model must see each value as it then stood. An assumed one only stands in.
MACRO = """
    SELECT series, date, value, release_date, release_basis FROM observed.macro WHERE known_from <= $as_of
    QUALIFY if(
        release_basis = 'stated',
        row_number() OVER (PARTITION BY series, date, release_basis, release_date ORDER BY load_id DESC),
        row_number() OVER (PARTITION BY series, date ORDER BY release_basis = 'stated' DESC, load_id DESC)
    ) = 1
    ORDER BY series, release_date, date
"""

# The download that reaches furthest sets the share basis. Others fill its gaps, scaled by any split between them.
EARNINGS = """
    WITH seen AS (
        -- Some sources give the fiscal quarter's true last day, and others the nearest month's.
        SELECT *, last_day(period_end_date - 15) AS quarter FROM observed.earnings WHERE known_from <= $as_of
    ),
    ranked AS (
        SELECT * FROM seen JOIN (
            SELECT
                ticker, load_id,
                row_number() OVER (PARTITION BY ticker ORDER BY max(quarter) DESC, load_id DESC) AS standing
            FROM seen GROUP BY ticker, load_id
        ) USING (ticker, load_id)
    ),
    bases AS (
        SELECT
            other.ticker, other.load_id, median(best.eps / other.eps) AS ratio, greatest(ratio, 1 / ratio) AS size,
            if(size > 1.8, pow(round(size), sign(ratio - 1)), 1) AS split
        FROM ranked AS other JOIN ranked AS best USING (ticker, quarter)
        WHERE best.standing = 1 AND best.eps * other.eps > 0 GROUP BY other.ticker, other.load_id
    )
    SELECT
        ticker, period_end_date, reported_date, eps * coalesce(split, 1) AS eps,
        estimated_eps * coalesce(split, 1) AS estimated_eps, known_from AS known_from_date
    FROM ranked LEFT JOIN bases USING (ticker, load_id)
    QUALIFY row_number() OVER (PARTITION BY ticker, quarter ORDER BY standing, known_from, ranked.eps) = 1
    ORDER BY ticker, period_end_date
"""

VIEWS = {"tweets": TWEETS, "macro": MACRO, "earnings": EARNINGS}
