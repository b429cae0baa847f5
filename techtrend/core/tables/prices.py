"""The price outlook: forecasts, the call made from them, and the evidence behind both."""

from techtrend.core.tables import Column, Table

_TICKER = Column("ticker", "VARCHAR", "Yahoo's symbol", required=True)
_HORIZON = Column("horizon_days", "INTEGER", "trading days ahead", required=True)
_APPROACH = Column("approach", "VARCHAR", "univariate or multivariate", required=True)

_FORECAST_COLUMNS = (
    _TICKER,
    _HORIZON,
    Column("model", "VARCHAR", "`outlook` is the answer; the others are its parts and rivals", required=True),
    Column("p_up", "DOUBLE", "the chance of a rise, 0..1; null for a model that gives no odds"),
    Column("return_p10", "DOUBLE", "one chance in ten of less than this; 0.08 is +8%, dividends included"),
    Column("return_p50", "DOUBLE", "the median return"),
    Column("return_p90", "DOUBLE", "one chance in ten of more than this"),
    Column("origin_date", "DATE", "the trading day from whose close the return is counted"),
)

FORECASTS = Table(
    "forecasts",
    "computed",
    "one model's forecast of one share's return over one horizon",
    _FORECAST_COLUMNS,
    key=("ticker", "horizon_days", "model"),
    newest_by=("ticker",),
)

BACKTEST_FORECASTS = Table(
    "backtest_forecasts",
    "computed",
    "one forecast replayed at a past year-end, which is its as_of_date",
    (*_FORECAST_COLUMNS, Column("actual_return", "DOUBLE", "what followed; null where it is not known yet")),
    key=("ticker", "horizon_days", "model"),
    newest_by=("ticker",),
)

PRICE_CALLS = Table(
    "price_calls",
    "computed",
    "one share's call for the year ahead",
    (
        _TICKER,
        Column("outlook", "VARCHAR", "up, down, unclear or not available", required=True),
        Column("statement", "VARCHAR", "the call and its grounds, or why there is none, in plain words", required=True),
        Column(
            "condition", "VARCHAR", "ok, short history, halted, delisted, stale, no prices or failed", required=True
        ),
        Column("last_date", "DATE", "its last trading day"),
        Column("last_close", "DOUBLE", "on that day, in the listing's currency"),
        Column("history_days", "INTEGER", "trading days that could be used"),
    ),
    key=("ticker",),
    newest_by=("ticker",),
)

OUTLOOK_WEIGHTS = Table(
    "outlook_weights",
    "computed",
    "the network's share of the outlook at one horizon, and the walk-forward record that earned it",
    (
        _HORIZON,
        Column("weight", "DOUBLE", "0 is the drift-and-volatility baseline alone, 1 the network alone", required=True),
        Column("skill_shown", "BOOLEAN", "whether it beat the baseline by more than chance explains", required=True),
        Column("pinball_ratio", "DOUBLE", "its pinball loss over the baseline's, out of sample; under 1 is better"),
        Column("cases", "INTEGER", "forecasts in that record", required=True),
        Column("trained_to", "DATE", "the last day that the network learned from"),
        Column("trials", "INTEGER", "tuning trials that ended", required=True),
        Column("cut_short", "BOOLEAN", "whether the time limit ended tuning early", required=True),
        Column("statement", "VARCHAR", "all this in plain words", required=True),
    ),
    key=("horizon_days",),
)

SET_ASIDE_DAYS = Table(
    "set_aside_days",
    "computed",
    "one day whose change in price is a fault in the data, and was kept out of training",
    (
        _TICKER,
        Column("date", "DATE", "the day of the false change", required=True),
        Column("price_ratio", "DOUBLE", "its price over the previous day's, as loaded"),
        Column("reason", "VARCHAR", "such as 100x error, bad split, or downloads do not overlap", required=True),
    ),
    key=("ticker", "date"),
    newest_by=("ticker",),
)

PRICE_PATHS = Table(
    "price_paths",
    "computed",
    "one day of a year-ahead path, under the paper preset",
    (
        _TICKER,
        Column("path", "VARCHAR", "univariate, multivariate or blend", required=True),
        Column("model", "VARCHAR", "the model that drew it", required=True),
        Column("day", "INTEGER", "trading days after the last close; the blend is fitted up to 0", required=True),
        Column("adj_close", "DOUBLE", "the forecast, in the listing's currency", required=True),
    ),
    key=("ticker", "path", "day"),
    newest_by=("ticker",),
)

PRICE_MODELS = Table(
    "price_models",
    "computed",
    "one tuned model of the paper preset, or the no-change rule, with its errors in the listing's currency",
    (
        _TICKER,
        _APPROACH,
        Column("model", "VARCHAR", "one of the nine, or no-change", required=True),
        Column("chosen", "BOOLEAN", "the best of its approach on validation, which draws the path", required=True),
        Column("validation_rmse", "DOUBLE", "on the tenth before the test set"),
        Column("rmse", "DOUBLE", "on the test set, the last tenth"),
        Column("mae", "DOUBLE", "on the test set"),
        Column("r2", "DOUBLE", "on the test set"),
        Column("parameters", "VARCHAR", "JSON: what tuning chose"),
    ),
    key=("ticker", "approach", "model"),
    newest_by=("ticker",),
)

CORRELOGRAM = Table(
    "correlogram",
    "computed",
    "one lag of a share's adjusted close, under the paper preset",
    (
        _TICKER,
        Column("lag", "INTEGER", "trading days", required=True),
        Column("autocorrelation", "DOUBLE", "-1..1"),
        Column("partial_autocorrelation", "DOUBLE", "what the lag adds to the shorter ones"),
    ),
    key=("ticker", "lag"),
    newest_by=("ticker",),
)
