"""Settings, errors and declarations that every other package may import."""
