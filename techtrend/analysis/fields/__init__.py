"""A subject in the user's own words: which texts belong to it, and who is active in it."""
