"""Parsers of what data services send, shared by fetching and by loading a saved reply."""
