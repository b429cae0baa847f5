"""Fetches and loads the text encoder and the tagger."""
