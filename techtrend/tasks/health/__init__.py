"""Checks, alerts and old files."""
