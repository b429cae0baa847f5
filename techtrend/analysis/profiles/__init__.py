"""Portfolios: how much of each is loaded, and how they differ."""
