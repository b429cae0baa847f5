"""Sentiment, the next-day forecasts and their backtest."""
