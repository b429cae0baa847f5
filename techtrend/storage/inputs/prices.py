"""Trading days, each once, and on one basis wherever the files show how.

Every split and dividend restates a share's earlier prices, so two downloads can differ by a factor. Each day is taken
from the best download that has it, which cuts a history into stretches. Where two stretches meet, the earlier is put on
the basis of the later only if several shared days or a stated split give the factor. Otherwise both stay as the files
give them, and `seam` marks the day whose change may not be a return. Last, later loads correct single days.
"""

from collections.abc import Sequence
from datetime import date

from techtrend.storage.inputs import input_query
from techtrend.storage.warehouse import Warehouse

# Prices that differ by less than this are one price, rounded differently.
_ROUNDING = 1e-4
_HALF_CENT = 0.0051
_DAYS_COMPARED, _DAYS_NEEDED = 5, 3
# From one trading day to the next, a change below this (as a log) is too small to be a split.
_ORDINARY_MOVE = 0.1
_LONGEST_HOLIDAY_DAYS = 7

_DOWNLOADS = """
    seen AS NOT MATERIALIZED (SELECT * FROM observed.prices WHERE known_from <= $as_of),
    downloads AS (
        SELECT
            ticker, load_id, min(date) AS first_day, max(date) AS last_day, count(adj_close) > 0 AS adjusted,
            count(*) AS days, count(*) OVER (PARTITION BY ticker) AS rivals,
            row_number() OVER (
                PARTITION BY ticker ORDER BY adjusted, count(volume) > 0, count(open) > 0, last_day, load_id
            ) AS standing
        FROM seen GROUP BY ticker, load_id
    ),
    contested AS NOT MATERIALIZED (
        SELECT *, CASE WHEN adjusted THEN adj_close / close ELSE 1 END AS dividends
        FROM seen JOIN downloads USING (ticker, load_id) WHERE rivals > 1
    ),
    best AS (
        SELECT ticker, date, arg_max(load_id, standing) AS load_id, max(standing) AS standing
        FROM contested GROUP BY ticker, date
    )
"""

_STRETCHES = f"""
    -- The first day of each stretch, with the last day of the one before.
    meetings AS (
        SELECT
            ticker, date, load_id, standing,
            lag(date) OVER days AS old_date, lag(load_id) OVER days AS old_load, lag(standing) OVER days AS old_standing
        FROM best WINDOW days AS (PARTITION BY ticker ORDER BY date) QUALIFY load_id IS DISTINCT FROM old_load
    ),
    shared_days AS (
        SELECT
            meetings.ticker, meetings.date, new.close / old.close AS price, new.open / old.open AS opening,
            new.dividends / old.dividends AS dividends, new.volume / nullif(old.volume, 0) AS volume,
            {_HALF_CENT} * (1 / new.close + 1 / old.close) AS half_cents,
            -- Counted from the day that only the lesser download has, so that the steps around one such day cancel.
            row_number() OVER (
                PARTITION BY meetings.ticker, meetings.date
                ORDER BY abs(old.date - if(meetings.standing > old_standing, old_date, meetings.date)), old.date
            ) AS nearness
        FROM meetings
        JOIN contested AS old ON old.ticker = meetings.ticker AND old.load_id = old_load
        JOIN contested AS new ON new.ticker = meetings.ticker AND new.load_id = meetings.load_id AND new.date = old.date
        QUALIFY nearness <= {_DAYS_COMPARED}
    ),
    -- Any price in common shows one basis: the others were corrected, or taken before the market closed.
    measured AS (
        SELECT
            ticker, date, count(*) FILTER (abs(ln(price / usual)) < half_cents + 0.02 * abs(ln(usual))) AS fitting,
            CASE WHEN min(least(abs(price - 1), abs(opening - 1))) < {_ROUNDING} THEN 1
                WHEN fitting >= {_DAYS_NEEDED} THEN any_value(usual) END AS factor,
            arg_min(dividends, (abs(ln(price / usual)) > 0.1, nearness)) AS dividends, median(volume) AS volume
        FROM (SELECT *, median(price) OVER (PARTITION BY ticker, date) AS usual FROM shared_days) GROUP BY ticker, date
    ),
    stated AS (
        SELECT ticker, meetings.date, 1 / product(split_ratio) AS factor
        FROM meetings JOIN contested USING (ticker, load_id)
        WHERE split_ratio > 0 AND split_ratio <> 1 AND contested.date > old_date GROUP BY ALL
    ),
    evidence AS (
        SELECT
            meetings.ticker, meetings.date, meetings.load_id, old_date, measured.volume,
            new.close / old.close AS jump, new.dividends / old.dividends AS unadjusted,
            new.adjusted AND old.adjusted AS both_adjusted,
            meetings.date - old_date <= {_LONGEST_HOLIDAY_DAYS} AS adjacent,
            -- A factor that would make a jump, and not remove one, shows corrected days and not another basis.
            if(abs(ln(jump / measured.factor)) < abs(ln(jump)) + {_ORDINARY_MOVE}, measured.factor, NULL) AS overlap,
            -- The older download may have been made after the split, and then needs nothing.
            if(adjacent AND abs(ln(jump / stated.factor)) < least(abs(ln(jump)), 0.25), stated.factor, NULL) AS split,
            measured.dividends AS restated
        FROM meetings
        JOIN contested AS new USING (ticker, date, load_id)
        LEFT JOIN measured USING (ticker, date) LEFT JOIN stated USING (ticker, date)
        LEFT JOIN contested AS old ON old.ticker = meetings.ticker AND old.load_id = old_load AND old.date = old_date
    ),
    steps AS (
        SELECT
            ticker, date, load_id, old_date, coalesce(overlap, split, 1) AS price_step,
            -- A download without adjusted closes is given some that carry on from its neighbour's.
            coalesce(if(overlap IS NULL, NULL, restated), if(both_adjusted, 1, unadjusted), 1) AS dividend_step,
            -- Volume is restated for splits alone, and not by every vendor.
            abs(ln(price_step)) > 0.15 AND coalesce(abs(volume * price_step - 1) < 0.15, true) AS restates_volume,
            old_date IS NOT NULL AND overlap IS NULL AND (
                NOT adjacent
                OR abs(ln(jump / price_step * if(both_adjusted AND unadjusted > 0, unadjusted, 1))) > {_ORDINARY_MOVE}
                OR both_adjusted AND coalesce(unadjusted < 1 - {_ROUNDING}, false)
            ) AS seam
        FROM evidence
    ),
    factors AS (
        SELECT
            ticker, load_id, date AS first_day, coalesce(min(old_date) OVER later, DATE '9999-12-31') AS last_day,
            coalesce(product(price_step) OVER later, 1) AS price,
            coalesce(product(if(abs(dividend_step - 1) < {_ROUNDING}, 1, dividend_step)) OVER later, 1) AS dividends,
            coalesce(product(if(restates_volume, price_step, 1)) OVER later, 1) AS splits, adjusted, seam
        FROM steps JOIN downloads USING (ticker, load_id)
        WINDOW later AS (PARTITION BY ticker ORDER BY date DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
    ),
    -- The last adjusted closes that a file gives stay as they are.
    stretches AS (
        SELECT
            ticker, load_id, first_day, last_day, price, splits, seam,
            dividends / coalesce(arg_max(dividends, first_day) FILTER (adjusted) OVER share, 1) AS dividends,
            NOT adjusted AND bool_or(adjusted) OVER share AS lacks_adj_close
        FROM factors WINDOW share AS (PARTITION BY ticker)
        UNION ALL
        SELECT ticker, load_id, first_day, last_day, 1, 1, false, 1, false FROM downloads WHERE rivals = 1
    )
"""

_CORRECTIONS = f"""
    disputed AS (
        SELECT ticker, date, best.load_id, fix.load_id AS fix_load
        FROM best JOIN contested AS own USING (ticker, date, load_id) JOIN contested AS fix USING (ticker, date)
        WHERE fix.load_id > best.load_id AND abs(fix.close - own.close) > {_HALF_CENT}
            -- A download's last day, with less volume, was taken before the market closed.
            AND NOT (date = fix.last_day AND date < own.last_day AND coalesce(fix.volume < own.volume, false))
    ),
    reloaded AS (SELECT load_id FROM main.loads QUALIFY load_id > min(load_id) OVER (PARTITION BY fingerprint)),
    -- A later load corrects a better one if it differs on a few days, is the same file, or was loaded a second time.
    -- One that differs on most days, or by one factor on all, is on another basis.
    correcting AS (
        SELECT
            pair.ticker, pair.load_id, fix_load, count(*) AS shared,
            count(*) FILTER (abs(fix.close - own.close) > {_HALF_CENT}) AS differing,
            max(fix.close / own.close) / min(fix.close / own.close) > 1.02 AS scattered,
            median(own.dividends / fix.dividends) FILTER (abs(fix.close - own.close) <= {_HALF_CENT}) AS dividends
        FROM (SELECT DISTINCT ticker, load_id, fix_load FROM disputed) AS pair
        JOIN contested AS own USING (ticker, load_id)
        JOIN contested AS fix ON fix.ticker = pair.ticker AND fix.load_id = fix_load AND fix.date = own.date
        LEFT JOIN main.loads AS own_file ON own_file.load_id = pair.load_id
        LEFT JOIN main.loads AS fix_file ON fix_file.load_id = fix_load
        GROUP BY pair.ticker, pair.load_id, fix_load, own.days, fix.days
        HAVING CASE WHEN bool_or(own_file.origin = fix_file.origin AND fix_file.file_hash IS NOT NULL)
            THEN 2 * differing <= shared OR shared = fix.days
            ELSE (differing <= greatest(2, own.days / 20) OR bool_or(fix_load IN (FROM reloaded)))
                AND (2 * differing <= shared OR shared = fix.days AND (shared < {_DAYS_NEEDED} OR scattered)) END
    ),
    -- The wrong row's own ratio of adjusted to plain close may be wrong too, so the day before gives it.
    corrections AS (
        SELECT
            disputed.ticker, disputed.date, fix.open, fix.high, fix.low, fix.close, fix.volume,
            coalesce(
                fix.adj_close * coalesce(correcting.dividends, 1),
                if(own.adjusted, fix.close * coalesce(before.dividends, own.dividends), NULL)
            ) AS adj_close
        FROM disputed JOIN correcting USING (ticker, load_id, fix_load)
        JOIN contested AS own USING (ticker, date, load_id)
        JOIN contested AS fix ON fix.ticker = disputed.ticker AND fix.load_id = fix_load AND fix.date = disputed.date
        ASOF LEFT JOIN contested AS before
            ON before.ticker = disputed.ticker AND before.load_id = disputed.load_id AND before.date < disputed.date
        QUALIFY fix_load = max(fix_load) OVER (PARTITION BY disputed.ticker, disputed.date)
    )
"""

PRICES = f"""
    WITH {_DOWNLOADS}, {_STRETCHES}, {_CORRECTIONS}
    SELECT
        ticker, date, coalesce(fix.open, seen.open) * price AS open, coalesce(fix.high, seen.high) * price AS high,
        coalesce(fix.low, seen.low) * price AS low, coalesce(fix.close, seen.close) * price AS close,
        if(lacks_adj_close, coalesce(fix.close, seen.close), coalesce(fix.adj_close, seen.adj_close))
            * price * dividends AS adj_close,
        coalesce(fix.volume, seen.volume) / splits AS volume, split_ratio, seam AND date = first_day AS seam
    FROM seen JOIN stretches USING (ticker, load_id) LEFT JOIN corrections AS fix USING (ticker, date)
    WHERE date BETWEEN first_day AND last_day
    ORDER BY ticker, date
"""

VIEWS = {"prices": PRICES}


def read_seams(warehouse: Warehouse, tickers: Sequence[str]) -> list[tuple[str, str]]:
    """The ticker and day of each seam in these shares' histories."""
    query = f"SELECT ticker, date::VARCHAR FROM ({input_query('prices', date.max)}) WHERE seam AND ticker IN $tickers"
    return list(warehouse.frame(query, {"tickers": list(tickers)}).itertuples(index=False, name=None))
