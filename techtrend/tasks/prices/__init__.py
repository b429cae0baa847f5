"""The price outlook and its backtest."""
