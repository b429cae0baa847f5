"""Bursts, themes and companies in headlines."""
