"""The demand step and its backtest."""
