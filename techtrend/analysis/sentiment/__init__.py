"""The sentiment of tweets."""
