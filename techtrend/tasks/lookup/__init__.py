"""Questions that store no result: a topic, or what a company's names match."""
