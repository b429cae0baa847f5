"""The trainer, tuner, splitter and metrics that every model shares."""
