"""Giving disk space back."""
