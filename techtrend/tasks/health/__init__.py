"""Checks and alerts."""
