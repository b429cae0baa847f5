"""The former name of `published_call`, until the trends backtest imports that."""

from techtrend.analysis.prices.published_call import elastic_net_call

__all__ = ["elastic_net_call"]
