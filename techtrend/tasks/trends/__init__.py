"""The trends step and its backtest."""
