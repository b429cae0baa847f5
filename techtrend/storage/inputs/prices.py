"""Trading days, each once, on one basis.

Every split and dividend restates a share's earlier prices, so two downloads differ by a factor. Each day is taken from
the best download that has it, which cuts a history into stretches. At each seam the factor is measured on the nearest
days that both downloads have, and everything before the seam is put on the basis of what follows.
"""

# Prices that differ by less than this are one price, rounded differently.
_ROUNDING = 1e-4
_DAYS_COMPARED = 3

PRICES = f"""
    WITH seen AS NOT MATERIALIZED (SELECT * FROM observed.prices WHERE known_from <= $as_of),
    downloads AS (
        SELECT
            ticker, load_id, min(date) AS first_day, max(date) AS last_day, count(adj_close) > 0 AS adjusted,
            count(*) OVER (PARTITION BY ticker) AS rivals,
            row_number() OVER (
                PARTITION BY ticker ORDER BY adjusted, count(volume) > 0, count(open) > 0, last_day, load_id
            ) AS standing
        FROM seen GROUP BY ticker, load_id
    ),
    contested AS NOT MATERIALIZED (
        SELECT *, CASE WHEN adjusted THEN adj_close / close ELSE 1 END AS dividends
        FROM seen JOIN downloads USING (ticker, load_id) WHERE rivals > 1
    ),
    -- The first day of each stretch, with the last day of the one before.
    seams AS (
        SELECT
            ticker, date, load_id, standing,
            lag(date) OVER days AS old_date, lag(load_id) OVER days AS old_load, lag(standing) OVER days AS old_standing
        FROM (
            SELECT ticker, date, arg_max(load_id, standing) AS load_id, max(standing) AS standing
            FROM contested GROUP BY ticker, date
        )
        WINDOW days AS (PARTITION BY ticker ORDER BY date)
        QUALIFY load_id IS DISTINCT FROM old_load
    ),
    shared_days AS (
        SELECT
            seams.ticker, seams.date, new.close / old.close AS price, new.open / old.open AS opening,
            new.dividends / old.dividends AS dividends, new.volume / nullif(old.volume, 0) AS volume,
            -- Counted from the day that only the lesser download has, so that the seams around one such day cancel.
            row_number() OVER (
                PARTITION BY seams.ticker, seams.date
                ORDER BY abs(old.date - if(seams.standing > old_standing, old_date, seams.date)), old.date
            ) AS nearness
        FROM seams
        JOIN contested AS old ON old.ticker = seams.ticker AND old.load_id = old_load
        JOIN contested AS new ON new.ticker = seams.ticker AND new.load_id = seams.load_id AND new.date = old.date
        QUALIFY nearness <= {_DAYS_COMPARED}
    ),
    -- Any price in common shows one basis: the others were corrected, or taken before the market closed.
    measured AS (
        SELECT
            ticker, date, if(min(least(abs(price - 1), abs(opening - 1))) < {_ROUNDING}, 1, median(price)) AS price,
            arg_min(dividends, nearness) AS dividends, median(volume) AS volume
        FROM shared_days GROUP BY ticker, date
    ),
    -- Downloads with no day in common: no dividend is assumed, and a jump far beyond what shares do in the time between
    -- them (a factor of 1.8 overnight, 2.9 in a year) is a split.
    inferred AS (
        SELECT
            seams.ticker, seams.date, new.dividends / old.dividends AS dividends,
            coalesce(new.open, new.close) / old.close AS jump, greatest(jump, 1 / jump) AS size,
            CASE WHEN ln(size) > 0.55 + 0.5 * sqrt((seams.date - old_date) / 365)
                THEN pow(round(size), sign(jump - 1)) ELSE 1 END AS price
        FROM seams
        JOIN contested AS old ON old.ticker = seams.ticker AND old.load_id = old_load AND old.date = old_date
        JOIN contested AS new ON new.ticker = seams.ticker AND new.load_id = seams.load_id AND new.date = seams.date
    ),
    steps AS (
        SELECT
            ticker, date, load_id, old_date, coalesce(measured.price, inferred.price, 1) AS price_step,
            coalesce(measured.dividends, inferred.dividends, 1) AS dividend_step,
            -- Volume is restated for splits alone, and not by every vendor.
            abs(ln(price_step)) > 0.15 AND coalesce(abs(measured.volume * price_step - 1) < 0.15, true) AS split
        FROM seams LEFT JOIN measured USING (ticker, date) LEFT JOIN inferred USING (ticker, date)
    ),
    stretches AS (
        SELECT
            ticker, load_id, date AS first_day, coalesce(min(old_date) OVER later, DATE '9999-12-31') AS last_day,
            coalesce(product(price_step) OVER later, 1) AS price,
            coalesce(product(if(abs(dividend_step - 1) < {_ROUNDING}, 1, dividend_step)) OVER later, 1) AS dividends,
            coalesce(product(if(split, price_step, 1)) OVER later, 1) AS splits,
            NOT adjusted AND bool_or(adjusted) OVER (PARTITION BY ticker) AS lacks_adj_close
        FROM steps JOIN downloads USING (ticker, load_id)
        WINDOW later AS (PARTITION BY ticker ORDER BY date DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
        UNION ALL
        SELECT ticker, load_id, first_day, last_day, 1, 1, 1, false FROM downloads WHERE rivals = 1
    )
    SELECT
        ticker, date, open * price AS open, high * price AS high, low * price AS low, close * price AS close,
        if(lacks_adj_close, seen.close, adj_close) * price * dividends AS adj_close, volume / splits AS volume
    FROM seen JOIN stretches USING (ticker, load_id) WHERE date BETWEEN first_day AND last_day
    ORDER BY ticker, date
"""

VIEWS = {"prices": PRICES}
