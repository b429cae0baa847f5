"""The news step."""
