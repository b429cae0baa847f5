"""One technology in depth: which texts are on it, its stage, its parts and what to read."""
