"""The former name of `external_features`, until the sentiment step imports that."""

from techtrend.analysis.next_day.external_features import by_trading_day

__all__ = ["by_trading_day"]
