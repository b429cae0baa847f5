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

# The download that reaches furthest sets the share basis. Others fill its gaps, and are scaled only by a split that
# three or more shared quarters show. A later version of its file, or a later load that differs little, corrects it.
EARNINGS = """
    WITH seen AS (
        -- Some sources give the fiscal quarter's true last day, and others the nearest month's.
        SELECT *, last_day(period_end_date - 15) AS quarter FROM observed.earnings WHERE known_from <= $as_of
    ),
    ranked AS (
        SELECT * FROM seen JOIN (
            SELECT
                ticker, load_id, count(*) AS quarters,
                row_number() OVER (PARTITION BY ticker ORDER BY max(quarter) DESC, load_id DESC) AS standing
            FROM seen GROUP BY ticker, load_id
        ) USING (ticker, load_id) LEFT JOIN (SELECT load_id, origin FROM main.loads) USING (load_id)
    ),
    compared AS (
        SELECT
            other.ticker, other.load_id, other.eps, best.eps AS best_eps, other.quarters,
            other.load_id > best.load_id AS later, other.origin = best.origin AS same_file,
            median(best.eps / other.eps) FILTER (best.eps * other.eps > 0) OVER download AS ratio,
            greatest(ratio, 1 / ratio) AS size, pow(if(size < 1.75, 1.5, round(size)), sign(ratio - 1)) AS factor
        FROM ranked AS other JOIN ranked AS best USING (ticker, quarter) WHERE best.standing = 1
        WINDOW download AS (PARTITION BY other.ticker, other.load_id)
    ),
    bases AS (
        SELECT
            ticker, load_id, count(*) AS shared, count(*) FILTER (eps <> best_eps) AS differing,
            -- Both figures are rounded to the cent.
            count(*) FILTER (size > 1.4 AND abs(eps * factor - best_eps) <= 0.005 * (1 + factor) + 0.02 * abs(best_eps))
                AS fitting,
            if(fitting >= 3 AND 2 * fitting > shared, any_value(factor), NULL) AS split,
            split IS NULL AND any_value(later) AND (
                any_value(same_file) OR differing <= 2 AND (2 * differing <= shared OR shared = any_value(quarters))
            ) AS corrects
        FROM compared GROUP BY ticker, load_id
    )
    SELECT
        ticker, period_end_date, reported_date, eps * coalesce(split, 1) AS eps,
        estimated_eps * coalesce(split, 1) AS estimated_eps, known_from AS known_from_date
    FROM ranked LEFT JOIN bases USING (ticker, load_id)
    QUALIFY row_number() OVER (
        PARTITION BY ticker, quarter ORDER BY if(corrects, -load_id, standing), known_from, ranked.eps
    ) = 1
    ORDER BY ticker, period_end_date
"""

VIEWS = {"tweets": TWEETS, "macro": MACRO, "earnings": EARNINGS}
