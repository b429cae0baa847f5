"""What changed: the technologies whose share of the documents rose or fell, measured and not forecast."""
