"""Finding, choosing and matching phrases in English text."""
