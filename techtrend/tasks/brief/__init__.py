"""Showing stored results."""
