"""Key phrases, clusters and ranked trends in patents."""
