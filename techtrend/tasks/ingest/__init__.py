"""Loading files and fetching from services."""
